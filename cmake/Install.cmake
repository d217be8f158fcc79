# What `cmake --install` and CPack deliver. docs/install.md describes the result.

include(GNUInstallDirs)
option(QUERN_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
set(packaging ${PROJECT_SOURCE_DIR}/packaging)

# quern::quern is the shared library once installed, and follows BUILD_SHARED_LIBS as a subproject.
set(libraries quern_static)
if(QUERN_SHARED)
  list(PREPEND libraries quern_shared)
endif()
list(GET libraries 0 preferred)
add_library(quern_default INTERFACE)
add_library(quern::quern ALIAS quern_default)
target_link_libraries(quern_default INTERFACE
    $<BUILD_INTERFACE:$<IF:$<BOOL:${BUILD_SHARED_LIBS}>,${preferred},quern_static>>)

# Fills `folder` with links to `target`, one for each further argument.
function(quern_links folder target)
  file(REMOVE_RECURSE ${folder})
  file(MAKE_DIRECTORY ${folder})
  foreach(name ${ARGN})
    file(CREATE_LINK ${target} ${folder}/${name} SYMBOLIC)
  endforeach()
endfunction()

set(drop_in_names md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum sha3sum b3sum)
if(TARGET quern)
  quern_links(${PROJECT_BINARY_DIR}/drop-in ../quern ${drop_in_names})
endif()

if(NOT QUERN_INSTALL)
  return()
endif()
set(staged ${PROJECT_BINARY_DIR}/packaging)

# The library

foreach(library ${libraries})
  string(REPLACE quern_ "" kind ${library})
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${kind})
endforeach()
set_target_properties(quern_default PROPERTIES EXPORT_NAME quern)
target_link_libraries(quern_default INTERFACE $<INSTALL_INTERFACE:${preferred}>)
install(TARGETS ${libraries} quern_default EXPORT quern
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/quern TYPE INCLUDE)

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/quern)
install(EXPORT quern NAMESPACE quern:: FILE quernConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(${staged}/quernConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${staged}/quernConfigVersion.cmake DESTINATION ${package_dir})

# Paths relative to the file stay right under `--prefix`, DESTDIR and a move.
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${packaging}/quern.pc.in ${staged}/quern.pc @ONLY)
install(FILES ${staged}/quern.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# Every function's name leads to the manual page of its header.
file(GLOB pages CONFIGURE_DEPENDS ${packaging}/man/*.3)
foreach(page ${pages})
  cmake_path(GET page STEM name)
  string(REPLACE quern- "" header ${name})
  file(READ include/quern/${header}.h text)
  string(REGEX MATCHALL "QUERN_API [^(;#]*quern_[a-z0-9_]+\\(" functions "${text}")
  list(TRANSFORM functions REPLACE ".*[ *\n](quern_[a-z0-9_]+)\\($" "\\1.3")
  quern_links(${staged}/${name} ${name}.3 ${functions})
  list(TRANSFORM functions PREPEND ${staged}/${name}/)
  install(FILES ${page} ${functions} DESTINATION ${CMAKE_INSTALL_MANDIR}/man3)
endforeach()

install(FILES LICENSE TYPE DOC)
install(FILES README.md SECURITY.md TYPE DOC OPTIONAL)
install(DIRECTORY docs examples TYPE DOC OPTIONAL USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE)

# The command

if(TARGET quern)
  install(TARGETS quern)

  # Not in bin, where the links would shadow coreutils.
  file(RELATIVE_PATH to_command ${CMAKE_INSTALL_FULL_LIBEXECDIR}/quern/drop-in
       ${CMAKE_INSTALL_FULL_BINDIR}/quern)
  quern_links(${staged}/drop-in ${to_command} ${drop_in_names})
  install(DIRECTORY ${staged}/drop-in DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/quern)

  install(DIRECTORY ${packaging}/man/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man1
          FILES_MATCHING PATTERN *.1)
  install(FILES ${packaging}/completions/quern.bash RENAME quern
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES ${packaging}/completions/quern.zsh RENAME _quern
          DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
  install(FILES ${packaging}/completions/quern.fish
          DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endif()

if(TARGET quern_provider)
  install(TARGETS quern_provider DESTINATION ${CMAKE_INSTALL_LIBDIR}/ossl-modules)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(${packaging}/deb/Package.cmake)
endif()
