/* The SHA instructions' kernels load 16 bytes at a time. A load that spans two recent stores waits
 * until they reach the cache, and so until the last hash is done. That nearly doubles the time of a
 * short message, so these functions write each strip of 16 bytes with one store. */
#ifndef QUERN_HASH_STRIPS_H
#define QUERN_HASH_STRIPS_H

#include "base/odd_bytes.h"

enum { STRIP = 16 };

/* Little-endian words. */
typedef struct {
    uint64_t first, second;
} strip;

ALWAYS_INLINE void store_strip(uint8_t *to, strip from) {
    typedef uint64_t pair __attribute__((vector_size(STRIP), aligned(1), may_alias));
    *(pair *)to = (pair){load_le64(&from.first), load_le64(&from.second)};
}

/* It loads by words, which may have been stored one by one. */
ALWAYS_INLINE void copy_whole_strips(uint8_t *to, const uint8_t *from, size_t len) {
    for (size_t at = 0; at + STRIP <= len; at += STRIP) {
        store_strip(to + at, (strip){computed(load_le64(from + at)), load_le64(from + at + 8)});
    }
}

/* The bytes after the last whole strip, then the byte `mark`, then zeros. */
ALWAYS_INLINE strip last_strip(const uint8_t *from, size_t len, uint8_t mark) {
    const size_t left = len % STRIP;
    uint64_t end = (uint64_t)mark << len % 8 * 8;
    if (left == 0) {
        return (strip){end, 0};
    }
    from += len - left;
    end |= odd_bytes(from, left);
    return left >= 8 ? (strip){load_le64(from), end} : (strip){end, 0};
}

/* Zeros fill the last strip. */
ALWAYS_INLINE void copy_in_strips(uint8_t *to, const uint8_t *from, size_t len) {
    copy_whole_strips(to, from, len);
    if (len % STRIP) {
        store_strip(to + len - len % STRIP, last_strip(from, len, 0));
    }
}

#endif
