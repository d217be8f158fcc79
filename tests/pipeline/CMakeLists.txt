# The command and a driver for block jobs, with faults.c between them and the system.
if(NOT TARGET quern_cli OR CMAKE_CROSSCOMPILING)
  return()
endif()

set(wrapped read pread pread64 fsync malloc calloc realloc aligned_alloc pthread_create
    system_read_cached system_disk_spins)
list(TRANSFORM wrapped PREPEND "LINKER:--wrap=")

add_executable(faulty_sum ${PROJECT_SOURCE_DIR}/cli/main.c faults.c)
add_executable(faulty_blocks blocks.c faults.c)
foreach(program faulty_sum faulty_blocks)
  target_link_libraries(${program} PRIVATE quern_cli)
  target_link_options(${program} PRIVATE ${wrapped})
endforeach()
