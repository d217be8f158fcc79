# The fuzzers share Clang's AddressSanitizer build. Elsewhere they are only compiled.
function(fuzzer name library)
  if(NOT (CMAKE_C_COMPILER_ID STREQUAL "Clang" AND QUERN_SANITIZE MATCHES "address"))
    add_library(fuzz_${name} OBJECT ${name}.c)
    target_link_libraries(fuzz_${name} PRIVATE ${library} test_support)
    return()
  endif()
  add_executable(fuzz_${name} ${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE ${library} test_support)
  target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer-no-link)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)

  # Only code that branches on the input guides the search: the kernels do not.
  file(GLOB guiding ${ARGN})
  set_property(SOURCE ${guiding} TARGET_DIRECTORY ${library}
               APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)

  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
  file(GLOB seeds seeds/${name})
  set(command fuzz_${name} corpus/${name} ${seeds} -max_len=512 -len_control=0 -timeout=120)
  add_test(NAME fuzz.${name} COMMAND ${command} -seed=1 -max_total_time=4)
  add_test(NAME fuzz.long.${name} COMMAND ${command} -max_total_time=600)
  set_tests_properties(fuzz.long.${name} PROPERTIES LABELS long-fuzz)
endfunction()

fuzzer(api quern_static ${PROJECT_SOURCE_DIR}/src/hash/*.c)
if(TARGET quern_cli)
  fuzzer(manifest quern_cli ${PROJECT_SOURCE_DIR}/cli/manifest/*.c ${PROJECT_SOURCE_DIR}/cli/text/*.c)
endif()
