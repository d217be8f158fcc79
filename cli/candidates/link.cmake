include(${CMAKE_CURRENT_LIST_DIR}/library.cmake)

get_target_property(cli_sources quern_cli SOURCES)
get_target_property(candidate_sources quern_candidates SOURCES)
list(REMOVE_ITEM cli_sources ${candidate_sources})
set_target_properties(quern_cli PROPERTIES SOURCES "${cli_sources}")
target_link_libraries(quern_cli PUBLIC quern_candidates)

# Code sizes are read when building, so that a stripped program still knows them.
add_custom_command(
  OUTPUT code_sizes.c
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DCANDIDATES=$<TARGET_FILE:quern_candidates>
          -DLIBRARY=$<TARGET_FILE:quern_static> -P ${CMAKE_CURRENT_LIST_DIR}/code_sizes.cmake
  DEPENDS quern_candidates quern_static ${CMAKE_CURRENT_LIST_DIR}/code_sizes.cmake
  VERBATIM)
add_library(quern_code_sizes STATIC ${CMAKE_CURRENT_BINARY_DIR}/code_sizes.c)
target_include_directories(quern_code_sizes PRIVATE ${PROJECT_SOURCE_DIR}/cli)
target_link_libraries(quern_cli PUBLIC quern_code_sizes)
