find_package(Threads REQUIRED)

# Each commands/NAME.c defines NAME_command, and main.c learns of it through this list.
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/commands commands/*.c)
list(TRANSFORM commands REPLACE "(.+)\\.c" "COMMAND(\\1)")
list(JOIN commands "\n" command_list)
file(CONFIGURE OUTPUT command_list.h CONTENT "${command_list}\n")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)

# Everything but main, so that tests and fuzzers can link the parts they need.
add_library(quern_cli STATIC ${sources})
target_include_directories(quern_cli PUBLIC . ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(quern_cli PUBLIC _GNU_SOURCE _FILE_OFFSET_BITS=64 _TIME_BITS=64)
target_compile_options(quern_cli PRIVATE ${QUERN_STRICT_WARNINGS})
target_link_libraries(quern_cli PUBLIC quern::static Threads::Threads)

add_executable(quern main.c)
target_compile_options(quern PRIVATE ${QUERN_STRICT_WARNINGS})
target_link_libraries(quern PRIVATE quern_cli)
set_target_properties(quern PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

file(GLOB extras CONFIGURE_DEPENDS */link.cmake)
foreach(extra ${extras})
  include(${extra})
endforeach()
