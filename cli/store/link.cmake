# SQLite is loaded only by the commands that use it: linking it would add a third to the start-up
# time of all the others. So only its header is needed, which is the same for every architecture.
# The copy keeps the rest of the host's headers out of a cross build.
find_file(QUERN_SQLITE_HEADER sqlite3.h PATHS /usr/include CMAKE_FIND_ROOT_PATH_BOTH)
if(NOT QUERN_SQLITE_HEADER)
  message(FATAL_ERROR "The quern command needs sqlite3.h (Debian: libsqlite3-dev). "
                      "-DQUERN_CLI=OFF builds the library alone.")
endif()
configure_file(${QUERN_SQLITE_HEADER} sqlite/sqlite3.h COPYONLY)
target_include_directories(quern_cli SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/sqlite)
target_link_libraries(quern_cli PUBLIC ${CMAKE_DL_LIBS})
