#include "peer.h"

#include <rhash.h>

static const struct {
    const char *alg;
    unsigned id;
} ids[] = {{"md5", RHASH_MD5},           {"sha1", RHASH_SHA1},         {"sha224", RHASH_SHA224},
           {"sha256", RHASH_SHA256},     {"sha384", RHASH_SHA384},     {"sha512", RHASH_SHA512},
           {"sha3-224", RHASH_SHA3_224}, {"sha3-256", RHASH_SHA3_256}, {"sha3-384", RHASH_SHA3_384},
           {"sha3-512", RHASH_SHA3_512}, {"blake2b", RHASH_BLAKE2B},   {"blake2s", RHASH_BLAKE2S},
           {"edonr256", RHASH_EDONR256}, {"edonr512", RHASH_EDONR512}};

static rhash context;

static void stream(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {
    rhash_reset(context);
    EACH_PIECE(rhash_update(context, in, n))
    rhash_final(context, out);
}

static void offer_rhash(void) {
    for (size_t i = 0; i < COUNT(ids); i++) {
        if (!task_is(ids[i].alg) || task.key_len) {
            continue;
        }
        if (context) {
            rhash_free(context);
        } else {
            rhash_library_init();
        }
        context = rhash_init(ids[i].id);
        /* Its Edon-R predates the tweak that illumos uses. */
        enter((struct contender){"librhash", "", .one = stream,
                                 .other_digest = ids[i].id & (RHASH_EDONR256 | RHASH_EDONR512)});
    }
}
PEER(offer_rhash)
