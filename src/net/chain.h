/* Every keyed function here chains 16-byte blocks through a state. A kernel's source includes this
 * file, defines the names below, and then includes kernel_template.h.
 *
 *   LANES, WAYS     messages in one state, and states to interleave in a burst
 *   chain           the states of WAYS ways and two sides
 *   chain_start     sets them from saved rows, or from the start of the key schedule
 *   chain_absorb    takes the block at `offset`, which is not the last
 *   chain_finish    takes the rest of `len` bytes, reading only `readable` bytes at `offset`
 *
 * A kernel with one lane also defines expand, chain_save and chain_result. One with more defines
 * chain_store_macs and chain_store_seqs instead, and serves only bursts of LANES or more. */
#ifndef QUERN_NET_CHAIN_H
#define QUERN_NET_CHAIN_H

#include "net/sequence.h"

/* Inlining makes a pass's shape constant. Firmware would rather have one copy of the code. */
#ifdef __OPTIMIZE_SIZE__
#define CHAIN_FUNCTION static
#else
#define CHAIN_FUNCTION ALWAYS_INLINE
#endif

/* One trip through the keyed function, for `ways` times LANES messages under `sides` keys each. */
typedef struct {
    const uint32_t *schedule;
    size_t sides, ways;
    const uint8_t *messages;
    size_t stride;
    bool native_words; /* the messages are arrays of uint32_t, not of bytes */
} pass;

ALWAYS_INLINE const uint32_t *row_at(const uint32_t *rows, size_t row, size_t side) {
    return rows + row * ROW_STRIDE + side * ROW_WORDS;
}

/* Word `index` of the block at `offset`, or 0 past its readable part. */
ALWAYS_INLINE uint32_t message_word(const pass *p, size_t message, size_t offset, size_t index,
                                    size_t readable) {
    if (4 * index >= readable) {
        return 0;
    }
    const void *at = p->messages + message * p->stride + offset + 4 * index;
    return p->native_words ? *(const uint32_t *)at : load_le32(at);
}

#endif
