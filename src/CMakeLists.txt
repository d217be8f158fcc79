# One set of objects serves both libraries.
add_library(quern_objects OBJECT)
set_target_properties(quern_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(quern_objects PRIVATE . ../include)
target_compile_options(quern_objects PRIVATE ${QUERN_STRICT_WARNINGS} -fno-semantic-interposition
                       -fno-strict-aliasing) # callers declare contexts as plain words
target_compile_definitions(quern_objects PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:QUERN_OPTIMISED>)

file(GLOB sources CONFIGURE_DEPENDS base/*.c hash/*.c)
target_sources(quern_objects PRIVATE ${sources})
foreach(part kernel zfs net)
  include(${part}/sources.cmake OPTIONAL)
endforeach()

function(quern_library target kind)
  add_library(${target} ${kind} $<TARGET_OBJECTS:quern_objects>)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME quern
                        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

quern_library(quern_static STATIC)
add_library(quern::static ALIAS quern_static)
if(QUERN_SHARED)
  quern_library(quern_shared SHARED)
  add_library(quern::shared ALIAS quern_shared)
  set_target_properties(quern_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
endif()
