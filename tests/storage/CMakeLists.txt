add_executable(test_zfs zfs.c)
target_link_libraries(test_zfs PRIVATE test_support quern::static)
add_test(NAME storage.zfs COMMAND test_zfs ${CMAKE_CURRENT_SOURCE_DIR}/zfs-answers.txt)

if(TARGET quern_cli AND NOT CMAKE_CROSSCOMPILING)
  add_library(storage_faults MODULE faults.c)
  target_compile_definitions(storage_faults PRIVATE _GNU_SOURCE)
  target_compile_options(storage_faults PRIVATE -fno-sanitize=all -fvisibility=default)
  target_link_options(storage_faults PRIVATE -fno-sanitize=all)
  target_link_libraries(storage_faults PRIVATE ${CMAKE_DL_LIBS})

  # The table is compiled again with tiny limits, so that small inputs spill and split.
  add_executable(test_dedup_table dedup_table.c ${PROJECT_SOURCE_DIR}/cli/dedup/table.c)
  target_compile_definitions(test_dedup_table PRIVATE PIECE_ENTRIES=50 MOST_GROUPS=64)
  target_link_libraries(test_dedup_table PRIVATE test_support quern_cli)
  add_test(NAME storage.dedup_table COMMAND test_dedup_table)
endif()
