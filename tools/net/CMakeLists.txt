# The measurements behind docs/network.md and docs/network-candidates.md.
include(${PROJECT_SOURCE_DIR}/cli/candidates/library.cmake)

add_executable(avalanche avalanche.c flips.c)
add_executable(arx192_search arx192_search.c flips.c)
add_executable(isn_order isn_order.c)
foreach(tool avalanche arx192_search isn_order)
  target_include_directories(${tool} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${tool} PRIVATE quern_candidates)
  set_target_properties(${tool} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tools/net)
endforeach()
