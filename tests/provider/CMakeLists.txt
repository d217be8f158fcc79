if(NOT TARGET quern_provider)
  return()
endif()
find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)

add_executable(test_provider evp.c)
target_link_libraries(test_provider PRIVATE test_support quern::static OpenSSL::Crypto)
add_dependencies(test_provider quern_provider)
add_test(NAME provider.evp COMMAND test_provider $<TARGET_FILE_DIR:quern_provider>)
