/* VAES on 512 bits, for bursts: four messages to a register. */
#include <immintrin.h>

#include "net/vector/block.h"

#define KERNEL quern_net_vaes512
#define KERNEL_NAME "vaes512"
#define LANES 4
#define WAYS 4
#define VECTORS(sides) (sides)

typedef uint32_t vector __attribute__((vector_size(64)));

ALWAYS_INLINE vector aes_first(vector x, vector message) { return x ^ message; }
ALWAYS_INLINE vector aes_middle(vector x, vector key) {
    return (vector)_mm512_aesenc_epi128((__m512i)x, (__m512i)key);
}
ALWAYS_INLINE vector aes_last(vector x, vector key) {
    return (vector)_mm512_aesenclast_epi128((__m512i)x, (__m512i)key);
}

ALWAYS_INLINE vector load_row(const pass *p, const uint32_t *row) {
    (void)p;
    return (vector)_mm512_broadcast_i32x4((__m128i)load_key_block(row));
}

ALWAYS_INLINE __m128i load_lane(const pass *p, size_t message, size_t offset) {
    return _mm_loadu_si128((const __m128i *)(p->messages + message * p->stride + offset));
}

ALWAYS_INLINE vector load_message(const pass *p, size_t way, size_t offset, size_t readable) {
    size_t first = way * LANES;
    if (p->stride == sizeof(quern_tuple4)) {
        const vector spread = {0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0};
        __m512i packed = _mm512_maskz_loadu_epi32(0x0fff, p->messages + first * p->stride);
        return (vector)_mm512_maskz_permutexvar_epi32(0x7777, (__m512i)spread, packed);
    }
    /* The ports of an IPv6 tuple come as the end of a whole block, and are then moved down. */
    offset -= BLOCK_LEN - readable;
    __m512i blocks = _mm512_castsi128_si512(load_lane(p, first, offset));
    blocks = _mm512_inserti32x4(blocks, load_lane(p, first + 1, offset), 1);
    blocks = _mm512_inserti32x4(blocks, load_lane(p, first + 2, offset), 2);
    blocks = _mm512_inserti32x4(blocks, load_lane(p, first + 3, offset), 3);
    return (vector)(readable == BLOCK_LEN ? blocks : _mm512_bsrli_epi128(blocks, BLOCK_LEN - 4));
}

#include "net/vector/aes_chain.h"

/* Writes eight bytes a message: word 0 of its block in `low`, then word 1 of that in `high`. */
ALWAYS_INLINE void store_lanes(void *out, vector low, vector high) {
    const vector gather = {0, 17, 4, 21, 8, 25, 12, 29};
    __m512i packed = _mm512_permutex2var_epi32((__m512i)low, (__m512i)gather, (__m512i)high);
    _mm256_storeu_si256(out, _mm512_castsi512_si256(packed));
}

CHAIN_FUNCTION void chain_store_macs(uint64_t *out, const chain *c, const pass *p) {
    UNROLLED
    for (size_t way = 0; way < p->ways; way++) {
        store_lanes(out + way * LANES, c->v[way][0], c->v[way][0]);
    }
}

CHAIN_FUNCTION void chain_store_seqs(quern_tcp_seq *out, const chain *c, const pass *p,
                                     uint32_t base) {
    UNROLLED
    for (size_t way = 0; way < p->ways; way++) {
        vector f = c->v[way][FIXED_SIDE];
        vector g = p->sides == SIDES ? c->v[way][EPOCH_SIDE] : (vector){0};
        store_lanes(out + way * LANES, SEQUENCE(base, f, g, TCP_EPOCH_STEP), f);
    }
}

#include "net/kernel_template.h"
