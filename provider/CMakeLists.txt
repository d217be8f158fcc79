find_package(OpenSSL 3.0 COMPONENTS Crypto)
if(NOT OpenSSL_FOUND)
  message(STATUS "The OpenSSL provider is left out: it needs OpenSSL 3's headers")
  return()
endif()

add_library(quern_provider MODULE catalog.c digest.c mac.c provider.c)
target_compile_options(quern_provider PRIVATE ${QUERN_STRICT_WARNINGS})
target_link_libraries(quern_provider PRIVATE quern::static OpenSSL::Crypto)
# The module's copy of the library must not meet a libquern.so in the same process.
target_link_options(quern_provider PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(quern_provider PROPERTIES OUTPUT_NAME quern PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/ossl-modules)
