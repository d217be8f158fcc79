if(TARGET quern_cli)
  # The command over a library that goes wrong on request, for test_selftest.py.
  add_executable(wrong_answer_quern faulty_library.c ${PROJECT_SOURCE_DIR}/cli/main.c)
  target_link_libraries(wrong_answer_quern PRIVATE quern_cli)
  foreach(call kernel_pin hash final batch final_many siphash init_derive_key)
    target_link_options(wrong_answer_quern PRIVATE LINKER:--wrap=quern_${call})
  endforeach()

  add_executable(test_race test_race.c)
  target_link_libraries(test_race PRIVATE quern_cli test_support)
  target_link_options(test_race PRIVATE LINKER:--wrap=monotonic_ns)
  add_test(NAME bench.race COMMAND test_race)
endif()
