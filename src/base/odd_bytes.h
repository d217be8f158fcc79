/* The end of a buffer, without a read past it. */
#ifndef QUERN_BASE_ODD_BYTES_H
#define QUERN_BASE_ODD_BYTES_H

#include "base/bytes.h"

/* The bytes after the last whole word of `in`, as a little-endian number. */
ALWAYS_INLINE uint64_t odd_bytes(const uint8_t *in, size_t len) {
    if (len >= 8) {
        return len % 8 ? load_le64(in + len - 8) >> (-len % 8 * 8) : 0;
    }
    if (len >= 4) {
        return load_le32(in) | (uint64_t)load_le32(in + len - 4) << (8 * len - 32);
    }
    return len ? in[0] | (uint64_t)in[len / 2] << len / 2 * 8 |
                     (uint64_t)in[len - 1] << (8 * len - 8)
               : 0;
}

#endif
