find_package(Threads REQUIRED)

function(hardening_program name)
  add_executable(${name} ${name}.c ${ARGN})
  target_link_libraries(${name} PRIVATE lib_harness Threads::Threads)
endfunction()

hardening_program(first_call)

hardening_program(race)
add_test(NAME hardening.race COMMAND race)
set_tests_properties(hardening.race PROPERTIES LABELS threads)

hardening_program(large)
add_test(NAME hardening.large COMMAND large)
set_tests_properties(hardening.large PROPERTIES LABELS slow TIMEOUT 3600)

# The bound is for optimised code without instrumentation.
if(NOT QUERN_SANITIZE AND NOT CMAKE_C_FLAGS MATCHES "-O0" AND NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
  hardening_program(stack calls.c calls_jobs.c)
  add_test(NAME hardening.stack COMMAND stack)
endif()

if(QUERN_SANITIZE STREQUAL "memory" OR (NOT QUERN_SANITIZE AND NOT CMAKE_CROSSCOMPILING))
  hardening_program(constant_time calls.c calls_jobs.c)
  if(QUERN_SANITIZE)
    target_compile_definitions(constant_time PRIVATE UNDER_MEMORY_SANITIZER)
    target_compile_options(quern_objects PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/see_through.h)
    set(watched constant_time)
  else()
    set(watched valgrind --quiet --error-exitcode=1 $<TARGET_FILE:constant_time>)
  endif()
  add_test(NAME hardening.constant-time COMMAND ${watched} algorithms jobs)
  set_tests_properties(hardening.constant-time PROPERTIES LABELS secrets)
  foreach(leak branch address)
    add_test(NAME hardening.planted-${leak} COMMAND ${watched} planted-${leak})
    set_tests_properties(hardening.planted-${leak} PROPERTIES LABELS secrets
                         PASS_REGULAR_EXPRESSION "uninitiali[sz]ed.value")
  endforeach()
endif()
