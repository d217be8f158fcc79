/* Chaskey-12 (Mouha, 2015). The rows are the key, its two subkeys, and the key XOR the second. */
#include "net/chain.h"

#define KERNEL quern_net_chaskey
#define KERNEL_NAME "chaskey"
#define LANES 1
#define WAYS 1

enum { KEY_ROW, FULL_BLOCK_ROW, PADDED_BLOCK_ROW, SHORT_MESSAGE_ROW };
enum { ROUNDS = 12 };

/* The sides take turns, so that one fills the other's latency. A turn is longer where both do not
 * fit in registers. */
#if defined(__OPTIMIZE_SIZE__)
enum { ROUNDS_PER_TURN = ROUNDS };
#elif defined(__i386__)
enum { ROUNDS_PER_TURN = 3 };
#else
enum { ROUNDS_PER_TURN = 1 };
#endif

typedef struct {
    uint32_t v[SIDES][4];
} chain;

ALWAYS_INLINE void take_turn(uint32_t v[4]) {
    uint32_t v0 = v[0];
    uint32_t v1 = v[1];
    uint32_t v2 = v[2];
    uint32_t v3 = v[3];
    UNROLLED
    for (unsigned round = 0; round < ROUNDS_PER_TURN; round++) {
        v0 += v1;
        v2 += v3;
        v1 = rotl32(v1, 5) ^ v0;
        v3 = rotl32(v3, 8) ^ v2;
        v0 = rotl32(v0, 16) + v3;
        v2 += v1;
        v3 = rotl32(v3, 13) ^ v0;
        v1 = rotl32(v1, 7) ^ v2;
        v2 = rotl32(v2, 16);
    }
    v[0] = v0;
    v[1] = v1;
    v[2] = v2;
    v[3] = v3;
}

CHAIN_FUNCTION void permute(chain *c, const pass *p) {
    UNROLLED
    for (unsigned turn = 0; turn < ROUNDS / ROUNDS_PER_TURN; turn++) {
        UNROLLED
        for (size_t side = 0; side < p->sides; side++) {
            take_turn(c->v[side]);
        }
    }
}

CHAIN_FUNCTION void mix_word(chain *c, const pass *p, size_t index, uint32_t word) {
    UNROLLED
    for (size_t side = 0; side < p->sides; side++) {
        c->v[side][index] ^= word;
    }
}

CHAIN_FUNCTION void mix_row(chain *c, const pass *p, size_t row) {
    UNROLLED
    for (size_t i = 0; i < p->sides * ROW_WORDS; i++) {
        c->v[i / ROW_WORDS][i % ROW_WORDS] ^= load_key(row_at(p->schedule, row, 0) + i);
    }
}

CHAIN_FUNCTION void chain_start(chain *c, const pass *p, const uint32_t *rows) {
    UNROLLED
    for (size_t i = 0; i < p->sides * ROW_WORDS; i++) {
        c->v[i / ROW_WORDS][i % ROW_WORDS] = load_key(&rows[i]);
    }
}

CHAIN_FUNCTION void chain_save(uint32_t *rows, const chain *c) {
    for (size_t i = 0; i < ROW_WORDS; i++) {
        store_shared(&rows[i], c->v[0][i]);
    }
}

CHAIN_FUNCTION void chain_absorb(chain *c, const pass *p, size_t offset) {
    UNROLLED
    for (size_t i = 0; i < ROW_WORDS; i++) {
        mix_word(c, p, i, message_word(p, 0, offset, i, BLOCK_LEN));
    }
    permute(c, p);
}

CHAIN_FUNCTION void chain_finish(chain *c, const pass *p, size_t offset, size_t readable,
                                 size_t len) {
    size_t tail = len - offset;
    size_t subkey = tail == BLOCK_LEN ? FULL_BLOCK_ROW : PADDED_BLOCK_ROW;
    if (len < BLOCK_LEN) {
        chain_start(c, p, row_at(p->schedule, SHORT_MESSAGE_ROW, 0));
    } else {
        mix_row(c, p, subkey);
    }
    UNROLLED
    for (size_t i = 0; i < ROW_WORDS; i++) {
        uint32_t padding = (uint32_t)(i == tail / 4) << 8 * (tail % 4);
        mix_word(c, p, i, message_word(p, 0, offset, i, readable) | padding);
    }
    permute(c, p);
    mix_row(c, p, subkey);
}

CHAIN_FUNCTION uint64_t chain_result(const chain *c, size_t way, size_t side) {
    (void)way;
    return join_words(c->v[side][0], c->v[side][1]);
}

/* Each subkey is the row before it times two, in GF(2^128). */
static void expand(uint32_t *schedule, const uint32_t key[4]) {
    for (size_t i = 0; i < ROW_WORDS; i++) {
        store_shared(&schedule[i], key[i]);
    }
    for (size_t row = KEY_ROW; row < PADDED_BLOCK_ROW; row++) {
        const uint32_t *from = row_at(schedule, row, 0);
        uint32_t carry = 0x87 & -(from[3] >> 31);
        for (size_t i = 0; i < ROW_WORDS; i++) {
            store_shared(&schedule[(row + 1) * ROW_STRIDE + i], from[i] << 1 ^ carry);
            carry = from[i] >> 31;
        }
    }
    for (size_t i = 0; i < ROW_WORDS; i++) {
        store_shared(&schedule[SHORT_MESSAGE_ROW * ROW_STRIDE + i],
                     key[i] ^ row_at(schedule, PADDED_BLOCK_ROW, 0)[i]);
    }
}

#include "net/kernel_template.h"
