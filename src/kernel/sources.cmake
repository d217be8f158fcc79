# Every kernel. After each come two costs, in cycles for one block in all of its lanes: measured on
# AMD Zen 5, and estimated for other cores of its architecture. hash/choice.c runs the cheapest.
include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)

set(early_scheduling -fschedule-insns -fsched-pressure -fschedule-insns2 -ftree-ter)

kernel_family(md5 md5 32 KERNELS
  portable 290 300
  ssse3*2 725 560
  avx2 720 400
  avx2*2 745 560
  avx2*3 820 780
  avx512-128 525 280
  avx512 530 330
  avx512*2 595 520
  avx512*3 690 780
  avx512*4 760 1050
  neon*2 900 900)

kernel_family(sha1 sha 32 VARIANT 1 KERNELS
  portable 220 380
  avx2-ahead 174 260
  sha-ni 123 130
  sha-ni*2 139 220
  sha-ni*3 163 330
  ssse3 630 620
  avx2 530 560
  avx512 345 520
  neon 900 900
  armv8-sha 130 130
  armv8-sha*2 190 190)

kernel_family(sha256 sha 32 VARIANT 2 KERNELS
  portable 475 800
  avx2-ahead 350 500
  sha-ni 129 170
  sha-ni*2 174 290
  ssse3 1030 1400
  avx2 1010 1250
  avx512 590 950
  neon 2000 2000
  armv8-sha 130 130
  armv8-sha*2 200 200)

kernel_family(sha512 sha 64 VARIANT 2 KERNELS
  portable 625 1000
  avx2-ahead 695 650
  avx512-ahead 425 630
  ssse3 1250 1800
  avx2 1230 1600
  avx512-256 705 800
  avx512 715 1200
  avx512*2 1245 2500
  neon 2500 2500
  armv8-sha512 300 300)

kernel_family(keccak keccak 64 GCC_FLAGS -fno-tree-ter -fno-schedule-insns2 KERNELS
  portable 970 1500
  bmi2 840 1200
  ssse3 1405 2300
  avx2 1395 1900
  avx512-128 770 850
  avx512-256 775 870
  avx512 830 1250
  neon 2700 2700)

kernel_family(blake2b blake2 64 VARIANT 2 KERNELS
  portable 345 420
  ssse3 1345 680
  avx2 905 600
  avx512-256 635 480
  avx512 645 720
  neon 1100 1100)

kernel_family(blake2s blake2 32 VARIANT 2 KERNELS
  portable 285 350
  ssse3 980 620
  avx2 1030 560
  avx512-128 565 390
  avx512-256 535 410
  avx512 560 620
  neon 900 900)

kernel_family(blake3 blake3 32 VARIANT 3 KERNELS
  portable 198 240
  ssse3 655 450
  avx2 575 400
  avx2*2 905 850
  avx512-128 365 280
  avx512-256 375 300
  avx512 390 450
  avx512*2 625 920
  neon 640 640)

kernel_family(blake3_output blake3 32 VARIANT 4 KERNELS
  portable 200 240
  avx2 480 450
  avx512 450 550
  neon 680 680)

kernel_family(skein256 skein 64 VARIANT 4 KERNELS
  portable 169 200
  ssse3 510 330
  avx2 505 300
  avx512 355 280
  avx512*2 440 560
  neon 550 550)

kernel_family(skein512 skein 64 VARIANT 8 KERNELS
  portable 290 340
  ssse3 880 650
  avx2 635 580
  avx512 460 560
  neon 900 900)

kernel_family(skein1024 skein 64 VARIANT 16 KERNELS
  portable 1685 850
  ssse3 3150 1500
  avx2 2465 1300
  avx512 1055 1200
  neon 1900 1900)

kernel_family(edonr256 edonr 32 GCC_FLAGS ${early_scheduling} KERNELS
  portable 166 200
  avx2-ahead 109 160
  avx512-ahead 104 150
  ssse3 280 360
  avx2 275 320
  avx512 215 330
  neon 480 480)

kernel_family(edonr512 edonr 64 GCC_FLAGS ${early_scheduling} KERNELS
  portable 168 200
  avx2-ahead 128 160
  avx512-ahead 118 150
  ssse3 270 360
  avx2 260 320
  avx512 170 320
  neon 480 480)

kernel_family(shabal shabal 32 KERNELS
  portable 270 350
  ssse3 835 480
  avx2 825 450
  avx512 715 450
  neon 800 800)

kernel_family(siphash siphash 64 VARIANT 2 KERNELS
  portable 9 11
  ssse3*2 30 32
  avx2*2 30 30
  avx512*2 24 32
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
  avx2*3 14 17
  avx512*4 19 30
  neon 20 20)

kernel_family(highway_end highway_end 64 WORDS_A_LANE 4 KERNELS
  portable 40 50
  ssse3 12 13
  avx2 11 9
  neon 20 20)

write_kernel_list()
