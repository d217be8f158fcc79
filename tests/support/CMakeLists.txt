add_library(test_support STATIC check.c guard.c hex.c shared.c)
target_include_directories(test_support PUBLIC ..)
target_compile_definitions(test_support
                           PUBLIC _GNU_SOURCE _FILE_OFFSET_BITS=64
                           PRIVATE SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")
