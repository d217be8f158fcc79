/* SipHash in integer registers, for one message or for two of one length. */
#ifndef QUERN_HASH_SIPHASH_WORDS_H
#define QUERN_HASH_SIPHASH_WORDS_H

#include <stdbool.h>

#include "base/odd_bytes.h"
#include "kernel/siphash_round.h"

typedef struct {
    unsigned a_word, closing;
} rounds;

typedef struct {
    uint64_t v0, v1, v2, v3;
} sip_state;

/* Where a word takes two registers, one message keeps the core busy. */
enum { HAS_IDLE_UNITS = sizeof(void *) == 8, MOST_WAYS = 2 };

#define FOR_MESSAGES(w) UNROLLED for (size_t w = 0; w < ways; w++) // NOLINT(*macro-parentheses)

ALWAYS_INLINE sip_state state_of(const uint64_t *words) {
    return (sip_state){words[0], words[1], words[2], words[3]};
}

ALWAYS_INLINE void run_rounds(sip_state *s, unsigned count) {
    UNROLLED for (unsigned i = 0; i < count; i++) {
        SIPHASH_ROUND(s->v0, s->v1, s->v2, s->v3, rotl64);
    }
}

/* Finishes `word`, which v3 has taken in already, and takes `next` into v3. A round leaves v3 as
 * the XOR of three parts. For two more operations, `next` joins the earliest and adds no wait. */
ALWAYS_INLINE void absorb(sip_state *s, uint64_t word, unsigned count, uint64_t next, bool hurry) {
    run_rounds(s, count - 1);
    const sip_state old = *s;
    run_rounds(s, 1);
    if (hurry) {
        uint64_t earliest = computed(rotl64(old.v3, 16 + 21) ^ next);
        s->v3 = computed(earliest ^ rotl64(old.v2 + old.v3, 21)) ^ s->v0;
    } else {
        s->v3 ^= next;
    }
    s->v0 ^= word;
}

/* The whole words of each message. Its v3 then takes in its word of `after`. */
ALWAYS_INLINE void absorb_words(rounds r, size_t ways, sip_state *s, const uint8_t *const *in,
                                size_t len, const uint64_t *after) {
    const bool hurry = HAS_IDLE_UNITS && ways == 1;
    uint64_t word[MOST_WAYS];
    FOR_MESSAGES (w) {
        word[w] = len >= 8 ? load_le64(in[w]) : after[w];
        s[w].v3 ^= word[w];
    }
    if (len < 8) {
        return;
    }
    for (size_t at = 8; at <= len - 8; at += 8) {
        FOR_MESSAGES (w) {
            uint64_t next = load_le64(in[w] + at);
            absorb(&s[w], word[w], r.a_word, next, hurry);
            word[w] = next;
        }
    }
    FOR_MESSAGES (w) {
        absorb(&s[w], word[w], r.a_word, after[w], hurry);
    }
}

/* `total` counts what `from` has taken in, too. */
ALWAYS_INLINE void complete(rounds r, size_t ways, uint64_t *results, sip_state from,
                            uint64_t total, const uint8_t *const *in, size_t len) {
    sip_state s[MOST_WAYS];
    uint64_t last[MOST_WAYS];
    FOR_MESSAGES (w) {
        s[w] = from;
        last[w] = odd_bytes(in[w], len) | total << 56;
    }
    absorb_words(r, ways, s, in, len, last);
    FOR_MESSAGES (w) {
        absorb(&s[w], last[w], r.a_word, 0, false);
        s[w].v2 ^= 0xff;
    }
    UNROLLED for (unsigned i = 0; i < r.closing; i++) {
        FOR_MESSAGES (w) {
            run_rounds(&s[w], 1);
        }
    }
    FOR_MESSAGES (w) {
        results[w] = s[w].v0 ^ s[w].v1 ^ s[w].v2 ^ s[w].v3;
    }
}

#endif
