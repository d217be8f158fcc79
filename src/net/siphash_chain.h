/* SipHash with COMPRESSION_ROUNDS and FINAL_ROUNDS. The two rows are the keyed first state. */
#include "kernel/siphash_round.h"
#include "net/chain.h"

#define LANES 1
#define WAYS 1

typedef struct {
    uint64_t v[SIDES][4];
} chain;

/* Where word i of a state starts among its rows. */
ALWAYS_INLINE size_t word_offset(size_t i) { return i / 2 * ROW_STRIDE + i % 2 * 2; }

CHAIN_FUNCTION void permute(chain *c, const pass *p, unsigned rounds) {
    UNROLLED
    for (unsigned round = 0; round < rounds; round++) {
        UNROLLED
        for (size_t side = 0; side < p->sides; side++) {
            uint64_t *v = c->v[side];
            SIPHASH_ROUND(v[0], v[1], v[2], v[3], rotl64);
        }
    }
}

CHAIN_FUNCTION void mix_word(chain *c, const pass *p, size_t index, uint64_t word) {
    UNROLLED
    for (size_t side = 0; side < p->sides; side++) {
        c->v[side][index] ^= word;
    }
}

CHAIN_FUNCTION void compress(chain *c, const pass *p, uint64_t word) {
    mix_word(c, p, 3, word);
    permute(c, p, COMPRESSION_ROUNDS);
    mix_word(c, p, 0, word);
}

CHAIN_FUNCTION uint64_t half_block(const pass *p, size_t offset, size_t half, size_t readable) {
    return join_words(message_word(p, 0, offset, 2 * half, readable),
                      message_word(p, 0, offset, 2 * half + 1, readable));
}

CHAIN_FUNCTION void chain_start(chain *c, const pass *p, const uint32_t *rows) {
    UNROLLED
    for (size_t i = 0; i < 4 * p->sides; i++) {
        const uint32_t *word = row_at(rows, 0, i / 4) + word_offset(i % 4);
        c->v[i / 4][i % 4] = join_words(load_key(word), load_key(word + 1));
    }
}

CHAIN_FUNCTION void chain_save(uint32_t *rows, const chain *c) {
    for (size_t i = 0; i < 4; i++) {
        store_shared(rows + word_offset(i), (uint32_t)c->v[0][i]);
        store_shared(rows + word_offset(i) + 1, (uint32_t)(c->v[0][i] >> 32));
    }
}

CHAIN_FUNCTION void chain_absorb(chain *c, const pass *p, size_t offset) {
    compress(c, p, half_block(p, offset, 0, BLOCK_LEN));
    compress(c, p, half_block(p, offset, 1, BLOCK_LEN));
}

CHAIN_FUNCTION void chain_finish(chain *c, const pass *p, size_t offset, size_t readable,
                                 size_t len) {
    size_t half = 0;
    for (; half < (len - offset) / 8; half++) {
        compress(c, p, half_block(p, offset, half, readable));
    }
    compress(c, p, half_block(p, offset, half, readable) | (uint64_t)len << 56);
    mix_word(c, p, 2, 0xff);
    permute(c, p, FINAL_ROUNDS);
}

CHAIN_FUNCTION uint64_t chain_result(const chain *c, size_t way, size_t side) {
    (void)way;
    const uint64_t *v = c->v[side];
    return v[0] ^ v[1] ^ v[2] ^ v[3];
}

static void expand(uint32_t *schedule, const uint32_t key[4]) {
    static const uint64_t constants[4] = {SIPHASH_V0, SIPHASH_V1, SIPHASH_V2, SIPHASH_V3};
    for (size_t i = 0; i < 8; i++) {
        uint64_t constant = constants[i / 2];
        store_shared(schedule + word_offset(i / 2) + i % 2,
                     key[i % 4] ^ (uint32_t)(i % 2 ? constant >> 32 : constant));
    }
}
