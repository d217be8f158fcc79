# The candidates alone, for the command and for tests, tools and benchmarks that run without it.
include_guard(GLOBAL)

file(GLOB candidate_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
list(FILTER candidate_sources EXCLUDE REGEX "/short_[a-z]+\\.c$")
add_library(quern_candidates STATIC ${candidate_sources})
target_include_directories(quern_candidates PUBLIC ${PROJECT_SOURCE_DIR}/cli)
# They stand for kernel code, which has no vector registers.
target_compile_options(quern_candidates PRIVATE ${QUERN_STRICT_WARNINGS} -fno-tree-vectorize
                       -fno-tree-slp-vectorize)
target_link_libraries(quern_candidates PUBLIC quern::static)
