/* AES-NI and the ARMv8 AES instructions: a block to a register. */
#include "net/vector/block.h"

#define KERNEL quern_net_aes128
#define LANES 1
#define WAYS 4
#define VECTORS(sides) (sides)

typedef block vector;

#ifdef __aarch64__

#include <arm_neon.h>
#define KERNEL_NAME "armv8-aes"

/* ARM's instruction adds its key before the S-box, and x86's after MixColumns. */
ALWAYS_INLINE vector aes_first(vector x, vector message) {
    return (vector)vaeseq_u8((uint8x16_t)x, (uint8x16_t)message);
}
ALWAYS_INLINE vector aes_middle(vector x, vector key) {
    return aes_first((vector)vaesmcq_u8((uint8x16_t)x), key);
}
ALWAYS_INLINE vector aes_last(vector x, vector key) { return x ^ key; }

#else

#include <immintrin.h>
#define KERNEL_NAME "aes-ni"

ALWAYS_INLINE vector aes_first(vector x, vector message) { return x ^ message; }
ALWAYS_INLINE vector aes_middle(vector x, vector key) {
    return (vector)_mm_aesenc_si128((__m128i)x, (__m128i)key);
}
ALWAYS_INLINE vector aes_last(vector x, vector key) {
    return (vector)_mm_aesenclast_si128((__m128i)x, (__m128i)key);
}

#endif

ALWAYS_INLINE vector load_row(const pass *p, const uint32_t *row) {
    (void)p;
    return load_key_block(row);
}

#define load_message load_block

#include "net/vector/aes_chain.h"

CHAIN_FUNCTION uint64_t chain_result(const chain *c, size_t way, size_t side) {
    return ((block_halves)c->v[way][side])[0];
}

#include "net/kernel_template.h"
