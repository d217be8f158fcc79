include(${PROJECT_SOURCE_DIR}/cli/candidates/library.cmake)
include(${PROJECT_SOURCE_DIR}/adapters/lwip/targets.cmake)

add_executable(net_identifiers identifiers.c workload.c)
target_link_libraries(net_identifiers PRIVATE bench_common quern_candidates sodium)

if(TARGET quern_lwip)
  add_executable(net_connections connections.c)
  target_link_libraries(net_connections PRIVATE bench_common quern_candidates quern_lwip)
endif()

# The hashes are compiled as for a kernel. The program around them needs floating point.
find_program(QUERN_CC_32 i686-linux-gnu-gcc)
if(QUERN_CC_32 AND QUERN_ARCH STREQUAL x86_64 AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  set(root ${PROJECT_SOURCE_DIR})
  file(GLOB hashes ${root}/src/net/*.c ${root}/cli/candidates/md5.c)
  file(GLOB headers ${root}/src/net/*.h ${root}/cli/candidates/*.h *.h)
  file(GLOB program no_vectors.c workload.c ../common/cell.c ${root}/cli/measure/race.c
       ${root}/cli/measure/cycles.c)
  set(compile ${QUERN_CC_32} -O2 -fno-pie -D_GNU_SOURCE -I${root}/include -I${root}/src
      -I${root}/cli -I${root}/bench/common)
  add_custom_command(OUTPUT net_no_vectors
                     COMMAND ${compile} -mgeneral-regs-only -r ${hashes} -o hashes32.o
                     COMMAND ${compile} -static ${program} hashes32.o -lm -o net_no_vectors
                     DEPENDS ${hashes} ${headers} ${program} VERBATIM)
  add_custom_target(net_x86_32 ALL DEPENDS net_no_vectors)
endif()
