# Compiles a kernel file once for each target that its row names, and lists the results for
# hash/choice.c.

# kernel_target(NAME ARCHS a... BYTES vector-size NEEDS features... FLAGS flags... [FILE suffix]
#               [LANES n])
# A target with a FILE suffix builds SOURCE_suffix.c, and runs one message a way, or LANES.
function(kernel_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "BYTES;FILE;LANES" "ARCHS;NEEDS;FLAGS")
  if(NOT arg_ARCHS OR QUERN_ARCH IN_LIST arg_ARCHS)
    list(TRANSFORM arg_NEEDS PREPEND "|QUERN_CPU_")
    string(JOIN "" arg_NEEDS 0 ${arg_NEEDS})
    foreach(field BYTES FILE LANES NEEDS FLAGS)
      set(target_${name}_${field} "${arg_${field}}" PARENT_SCOPE)
    endforeach()
  endif()
endfunction()

set(bmi2 -mbmi -mbmi2)
set(avx512 -mavx512f -mavx512vl -mavx512bw -mavx512dq)
set(neon "")
if(QUERN_ARCH STREQUAL arm)
  set(neon -march=armv7-a -mfpu=neon)
endif()
if(QUERN_ARCH MATCHES "^(arm|aarch64)$")
  # A soft-float ABI or a microcontroller has none, whatever the flags.
  include(CheckCSourceCompiles)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  check_c_source_compiles("#if !defined(__ARM_FP) || __ARM_ARCH_PROFILE == 'M'\n#error\n#endif"
                          QUERN_HAS_NEON)
  unset(CMAKE_TRY_COMPILE_TARGET_TYPE)
endif()

kernel_target(portable BYTES 0)
if(QUERN_VECTORS)
  kernel_target(bmi2 ARCHS x86_64 BYTES 0 NEEDS BMI2 FLAGS ${bmi2})
  kernel_target(ssse3 ARCHS x86_64 i386 BYTES 16 NEEDS SSSE3 FLAGS -mssse3)
  kernel_target(avx2 ARCHS x86_64 i386 BYTES 32 NEEDS AVX2 FLAGS -mavx2)
  kernel_target(avx512-128 ARCHS x86_64 BYTES 16 NEEDS AVX2 AVX512 FLAGS ${avx512})
  kernel_target(avx512-256 ARCHS x86_64 BYTES 32 NEEDS AVX2 AVX512 FLAGS ${avx512})
  kernel_target(avx512 ARCHS x86_64 BYTES 64 NEEDS AVX2 AVX512 FLAGS ${avx512})
  kernel_target(avx2-ahead ARCHS x86_64 BYTES 32 NEEDS AVX2 BMI2 FLAGS -mavx2 ${bmi2} FILE ahead)
  kernel_target(avx2-rows ARCHS x86_64 BYTES 32 NEEDS AVX2 BMI2 FLAGS -mavx2 ${bmi2} FILE rows)
  kernel_target(avx512-ahead ARCHS x86_64 BYTES 32 NEEDS AVX2 AVX512 BMI2 FLAGS ${avx512} ${bmi2}
                FILE ahead)
  kernel_target(avx512-rows ARCHS x86_64 BYTES 64 NEEDS AVX2 AVX512 FLAGS ${avx512} FILE rows
                LANES 4)
  kernel_target(avx512-paced ARCHS x86_64 BYTES 64 NEEDS AVX2 AVX512 FLAGS ${avx512} FILE paced
                LANES 4)
  kernel_target(sha-ni ARCHS x86_64 i386 BYTES 16 NEEDS SHA SSSE3 FLAGS -msha -msse4.1 -mno-avx
                FILE x86)
  if(QUERN_HAS_NEON)
    kernel_target(neon BYTES 16 NEEDS NEON FLAGS ${neon})
  endif()
  kernel_target(armv8-sha ARCHS aarch64 BYTES 16 NEEDS SHA FLAGS -march=armv8-a+crypto FILE arm)
  kernel_target(armv8-sha512 ARCHS aarch64 BYTES 16 NEEDS SHA512 FLAGS -march=armv8.2-a+sha3
                FILE arm512)
endif()

# Kernels order their own sums and choose their own vectors.
set(kernel_flags -O2 -fno-tree-vectorize -fno-tree-slp-vectorize)
if(QUERN_SANITIZE OR NOT CMAKE_BUILD_TYPE MATCHES "^Rel")
  list(POP_FRONT kernel_flags)
endif()
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  list(APPEND kernel_flags -fno-tree-reassoc)
else()
  list(APPEND kernel_flags -mllvm -pragma-unroll-threshold=1000000)
endif()

set(family_rows "")
set(kernel_rows "")

# kernel_family(NAME SOURCE WORD_BITS [VARIANT n] [WORDS_A_LANE n]
#               [IN_ORDER|SCHEDULED|CROWDED|LOOPED|UNFOLDED kernels...]...
#               KERNELS TARGET[*WAYS] ZEN5_COST OTHER_COST ...)
# The lists steer GCC, and SCHEDULED Clang too. Each choice was timed:
#   IN_ORDER   keeps the source's order
#   SCHEDULED  reorders to save registers
#   CROWDED    allocates registers for a loop that needs them all
#   LOOPED     does not copy a loop's first turn
#   UNFOLDED   has no forward propagation, which would add spills
function(kernel_family family source bits)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "VARIANT;WORDS_A_LANE"
                        "IN_ORDER;SCHEDULED;CROWDED;LOOPED;UNFOLDED;KERNELS")
  if(NOT arg_WORDS_A_LANE)
    set(arg_WORDS_A_LANE 1)
  endif()
  string(TOUPPER ${family} id)
  while(arg_KERNELS)
    list(POP_FRONT arg_KERNELS kernel zen5_cost other_cost)
    string(REPLACE "*" ";" target_and_ways "${kernel}*1")
    list(POP_FRONT target_and_ways target ways)
    if(NOT DEFINED target_${target}_BYTES)
      continue()
    endif()
    set(bytes ${target_${target}_BYTES})
    set(file ${source})
    math(EXPR lanes "${bytes} * 8 / ${bits} / ${arg_WORDS_A_LANE}")
    if(target_${target}_LANES)
      set(lanes ${target_${target}_LANES})
    elseif(target_${target}_FILE OR lanes EQUAL 0)
      set(lanes 1)
    endif()
    if(target_${target}_FILE)
      string(APPEND file _${target_${target}_FILE})
    endif()
    math(EXPR lanes "${lanes} * ${ways}")

    if(bytes EQUAL 0 AND bits EQUAL 64 AND CMAKE_SIZEOF_VOID_P EQUAL 4)
      # Each word takes two registers there.
      math(EXPR zen5_cost "${zen5_cost} * 3")
      math(EXPR other_cost "${other_cost} * 3")
    endif()

    string(REPLACE "*" "-x" name ${kernel})
    string(MAKE_C_IDENTIFIER ${family}_${name} symbol)
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/kernel/${symbol}.c)
    file(CONFIGURE OUTPUT ${unit} CONTENT "#define KERNEL_NAME quern_${symbol}
#define PORTABLE_KERNEL_NAME quern_${family}_portable
#define WORD_BITS ${bits}
#define LANE_BYTES ${bytes}
#define WAYS ${ways}
#define VARIANT ${arg_VARIANT}
#include \"kernel/${file}.c\" // NOLINT(bugprone-suspicious-include)
")
    target_sources(quern_objects PRIVATE ${unit})
    set(flags ${kernel_flags} ${target_${target}_FLAGS})
    if(CMAKE_C_COMPILER_ID STREQUAL GNU)
      if(kernel IN_LIST arg_UNFOLDED)
        list(APPEND flags -fno-tree-forwprop)
      endif()
      if(kernel IN_LIST arg_LOOPED)
        list(APPEND flags -fno-tree-ch)
      endif()
      if(kernel IN_LIST arg_CROWDED)
        list(APPEND flags -fno-schedule-insns2 -fira-region=one)
      endif()
      if(kernel IN_LIST arg_IN_ORDER)
        list(APPEND flags -fno-tree-ter -fno-schedule-insns2)
      elseif(kernel IN_LIST arg_SCHEDULED)
        list(APPEND flags -fschedule-insns -fsched-pressure)
      endif()
    elseif(kernel IN_LIST arg_SCHEDULED)
      list(APPEND flags -mllvm -pre-RA-sched=list-burr)
    endif()
    set_property(SOURCE ${unit} PROPERTY COMPILE_OPTIONS ${flags})
    string(APPEND kernel_rows " \\\n    X(${id}, quern_${symbol}, \"${name}\", ${lanes}, "
           "${target_${target}_NEEDS}, ${zen5_cost}, ${other_cost})")
  endwhile()
  set(family_rows "${family_rows} FAMILY_${id}," PARENT_SCOPE)
  set(kernel_rows "${kernel_rows}" PARENT_SCOPE)
endfunction()

function(write_kernel_list)
  file(CONFIGURE OUTPUT kernel_list.h
       CONTENT "#define KERNEL_FAMILIES${family_rows}\n#define EACH_KERNEL(X)${kernel_rows}\n")
  target_include_directories(quern_objects PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
