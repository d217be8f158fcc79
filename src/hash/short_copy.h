/* Copies of at most a block, for which a call to memcpy would cost more than the work. */
#ifndef QUERN_HASH_SHORT_COPY_H
#define QUERN_HASH_SHORT_COPY_H

#include "base/bytes.h"

ALWAYS_INLINE void copy_both_ends(uint8_t *to, const uint8_t *from, size_t len, size_t piece) {
    copy_bytes(to, from, piece);
    copy_bytes(to + len - piece, from + len - piece, piece);
}

ALWAYS_INLINE void copy_short(uint8_t *to, const uint8_t *from, size_t len) {
    if (len >= 16) {
        if (len <= 32) {
            copy_both_ends(to, from, len, 16);
        } else if (len <= 64) {
            copy_both_ends(to, from, len, 32);
        } else {
            copy_bytes(to, from, len);
        }
    } else if (len >= 8) {
        copy_both_ends(to, from, len, 8);
    } else if (len >= 4) {
        copy_both_ends(to, from, len, 4);
    } else if (len) {
        to[len / 2] = from[len / 2];
        copy_both_ends(to, from, len, 1);
    }
}

/* In 16-byte stores; compilers would use a slow-starting string instruction past 64 bytes. */
ALWAYS_INLINE void zero_short(uint8_t *to, size_t constant_len) {
    UNROLLED for (size_t i = 0; i < constant_len; i += 16) {
        zero_bytes(to + i, min_size(16, constant_len - i));
    }
}

/* Likewise; Clang would call memcpy, whose overlapping stores make the next loads wait. */
ALWAYS_INLINE void copy_fixed(void *to, const void *from, size_t constant_len) {
    UNROLLED for (size_t i = 0; i < constant_len; i += 16) {
        copy_bytes((uint8_t *)to + i, (const uint8_t *)from + i, min_size(16, constant_len - i));
    }
}

/* The first `len` bytes of native words, each written little-endian. */
ALWAYS_INLINE void write_le(uint8_t *out, const void *words, size_t word_len, size_t len) {
    const uint8_t *from = words;
    if (HOST_IS_BIG_ENDIAN) {
        for (size_t i = 0; i < len; i++) {
            out[i] = from[i ^ (word_len - 1)];
        }
    } else {
        copy_short(out, from, len);
    }
}

#endif
