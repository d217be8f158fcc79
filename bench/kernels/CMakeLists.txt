if(QUERN_ARCH STREQUAL x86_64 AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_executable(kernel_trace trace.c)
  target_link_libraries(kernel_trace PRIVATE bench_common)
  # So that run-time addresses are those in the disassembly.
  target_link_options(kernel_trace PRIVATE -static -no-pie)
  set_target_properties(kernel_trace PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
