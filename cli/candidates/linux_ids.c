#include "candidates/linux_ids.h"

#include <string.h>

#include "candidates/candidates.h"

static uint32_t port(const uint8_t bytes[2]) { return bytes[0] | (uint32_t)bytes[1] << 8; }
static uint32_t word(const uint8_t bytes[4]) { return port(bytes) | port(bytes + 2) << 16; }

#define PORTS(tuple) (port((tuple)->lport) << 16 | port((tuple)->rport))
#define WORDS(address) word(address), word((address) + 4), word((address) + 8), word((address) + 12)

static uint32_t md4_of(const uint32_t *key, uint32_t a, uint32_t b, uint32_t c) {
    return half_md4((uint32_t[]){a, b, c, key[11]}, key);
}

static uint32_t md4_of6(const uint32_t *key, const quern_tuple6 *tuple, uint32_t ports) {
    uint32_t block[12] = {WORDS(tuple->laddr), ports};
    memcpy(block + 5, key, 7 * sizeof *key);
    return twothirds_md4((uint32_t[]){WORDS(tuple->raddr)}, block);
}

static uint32_t md4_isn(const struct linux_secret *secret, uint32_t hash, uint64_t clock) {
    return (hash & 0xffffff) + (secret->rekeys << 24) + (uint32_t)clock;
}

/* Linux took word 0, which is final three steps before word 1. */
static uint32_t md5_word0(uint32_t state[4], const uint32_t *block) {
    md5_transform(state, block);
    return state[0];
}

static uint32_t md5_of(const uint32_t *key, uint32_t a, uint32_t b, uint32_t c) {
    return md5_word0((uint32_t[]){a, b, c, key[15]}, key);
}

static uint32_t md5_of6(const uint32_t *key, const quern_tuple6 *tuple, uint32_t ports) {
    uint32_t block[16] = {WORDS(tuple->raddr), ports};
    for (size_t i = 0; i < 16; i++) {
        block[i] += key[i];
    }
    return md5_word0((uint32_t[]){WORDS(tuple->laddr)}, block);
}

#define FORMULA(name, family, value)                                                               \
    uint32_t name##family(const struct linux_secret *secret, const quern_tuple##family *t,         \
                          uint64_t now_ns) {                                                       \
        const uint32_t *key = secret->word;                                                        \
        (void)now_ns;                                                                              \
        return value;                                                                              \
    }

FORMULA(md4_isn, 4,
        md4_isn(secret, md4_of(key, word(t->laddr), word(t->raddr), PORTS(t)), now_ns / 64))
/* The undivided nanoseconds are as in Linux. */
FORMULA(md4_isn, 6, md4_isn(secret, md4_of6(key, t, PORTS(t)), now_ns))
FORMULA(md4_port, 4, md4_of(key, word(t->laddr), word(t->raddr), port(t->rport) ^ key[10]))
FORMULA(md4_port, 6, md4_of6(key, t, port(t->rport)))
FORMULA(md4_id, 4, md4_of(key, word(t->raddr), key[9], key[10]))

FORMULA(md5_isn, 4, md5_of(key, word(t->laddr), word(t->raddr), PORTS(t)) + (uint32_t)(now_ns / 64))
FORMULA(md5_isn, 6, md5_of6(key, t, PORTS(t)) + (uint32_t)(now_ns / 64))
FORMULA(md5_port, 4, md5_of(key, word(t->laddr), word(t->raddr), port(t->rport) ^ key[14]))
FORMULA(md5_port, 6, md5_of6(key, t, port(t->rport)))
FORMULA(md5_id, 4, md5_of(key, word(t->raddr), key[13], key[14]))
FORMULA(md5_id, 6, md5_word0((uint32_t[]){WORDS(t->raddr)}, key))

uint32_t sha1_isn4(const struct linux_secret *secret, const quern_tuple4 *t, uint64_t now_ns) {
    const uint32_t *key = secret->word;
    uint32_t block[16];
    for (size_t i = 0; i < 16; i++) {
        block[i] = __builtin_bswap32(key[i]);
    }
    uint32_t state[5] = {word(t->laddr), word(t->raddr), PORTS(t), key[14], key[15]};
    return sha1_transform(state, block) + (uint32_t)(now_ns / 64);
}
