# This folder also builds by itself, against an installed Quern.
cmake_minimum_required(VERSION 3.22)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(quern_examples LANGUAGES C)
  find_package(quern 0.1 REQUIRED)
else()
  include(../adapters/lwip/targets.cmake)
endif()

foreach(example hash_files zfs_blocks tcp_isn)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE quern::quern)
endforeach()
