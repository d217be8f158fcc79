# Warnings, sanitizers and the architecture, for every folder.

add_compile_options(-Wall -Wextra)
if(QUERN_WERROR)
  add_compile_options(-Werror)
endif()

# The product's sources get these on top; tests and benchmarks need not.
set(QUERN_STRICT_WARNINGS -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
    -Wvla -Walloca -Wundef -Wformat=2)

if(QUERN_SANITIZE)
  add_compile_options(-fsanitize=${QUERN_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g -O1)
  add_compile_definitions(QUERN_ROLLED)
  add_link_options(-fsanitize=${QUERN_SANITIZE})
endif()

# The compiler knows the target even under -m32, which CMAKE_SYSTEM_PROCESSOR does not.
include(CheckSymbolExists)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(QUERN_ARCH other)
foreach(arch x86_64 i386 AARCH64EL ARMEL)
  check_symbol_exists(__${arch}__ stddef.h QUERN_IS_${arch})
  if(QUERN_IS_${arch})
    string(REPLACE EL "" QUERN_ARCH ${arch})
    string(TOLOWER ${QUERN_ARCH} QUERN_ARCH)
    break()
  endif()
endforeach()
unset(CMAKE_TRY_COMPILE_TARGET_TYPE)
