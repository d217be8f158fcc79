set(triple x86_64-linux-musl)
include(${CMAKE_CURRENT_LIST_DIR}/cross.cmake)
