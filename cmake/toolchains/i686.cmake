set(triple i686-linux-gnu)
set(CMAKE_CROSSCOMPILING_EMULATOR ${CMAKE_CURRENT_LIST_DIR}/on-cpu qemu-i386)
include(${CMAKE_CURRENT_LIST_DIR}/cross.cmake)
