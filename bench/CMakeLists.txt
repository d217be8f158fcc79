# What every C benchmark links: the library, "measure/race.h" and "cell.h".
add_library(bench_common STATIC common/cell.c ../cli/measure/cycles.c ../cli/measure/race.c)
target_include_directories(bench_common PUBLIC common ../cli)
target_compile_definitions(bench_common PUBLIC _GNU_SOURCE)
target_link_libraries(bench_common PUBLIC quern::static m)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
