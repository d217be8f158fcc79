# Every kernel. After each come two costs, in cycles for one block in all of its lanes: measured on
# AMD Zen 5, and estimated for other cores of its architecture. hash/choice.c runs the cheapest.
include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)

set(all_avx512 avx512-128 avx512-256 avx512 avx512-ahead)

kernel_family(md5 md5 32 KERNELS
  portable 290 300
  ssse3*2 735 560
  avx2 725 400
  avx2*2 745 560
  avx2*3 820 780
  avx512-128 535 280
  avx512 545 330
  avx512*2 585 520
  avx512*3 670 780
  avx512*4 770 1050
  neon*2 900 900)

kernel_family(sha1 sha 32 VARIANT 1 IN_ORDER ${all_avx512} KERNELS
  portable 220 380
  avx2-ahead 175 260
  sha-ni 122 130
  sha-ni*2 141 220
  sha-ni*3 164 330
  ssse3 585 620
  avx2 555 560
  avx512 340 520
  neon 900 900
  armv8-sha 130 130
  armv8-sha*2 190 190)

kernel_family(sha256 sha 32 VARIANT 2 IN_ORDER ${all_avx512} KERNELS
  portable 495 800
  avx2-ahead 355 500
  sha-ni 130 170
  sha-ni*2 175 290
  ssse3 1020 1400
  avx2 1005 1250
  avx512 600 950
  neon 2000 2000
  armv8-sha 130 130
  armv8-sha*2 200 200)

kernel_family(sha512 sha 64 VARIANT 2 IN_ORDER ${all_avx512} KERNELS
  portable 675 1000
  avx2-ahead 455 650
  avx512-ahead 425 630
  ssse3 1250 1800
  avx2 1220 1600
  avx512-256 710 800
  avx512 715 1200
  avx512*2 1245 2500
  neon 2500 2500
  armv8-sha512 300 300)

kernel_family(keccak keccak 64 IN_ORDER bmi2 ${all_avx512} KERNELS
  portable 985 1500
  bmi2 840 1200
  ssse3 1405 2300
  avx2 1415 1900
  avx512-128 770 850
  avx512-256 775 870
  avx512 830 1250
  neon 2700 2700)

kernel_family(blake2b blake2 64 VARIANT 2 IN_ORDER ssse3 avx2 ${all_avx512} KERNELS
  portable 340 420
  ssse3 1045 680
  avx2 730 600
  avx512-256 635 480
  avx512 645 720
  neon 1100 1100)

kernel_family(blake2s blake2 32 VARIANT 2 IN_ORDER ssse3 avx2 ${all_avx512} KERNELS
  portable 280 350
  ssse3 905 620
  avx2 670 560
  avx512-128 565 390
  avx512-256 535 410
  avx512 560 620
  neon 900 900)

kernel_family(blake3 blake3 32 VARIANT 3 IN_ORDER ssse3 avx2 ${all_avx512} KERNELS
  portable 194 240
  ssse3 485 450
  avx2 465 400
  avx512-128 365 280
  avx512-256 375 300
  avx512 395 450
  avx512*2 615 920
  neon 640 640)

kernel_family(blake3_output blake3_output 32 VARIANT 3 IN_ORDER avx2 avx512 KERNELS
  portable 200 240
  avx2 580 450
  avx512 420 520
  neon 680 680)

kernel_family(skein256 skein 64 VARIANT 4 IN_ORDER ${all_avx512} KERNELS
  portable 166 200
  ssse3 510 330
  avx2 505 300
  avx512 345 280
  avx512*2 435 560
  neon 550 550)

kernel_family(skein512 skein 64 VARIANT 8 IN_ORDER ${all_avx512} KERNELS
  portable 240 340
  ssse3 715 650
  avx2 635 580
  avx512 425 560
  neon 900 900)

# With forward propagation, GCC spills these kernels to twice their size.
kernel_family(skein1024 skein 64 VARIANT 16 IN_ORDER ${all_avx512} GCC_FLAGS -fno-tree-forwprop KERNELS
  portable 565 850
  ssse3 1535 1500
  avx2 1035 1300
  avx512 680 1200
  neon 1900 1900)

kernel_family(edonr256 edonr 32 SCHEDULED avx512 KERNELS
  portable 164 200
  avx2-ahead 110 160
  avx512-ahead 104 150
  ssse3 270 360
  avx2 265 320
  avx512 215 330
  neon 480 480)

kernel_family(edonr512 edonr 64 SCHEDULED avx512 KERNELS
  portable 165 200
  avx2-ahead 125 160
  avx512-ahead 116 150
  ssse3 265 360
  avx2 260 320
  avx512 171 320
  neon 480 480)

kernel_family(shabal shabal 32 KERNELS
  portable 265 350
  ssse3 830 480
  avx2 825 450
  avx512 710 450
  neon 800 800)

kernel_family(siphash siphash 64 VARIANT 2 KERNELS
  portable 9 11
  ssse3*2 30 32
  avx2*2 31 30
  avx512*2 25 32
  neon*2 42 42)

kernel_family(siphash13 siphash 64 VARIANT 1 KERNELS
  portable 5 6
  ssse3*2 16 18
  avx2*2 16 17
  avx512*2 15 18
  neon*2 23 23)

kernel_family(highway highway 64 WORDS_A_LANE 4 KERNELS
  portable 48 50
  ssse3 12 13
  avx2 11 9
  avx2*3 13 17
  avx512*4 19 30
  neon 20 20)

kernel_family(highway_end highway_end 64 WORDS_A_LANE 4 KERNELS
  portable 40 50
  ssse3 12 13
  avx2 11 9
  neon 20 20)

write_kernel_list()
