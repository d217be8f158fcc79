# Every kernel. After each come two costs, in cycles for one block in all of its lanes: measured on
# AMD Zen 5, and estimated for other cores of its architecture. hash/choice.c runs the cheapest.
include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)

kernel_family(md5 md5 32 KERNELS
  portable 290 300
  ssse3*2 750 560
  avx2 720 400
  avx2*2 760 560
  avx2*4 900 1000
  avx512-128 540 280
  avx512 560 330
  avx512*2 600 520
  avx512*4 800 1050
  neon*2 900 900)

kernel_family(sha1 sha 32 VARIANT 1 KERNELS
  portable 260 380
  avx2-ahead 200 260
  sha-ni 126 130
  sha-ni*2 140 220
  ssse3 520 620
  avx2 480 560
  avx512 380 520
  avx512*2 600 1050
  neon 900 900
  armv8-sha 130 130
  armv8-sha*2 190 190)

kernel_family(sha256 sha 32 VARIANT 2 KERNELS
  portable 600 800
  avx2-ahead 340 500
  sha-ni 132 170
  sha-ni*2 170 290
  ssse3 1100 1400
  avx2 1000 1250
  avx512 600 950
  neon 2000 2000
  armv8-sha 130 130
  armv8-sha*2 200 200)

kernel_family(sha512 sha 64 VARIANT 2 KERNELS
  portable 750 1000
  avx2-ahead 440 650
  avx512-ahead 420 630
  ssse3 1450 1800
  avx2 1300 1600
  avx512-256 700 800
  avx512 740 1200
  neon 2500 2500
  armv8-sha512 300 300)

kernel_family(keccak keccak 64 GCC_FLAGS -fschedule-insns -fsched-pressure KERNELS
  portable 1050 1500
  bmi2 850 1200
  ssse3 1900 2300
  avx2 1600 1900
  avx512-128 820 850
  avx512-256 830 870
  avx512 850 1250
  neon 2700 2700)

kernel_family(blake2b blake2 64 VARIANT 2 KERNELS
  portable 360 420
  ssse3 720 680
  avx2 680 600
  avx512-256 590 480
  avx512 610 720
  avx512*2 900 1450
  neon 1100 1100)

kernel_family(blake2s blake2 32 VARIANT 2 KERNELS
  portable 300 350
  ssse3 650 620
  avx2 620 560
  avx512-128 490 390
  avx512-256 500 410
  avx512 520 620
  avx512*2 780 1250
  neon 900 900)

kernel_family(blake3 blake3 32 VARIANT 3 KERNELS
  portable 200 240
  ssse3 470 450
  avx2 440 400
  avx512-128 350 280
  avx512-256 355 300
  avx512 370 450
  avx512*2 560 920
  neon 640 640)

kernel_family(blake3_output blake3 32 VARIANT 4 KERNELS
  portable 200 240
  avx2 480 450
  avx512 450 550
  neon 680 680)

kernel_family(skein256 skein 64 VARIANT 4 KERNELS
  portable 170 200
  ssse3 480 330
  avx2 480 300
  avx512 340 280
  avx512*2 380 560
  neon 550 550)

kernel_family(skein512 skein 64 VARIANT 8 KERNELS
  portable 240 340
  ssse3 520 650
  avx2 500 580
  avx512 370 560
  neon 900 900)

kernel_family(skein1024 skein 64 VARIANT 16 KERNELS
  portable 600 850
  ssse3 1150 1500
  avx2 1000 1300
  avx512 700 1200
  neon 1900 1900)

kernel_family(edonr256 edonr 32 KERNELS
  portable 150 200
  ssse3 280 360
  avx2 250 320
  avx512 200 330
  neon 480 480)

kernel_family(edonr512 edonr 64 KERNELS
  portable 150 200
  ssse3 280 360
  avx2 250 320
  avx512 190 320
  neon 480 480)

kernel_family(shabal shabal 32 KERNELS
  portable 300 350
  ssse3 750 480
  avx2 750 450
  avx512 650 450
  neon 800 800)

kernel_family(siphash siphash 64 VARIANT 2 KERNELS
  portable 10 11
  ssse3*2 28 32
  avx2*2 28 30
  avx512*2 24 32
  neon*2 42 42)

kernel_family(siphash13 siphash 64 VARIANT 1 KERNELS
  portable 6 6
  ssse3*2 16 18
  avx2*2 16 17
  avx512*2 14 18
  neon*2 23 23)

kernel_family(highway highway 64 WORDS_A_LANE 4 KERNELS
  portable 40 50
  ssse3 12 13
  avx2 11 9
  avx2*3 14 17
  avx512*4 20 30
  neon 20 20)

kernel_family(highway_end highway_end 64 WORDS_A_LANE 4 KERNELS
  portable 40 50
  ssse3 12 13
  avx2 11 9
  neon 20 20)

write_kernel_list()
