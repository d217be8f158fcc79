# Every kernel. After each come two costs, in cycles for one block in all of its lanes: measured on
# AMD Zen 5, and estimated for other cores of its architecture. hash/choice.c runs the cheapest.
include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)

set(early_scheduling -fschedule-insns -fsched-pressure -fschedule-insns2 -ftree-ter)

kernel_family(md5 md5 32 KERNELS
  portable 290 300
  ssse3*2 730 560
  avx2 730 400
  avx2*2 765 560
  avx2*3 810 780
  avx512-128 540 280
  avx512 550 330
  avx512*2 610 520
  avx512*3 700 780
  neon*2 900 900)

kernel_family(sha1 sha 32 VARIANT 1 KERNELS
  portable 220 380
  avx2-ahead 183 260
  sha-ni 121 130
  sha-ni*2 139 220
  sha-ni*3 163 330
  ssse3 540 620
  avx2 530 560
  avx512 350 520
  neon 900 900
  armv8-sha 130 130
  armv8-sha*2 190 190)

kernel_family(sha256 sha 32 VARIANT 2 KERNELS
  portable 505 800
  avx2-ahead 460 500
  sha-ni 132 170
  sha-ni*2 178 290
  ssse3 1105 1400
  avx2 1075 1250
  avx512 695 950
  neon 2000 2000
  armv8-sha 130 130
  armv8-sha*2 200 200)

kernel_family(sha512 sha 64 VARIANT 2 KERNELS
  portable 750 1000
  avx2-ahead 680 650
  avx512-ahead 600 630
  ssse3 2005 1800
  avx2 1340 1600
  avx512-256 810 800
  avx512 815 1200
  avx512*2 1300 2500
  neon 2500 2500
  armv8-sha512 300 300)

kernel_family(keccak keccak 64 KERNELS
  portable 1000 1500
  bmi2 880 1200
  ssse3 1440 2300
  avx2 1445 1900
  avx512-128 815 850
  avx512-256 895 870
  avx512 930 1250
  neon 2700 2700)

kernel_family(blake2b blake2 64 VARIANT 2 KERNELS
  portable 340 420
  ssse3 1355 680
  avx2 905 600
  avx512-256 660 480
  avx512 675 720
  neon 1100 1100)

kernel_family(blake2s blake2 32 VARIANT 2 KERNELS
  portable 280 350
  ssse3 975 620
  avx2 820 560
  avx512-128 560 390
  avx512-256 550 410
  avx512 560 620
  neon 900 900)

kernel_family(blake3 blake3 32 VARIANT 3 KERNELS
  portable 195 240
  ssse3 650 450
  avx2 520 400
  avx2*2 880 850
  avx512-128 385 280
  avx512-256 385 300
  avx512 405 450
  avx512*2 615 920
  neon 640 640)

kernel_family(blake3_output blake3 32 VARIANT 4 KERNELS
  portable 200 240
  avx2 480 450
  avx512 450 550
  neon 680 680)

kernel_family(skein256 skein 64 VARIANT 4 KERNELS
  portable 166 200
  ssse3 510 330
  avx2 505 300
  avx512 360 280
  avx512*2 440 560
  neon 550 550)

kernel_family(skein512 skein 64 VARIANT 8 KERNELS
  portable 235 340
  ssse3 710 650
  avx2 635 580
  avx512 445 560
  neon 900 900)

kernel_family(skein1024 skein 64 VARIANT 16 KERNELS
  portable 1540 850
  ssse3 4770 1500
  avx2 2440 1300
  avx512 1240 1200
  neon 1900 1900)

kernel_family(edonr256 edonr 32 GCC_FLAGS ${early_scheduling} KERNELS
  portable 167 200
  avx2-ahead 126 160
  avx512-ahead 116 150
  ssse3 270 360
  avx2 270 320
  avx512 250 330
  neon 480 480)

kernel_family(edonr512 edonr 64 GCC_FLAGS ${early_scheduling} KERNELS
  portable 171 200
  avx2-ahead 126 160
  avx512-ahead 116 150
  ssse3 270 360
  avx2 265 320
  avx512 194 320
  neon 480 480)

kernel_family(shabal shabal 32 KERNELS
  portable 265 350
  ssse3 825 480
  avx2 820 450
  avx512 710 450
  neon 800 800)

kernel_family(siphash siphash 64 VARIANT 2 KERNELS
  portable 9 11
  ssse3*2 30 32
  avx2*2 31 30
  avx512*2 24 32
  neon*2 42 42)

kernel_family(siphash13 siphash 64 VARIANT 1 KERNELS
  portable 5 6
  ssse3*2 16 18
  avx2*2 16 17
  avx512*2 14 18
  neon*2 23 23)

kernel_family(highway highway 64 WORDS_A_LANE 4 KERNELS
  portable 48 50
  ssse3 12 13
  avx2 29 9
  avx2*3 88 17
  avx512*4 19 30
  neon 20 20)

kernel_family(highway_end highway_end 64 WORDS_A_LANE 4 KERNELS
  portable 40 50
  ssse3 12 13
  avx2 11 9
  neon 20 20)

write_kernel_list()
