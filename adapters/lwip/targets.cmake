# The adapter and its example server, on the system's lwIP if there is one.
include_guard(GLOBAL)

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND NOT CMAKE_CROSSCOMPILING)
  pkg_check_modules(LWIP QUIET IMPORTED_TARGET GLOBAL lwip)
endif()
if(NOT TARGET PkgConfig::LWIP)
  message(STATUS "lwIP was not found: leaving out its example")
  return()
endif()

add_library(quern_lwip STATIC ${CMAKE_CURRENT_LIST_DIR}/quern_lwip.c)
target_include_directories(quern_lwip PUBLIC ${CMAKE_CURRENT_LIST_DIR})
target_compile_definitions(quern_lwip PUBLIC _GNU_SOURCE)
target_link_libraries(quern_lwip PUBLIC quern::static PkgConfig::LWIP)

# Objects, because nothing in the program refers to the replacement of tcp_next_iss.
add_library(lwip_on_tun OBJECT ${CMAKE_CURRENT_LIST_DIR}/prebuilt.c
            ${CMAKE_CURRENT_LIST_DIR}/example/tun.c)
target_link_libraries(lwip_on_tun PUBLIC quern_lwip)

add_executable(lwip-server ${CMAKE_CURRENT_LIST_DIR}/example/server.c)
target_link_libraries(lwip-server PRIVATE lwip_on_tun)
set_target_properties(lwip-server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${quern_BINARY_DIR})
foreach(target quern_lwip lwip_on_tun lwip-server)
  target_compile_options(${target} PRIVATE ${QUERN_STRICT_WARNINGS})
endforeach()
