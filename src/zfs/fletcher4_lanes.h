/* fletcher4 in vectors. Included once for each instruction set, with:
 *   KERNEL        the function's name
 *   VECTOR_BYTES  16, 32 or 64
 *   TARGET        its target attribute, or nothing
 *
 * With N words in a vector, lane j sums the words j, j + N, j + 2N and so on. The sums are linear,
 * so at the end each lane is rescaled to steps of one word and moved back by j words.
 *
 * Words are not widened one by one. Each pair is summed as the 64-bit number it already is, and its
 * high word is summed apart; the difference leaves the low word's sums. */

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)
#define ORDERED PASTE(KERNEL, _ordered)

TARGET ALWAYS_INLINE void ORDERED(quern_zfs_sum *out, const uint8_t *in, size_t len, bool swap) {
    typedef uint64_t pairs __attribute__((vector_size(VECTOR_BYTES)));
    typedef uint8_t bytes __attribute__((vector_size(VECTOR_BYTES)));
    enum { N = VECTOR_BYTES / 4 };

    pairs both[4] = {{0}};
    pairs high[4] = {{0}};
    for (; len >= VECTOR_BYTES; in += VECTOR_BYTES, len -= VECTOR_BYTES) {
        bytes next;
        copy_bytes(&next, in, sizeof next);
        if (swap) {
            next = SHUFFLE(next, PASTE(SWAPPED_, VECTOR_BYTES)(0));
        }
        FLETCHER4_STEP(both, (pairs)next);
        FLETCHER4_STEP(high, (pairs)next >> 32);
    }

    pairs low[4];
    UNROLLED for (int i = 0; i < 4; i++) { low[i] = both[i] - (high[i] << 32); }
    pairs *first = HOST_IS_BIG_ENDIAN ? high : low;
    pairs *second = HOST_IS_BIG_ENDIAN ? low : high;
    FLETCHER4_RESCALE(first, N);
    FLETCHER4_RESCALE(second, N);
    FLETCHER4_STEP_BACK(second);

    uint64_t lanes[4][N / 2];
    UNROLLED for (int i = 0; i < 4; i++) {
        pairs merged = first[i] + second[i];
        copy_bytes(lanes[i], &merged, sizeof merged);
    }
    uint64_t sum[4] = {0};
    UNROLLED for (int lane = N / 2 - 1; lane >= 0; lane--) {
        FLETCHER4_STEP_BACK(sum);
        FLETCHER4_STEP_BACK(sum);
        UNROLLED for (int i = 0; i < 4; i++) { sum[i] += lanes[i][lane]; }
    }
    fletcher4_finish(out, sum, in, len, swap);
}

TARGET static void KERNEL(quern_zfs_sum *out, const quern_buf *blocks, size_t n, bool swap) {
    for (size_t i = 0; i < n; i++) {
        if (swap) {
            ORDERED(&out[i], blocks[i].data, blocks[i].len, true);
        } else {
            ORDERED(&out[i], blocks[i].data, blocks[i].len, false);
        }
    }
}

#undef ORDERED
#undef KERNEL
#undef VECTOR_BYTES
#undef TARGET
