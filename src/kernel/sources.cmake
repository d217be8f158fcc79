# Every kernel. After each come two costs, in cycles for one block in all of its lanes: measured on
# AMD Zen 5, and estimated for other cores. ARM kernels give the estimate twice, and the costs of
# the output and ending kernels are all estimates. hash/choice.c runs the cheapest. An algorithm's
# families stand together, with the one that users see first.
include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)

set(all_avx512 avx512-128 avx512-256 avx512 avx512-ahead)

kernel_family(md5 md5 32 CROWDED avx2*4 KERNELS
  portable 290 300
  ssse3*2 725 560
  avx2 725 400
  avx2*2 745 560
  avx2*3 800 780
  avx2*4 910 1060
  avx512-128 530 280
  avx512 545 330
  avx512*2 580 520
  avx512*3 675 780
  avx512*4 765 1050
  neon*2 900 900)

kernel_family(sha1 sha 32 VARIANT 1 IN_ORDER avx2-ahead sha-ni*2 sha-ni*3 ${all_avx512}
              CROWDED avx2*2 avx512*2 LOOPED avx2*2 avx512*2 KERNELS
  portable 230 380
  avx2-ahead 171 260
  sha-ni 123 130
  sha-ni*2 139 220
  sha-ni*3 163 330
  ssse3 535 620
  avx2 535 560
  avx2*2 840 1130
  avx512 340 520
  avx512*2 500 1050
  neon 900 900
  armv8-sha 130 130
  armv8-sha*2 190 190)

kernel_family(sha256 sha 32 VARIANT 2 IN_ORDER avx2-rows sha-ni*2 sha-ni*3 ${all_avx512}
              LOOPED avx512*2 KERNELS
  portable 495 800
  avx2-rows 341 500
  sha-ni 130 170
  sha-ni*2 148 290
  sha-ni*3 225 440
  ssse3 1025 1400
  avx2 990 1250
  avx512 585 950
  avx512*2 970 1950
  neon 2000 2000
  armv8-sha 130 130
  armv8-sha*2 200 200)

kernel_family(sha512 sha 64 VARIANT 2 IN_ORDER avx2-rows ${all_avx512} CROWDED avx512-ahead
              LOOPED avx512*2 KERNELS
  portable 630 1000
  avx2-rows 422 650
  avx512-ahead 406 630
  ssse3 1245 1800
  avx2 1220 1600
  avx512-256 705 800
  avx512 715 1200
  avx512*2 1180 2500
  neon 2500 2500
  armv8-sha512 300 300)

kernel_family(keccak keccak 64 IN_ORDER ${all_avx512} LOOPED avx512-128 avx512
              CROWDED avx512-128 avx512-256 KERNELS
  portable 950 1500
  bmi2 825 1200
  ssse3 1350 2300
  avx2 1395 1900
  avx512-128 750 850
  avx512-256 755 870
  avx512 780 1250
  neon 2700 2700)

kernel_family(blake2b blake2 64 VARIANT 2 IN_ORDER portable ssse3 avx2 ${all_avx512}
              CROWDED avx512*2 KERNELS
  portable 328 420
  ssse3 785 680
  avx2 715 600
  avx512-256 635 480
  avx512 665 720
  avx512*2 920 1480
  neon 1100 1100)

kernel_family(blake2s blake2 32 VARIANT 2 IN_ORDER portable ssse3 avx2 ${all_avx512}
              CROWDED avx512*2 LOOPED avx512*2 KERNELS
  portable 277 350
  ssse3 670 620
  avx2 670 560
  avx512-128 530 390
  avx512-256 540 410
  avx512 580 620
  avx512*2 790 1280
  neon 900 900)

kernel_family(blake3 blake3 32 VARIANT 3 IN_ORDER portable ssse3 avx2 ${all_avx512}
              CROWDED avx512*2 LOOPED avx512*2 KERNELS
  portable 193 240
  ssse3 465 450
  avx2 470 400
  avx512-128 370 280
  avx512-256 385 300
  avx512 420 450
  avx512*2 580 920
  neon 640 640)

kernel_family(blake3_nodes blake3_nodes 32 VARIANT 3
              IN_ORDER portable ssse3 avx2 avx512-paced ${all_avx512}
              CROWDED avx512*2 LOOPED avx512*2 KERNELS
  portable 197 240
  ssse3 485 450
  avx2 475 400
  avx512-paced 245 450
  avx512-rows 340 240
  avx512-256 370 300
  avx512 378 450
  avx512*2 560 920
  neon 640 640)

kernel_family(blake3_output blake3_output 32 VARIANT 3 IN_ORDER portable avx2 avx512
              CROWDED avx512*2 LOOPED avx512*2 KERNELS
  portable 200 240
  avx2 580 450
  avx512 420 520
  avx512*2 600 1060
  neon 680 680)

set(skein_vectors ssse3 avx2 avx2*2 avx512 avx512*2)

kernel_family(skein256 skein 64 VARIANT 4 IN_ORDER ${skein_vectors} LOOPED ${skein_vectors} KERNELS
  portable 166 200
  ssse3 525 330
  avx2 520 300
  avx2*2 595 570
  avx512 365 280
  avx512*2 465 560
  neon 550 550)

kernel_family(skein512 skein 64 VARIANT 8 IN_ORDER ${skein_vectors} LOOPED ${skein_vectors} KERNELS
  portable 235 340
  ssse3 625 650
  avx2 630 580
  avx2*2 935 1200
  avx512 445 560
  avx512*2 685 1140
  neon 900 900)

kernel_family(skein1024 skein 64 VARIANT 16 IN_ORDER ${skein_vectors} LOOPED ${skein_vectors}
              UNFOLDED portable KERNELS
  portable 630 850
  ssse3 1045 1500
  avx2 1035 1300
  avx512 720 1200
  neon 1900 1900)

kernel_family(edonr256 edonr 32 SCHEDULED avx512-128 avx512 KERNELS
  portable 164 200
  avx2-ahead 110 160
  avx512-ahead 104 150
  ssse3 270 360
  avx2 265 320
  avx512-128 157 210
  avx512 220 330
  neon 480 480)

kernel_family(edonr512 edonr 64 SCHEDULED avx512 KERNELS
  portable 165 200
  avx2-ahead 126 160
  avx512-ahead 117 150
  ssse3 265 360
  avx2 255 320
  avx512 170 320
  neon 480 480)

kernel_family(shabal shabal 32 KERNELS
  portable 265 350
  ssse3 830 480
  avx2 825 450
  avx512 710 450
  neon 800 800)

kernel_family(siphash siphash 64 VARIANT 20 KERNELS
  portable 9 11
  portable*2 13 20
  ssse3*2 30 32
  avx2*2 30 30
  avx512*2 25 32
  neon*2 42 42)

# The ending kernels' costs are for a short message.
kernel_family(siphash_end siphash 64 VARIANT 24 KERNELS
  portable 45 50
  avx2*2 210 220
  avx512*2 220 280)

kernel_family(siphash13 siphash 64 VARIANT 10 KERNELS
  portable 5 6
  portable*2 7 11
  ssse3*2 16 18
  avx2*2 16 17
  avx512*2 15 18
  neon*2 23 23)

kernel_family(siphash13_end siphash 64 VARIANT 13 KERNELS
  portable 30 35
  avx2*2 140 150
  avx512*2 160 200)

kernel_family(highway highway 64 WORDS_A_LANE 4 KERNELS
  portable 48 50
  ssse3 12 13
  avx2 11 9
  avx2*3 13 17
  avx512*4 16 30
  neon 20 20)

kernel_family(highway_end highway_end 64 WORDS_A_LANE 4 KERNELS
  portable 240 300
  ssse3 60 80
  avx2 42 50
  avx512*4 130 220
  neon 120 120)

write_kernel_list()
