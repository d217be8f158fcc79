#include "peer.h"

#include <sodium.h>

#define STREAM(name, prefix, init, ...)                                                            \
    static void name(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {                  \
        prefix##_state state;                                                                      \
        init;                                                                                      \
        EACH_PIECE(prefix##_update(&state, in, n))                                                 \
        prefix##_final(&state, __VA_ARGS__);                                                       \
    }

STREAM(sha256, crypto_hash_sha256, crypto_hash_sha256_init(&state), out)
STREAM(sha512, crypto_hash_sha512, crypto_hash_sha512_init(&state), out)
STREAM(blake2b, crypto_generichash,
       crypto_generichash_init(&state, task.key, task.key_len, task.out_len), out, task.out_len)

static void siphash(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {
    (void)piece;
    crypto_shorthash_siphash24(out, in, len, task.key);
}

static void offer_sodium(void) {
    /* Until sodium_init is called, the library runs its portable code. */
    if (may_use(QUERN_CPU_AVX2) && sodium_init() < 0) {
        return;
    }
    if (task_is("blake2b")) {
        enter((struct contender){"libsodium", "", .one = blake2b});
    } else if (task_is("siphash")) {
        enter((struct contender){"libsodium", "", .one = siphash, .whole_only = true});
    } else if (!task.key_len && (task_is("sha256") || task_is("sha512"))) {
        enter((struct contender){"libsodium", "", .one = task_is("sha256") ? sha256 : sha512});
    }
}
PEER(offer_sodium)
