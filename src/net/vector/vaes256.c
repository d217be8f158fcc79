/* VAES on 256 bits: one message under both keys in a register, so two secrets cost what one does.
 */
#include <immintrin.h>

#include "net/vector/block.h"

#define KERNEL quern_net_vaes256
#define KERNEL_NAME "vaes256"
#define LANES 1
#define WAYS 4
#define VECTORS(sides) 1

typedef uint32_t vector __attribute__((vector_size(32)));

ALWAYS_INLINE vector aes_first(vector x, vector message) { return x ^ message; }
ALWAYS_INLINE vector aes_middle(vector x, vector key) {
    return (vector)_mm256_aesenc_epi128((__m256i)x, (__m256i)key);
}
ALWAYS_INLINE vector aes_last(vector x, vector key) {
    return (vector)_mm256_aesenclast_epi128((__m256i)x, (__m256i)key);
}

ALWAYS_INLINE vector on_both_sides(block value) {
    return (vector)_mm256_broadcastsi128_si256((__m128i)value);
}

ALWAYS_INLINE vector load_row(const pass *p, const uint32_t *row) {
    if (p->sides == 1) {
        return on_both_sides(load_key_block(row));
    }
    __m256i both;
    load_key_bytes(&both, row, sizeof both);
    return (vector)both;
}

ALWAYS_INLINE vector load_message(const pass *p, size_t way, size_t offset, size_t readable) {
    return on_both_sides(load_block(p, way, offset, readable));
}

#include "net/vector/aes_chain.h"

CHAIN_FUNCTION uint64_t chain_result(const chain *c, size_t way, size_t side) {
    __m256i both = (__m256i)c->v[way][0];
    __m128i half = side ? _mm256_extracti128_si256(both, 1) : _mm256_castsi256_si128(both);
    return ((block_halves)half)[0];
}

#include "net/kernel_template.h"
