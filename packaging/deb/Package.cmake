# `cpack` makes one Debian package of everything that the build installs.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Quern authors" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "\
Quern hashes many files or blocks at once, one in each vector lane. This
package has the quern command, the C library with its headers, and the
OpenSSL provider.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(TARGET quern)
  # The command loads SQLite with dlopen, which dpkg-shlibdeps cannot see.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libsqlite3-0 (>= 3.32)")
endif()
if(TARGET quern_shared)
  # CPack's own shlibs support trips over the provider, and calls ldconfig in place of its trigger.
  get_target_property(soversion quern_shared SOVERSION)
  file(WRITE ${staged}/shlibs "libquern ${soversion} quern (>= ${PROJECT_VERSION})\n")
  file(WRITE ${staged}/triggers "activate-noawait ldconfig\n")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${staged}/shlibs ${staged}/triggers)
endif()

set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/Arrange.cmake)
set(CPACK_QUERN_MULTIARCH ${CMAKE_LIBRARY_ARCHITECTURE})
include(CPack)
