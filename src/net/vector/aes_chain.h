/* AES-128 CBC-MAC, for any vector width. The rows are the round keys, and a state is kept XORed
 * with the first of them, so that the zero IV is row 0. The including file defines:
 *
 *   vector                    one or more blocks
 *   VECTORS(sides)            how many of them one way needs
 *   load_row, load_message    fill a vector with a row of keys, or with message blocks
 *   aes_first, aes_middle, aes_last    the cipher's steps */

enum { ROUNDS = 10 };

typedef struct {
    vector v[WAYS][SIDES];
} chain;

CHAIN_FUNCTION void chain_start(chain *c, const pass *p, const uint32_t *rows) {
    UNROLLED
    for (size_t i = 0; i < VECTORS(p->sides); i++) {
        vector state = load_row(p, row_at(rows, 0, i));
        UNROLLED
        for (size_t way = 0; way < p->ways; way++) {
            c->v[way][i] = state;
        }
    }
}

CHAIN_FUNCTION void encrypt(chain *c, const pass *p, size_t offset, size_t readable, bool last) {
    UNROLLED
    for (size_t way = 0; way < p->ways; way++) {
        vector message = load_message(p, way, offset, readable);
        UNROLLED
        for (size_t i = 0; i < VECTORS(p->sides); i++) {
            c->v[way][i] = aes_first(c->v[way][i], message);
        }
    }
    UNROLLED
    for (size_t round = 1; round <= ROUNDS; round++) {
        UNROLLED
        for (size_t i = 0; i < VECTORS(p->sides); i++) {
            vector key = load_row(p, row_at(p->schedule, round, i));
            if (round == ROUNDS && !last) {
                key ^= load_row(p, row_at(p->schedule, 0, i));
            }
            UNROLLED
            for (size_t way = 0; way < p->ways; way++) {
                vector state = c->v[way][i];
                c->v[way][i] = round < ROUNDS ? aes_middle(state, key) : aes_last(state, key);
            }
        }
    }
}

CHAIN_FUNCTION void chain_absorb(chain *c, const pass *p, size_t offset) {
    encrypt(c, p, offset, BLOCK_LEN, false);
}

/* Each key sees one length only, so the length need not be hashed. */
CHAIN_FUNCTION void chain_finish(chain *c, const pass *p, size_t offset, size_t readable,
                                 size_t len) {
    (void)len;
    encrypt(c, p, offset, readable, true);
}

#if LANES == 1

CHAIN_FUNCTION void chain_save(uint32_t *rows, const chain *c) {
    for (size_t i = 0; i < ROW_WORDS; i++) {
        store_shared(&rows[i], c->v[0][0][i]);
    }
}

/* With equal columns, ShiftRows does nothing and the last round is the S-box alone. */
static uint32_t substitute(uint32_t word) {
    vector zero = {0};
    return aes_last(aes_first(zero + word, zero), zero)[0];
}

static void expand(uint32_t *schedule, const uint32_t key[4]) {
    for (size_t i = 0; i < ROW_WORDS; i++) {
        store_shared(&schedule[i], key[i]);
    }
    uint32_t round_constant = 1;
    for (size_t round = 1; round <= ROUNDS; round++) {
        const uint32_t *previous = row_at(schedule, round - 1, 0);
        uint32_t word = rotl32(substitute(previous[3]), 24) ^ round_constant;
        for (size_t i = 0; i < ROW_WORDS; i++) {
            word ^= previous[i];
            store_shared(&schedule[round * ROW_STRIDE + i], word);
        }
        round_constant = round_constant << 1 ^ (round_constant >> 7) * 0x11b;
    }
}

#endif
