add_executable(test_zfs zfs.c)
target_link_libraries(test_zfs PRIVATE test_support quern::static)
add_test(NAME storage.zfs COMMAND test_zfs ${CMAKE_CURRENT_SOURCE_DIR}/zfs-answers.txt)
