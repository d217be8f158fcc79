find_package(Threads REQUIRED)

add_library(net_fixture STATIC fixture.c model.c)
target_link_libraries(net_fixture PUBLIC test_support quern::static Threads::Threads)

function(net_test name)
  add_executable(net_${name} ${name}.c)
  target_link_libraries(net_${name} PRIVATE net_fixture)
  add_test(NAME net.${name} COMMAND net_${name} ${ARGN})
endfunction()

# qemu-user ignores MADV_WIPEONFORK, and sanitizers must see every fork.
if(NOT CMAKE_CROSSCOMPILING AND NOT QUERN_SANITIZE AND QUERN_ARCH MATCHES "x86_64|aarch64")
  set(raw_clone --raw-clone)
endif()

net_test(primitives)
net_test(formulas)
net_test(lifecycle)
net_test(random ${raw_clone})
net_test(threads)
target_include_directories(net_primitives PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_tests_properties(net.threads PROPERTIES LABELS threads)

include(${PROJECT_SOURCE_DIR}/cli/candidates/library.cmake)
net_test(candidates)
target_link_libraries(net_candidates PRIVATE quern_candidates)
target_compile_definitions(net_candidates
                           PRIVATE ANSWERS="${CMAKE_CURRENT_SOURCE_DIR}/linux-answers.txt")

# The programs that the Python tests run.
if(TARGET quern_cli AND NOT CMAKE_CROSSCOMPILING AND NOT QUERN_SANITIZE)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tools/net tools)
  include(${PROJECT_SOURCE_DIR}/adapters/lwip/targets.cmake)
endif()

if(TARGET lwip_on_tun AND NOT QUERN_SANITIZE)
  net_test(lwip_adapter)
  target_link_libraries(net_lwip_adapter PRIVATE quern_lwip)

  add_executable(lwip_client lwip_client.c)
  target_link_libraries(lwip_client PRIVATE lwip_on_tun test_support)

  add_executable(lwip_known_server ${PROJECT_SOURCE_DIR}/adapters/lwip/example/server.c
                 known_entropy.c)
  target_link_libraries(lwip_known_server PRIVATE lwip_on_tun)
  target_link_options(lwip_known_server PRIVATE -Wl,--wrap=getentropy)
endif()
