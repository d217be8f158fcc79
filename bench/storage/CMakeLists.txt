add_executable(zfs_bench zfs_bench.c)
target_link_libraries(zfs_bench PRIVATE bench_common)
set_target_properties(zfs_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
