/* Every algorithm. */
#include "hash/initial_values.h"
#include "hash/stream.h"

#define ANY SIZE_MAX
/* Skein encodes its output length in bits. */
#define SKEIN_MAX (SIZE_MAX / 8)

#define ROW(name, standing, flags, block, outputs, keys, salt, engine, iv)                         \
    { {name, QUERN_##standing, flags, block, outputs, keys, salt}, &quern_##engine##_engine, iv }
#define OUT(usual, least, most) usual, least, most
#define FIXED(len) len, len, len
#define KEY(least, most) least, most
#define NO_KEY 0, 0
#define HMAC QUERN_ALG_HMAC
#define XOF QUERN_ALG_XOF

static const quern_alg algorithms[] = {
    ROW("md5", BROKEN, HMAC, 64, FIXED(16), KEY(1, ANY), 0, md5, sha1_iv),
    ROW("sha1", BROKEN, HMAC, 64, FIXED(20), KEY(1, ANY), 0, sha1, sha1_iv),
    ROW("sha224", RECOMMENDED, HMAC, 64, FIXED(28), KEY(1, ANY), 0, sha256, sha224_iv),
    ROW("sha256", RECOMMENDED, HMAC, 64, FIXED(32), KEY(1, ANY), 0, sha256, sha256_iv),
    ROW("sha384", RECOMMENDED, HMAC, 128, FIXED(48), KEY(1, ANY), 0, sha512, sha384_iv),
    ROW("sha512", RECOMMENDED, HMAC, 128, FIXED(64), KEY(1, ANY), 0, sha512, sha512_iv),
    ROW("sha512-224", RECOMMENDED, HMAC, 128, FIXED(28), KEY(1, ANY), 0, sha512, sha512_224_iv),
    ROW("sha512-256", RECOMMENDED, HMAC, 128, FIXED(32), KEY(1, ANY), 0, sha512, sha512_256_iv),
    ROW("sha3-224", RECOMMENDED, HMAC, 144, FIXED(28), KEY(1, ANY), 0, keccak, NULL),
    ROW("sha3-256", RECOMMENDED, HMAC, 136, FIXED(32), KEY(1, ANY), 0, keccak, NULL),
    ROW("sha3-384", RECOMMENDED, HMAC, 104, FIXED(48), KEY(1, ANY), 0, keccak, NULL),
    ROW("sha3-512", RECOMMENDED, HMAC, 72, FIXED(64), KEY(1, ANY), 0, keccak, NULL),
    ROW("shake128", RECOMMENDED, XOF, 168, OUT(32, 1, ANY), NO_KEY, 0, keccak, NULL),
    ROW("shake256", RECOMMENDED, XOF, 136, OUT(64, 1, ANY), NO_KEY, 0, keccak, NULL),
    ROW("blake2b", RECOMMENDED, 0, 128, OUT(64, 1, 64), KEY(1, 64), 16, blake2b, NULL),
    ROW("blake2s", RECOMMENDED, 0, 64, OUT(32, 1, 32), KEY(1, 32), 8, blake2s, NULL),
    ROW("blake2bp", RECOMMENDED, 0, 128, OUT(64, 1, 64), KEY(1, 64), 0, blake2bp, NULL),
    ROW("blake2sp", RECOMMENDED, 0, 64, OUT(32, 1, 32), KEY(1, 32), 0, blake2sp, NULL),
    ROW("blake3", RECOMMENDED, XOF | QUERN_ALG_SUBTREES, 64, OUT(32, 1, ANY), KEY(32, 32), 0,
        blake3, NULL),
    ROW("skein256", RECOMMENDED, 0, 32, OUT(32, 1, SKEIN_MAX), KEY(1, ANY), 0, skein256,
        skein256_iv),
    ROW("skein512", RECOMMENDED, 0, 64, OUT(64, 1, SKEIN_MAX), KEY(1, ANY), 0, skein512,
        skein512_iv),
    ROW("skein1024", RECOMMENDED, 0, 128, OUT(128, 1, SKEIN_MAX), KEY(1, ANY), 0, skein1024,
        skein1024_iv),
    ROW("edonr224", LOW_MARGIN, 0, 64, FIXED(28), NO_KEY, 0, edonr256, edonr224_iv),
    ROW("edonr256", LOW_MARGIN, 0, 64, FIXED(32), NO_KEY, 0, edonr256, edonr256_iv),
    ROW("edonr384", LOW_MARGIN, 0, 128, FIXED(48), NO_KEY, 0, edonr512, edonr384_iv),
    ROW("edonr512", LOW_MARGIN, 0, 128, FIXED(64), NO_KEY, 0, edonr512, edonr512_iv),
    ROW("shabal192", LOW_MARGIN, 0, 64, FIXED(24), NO_KEY, 0, shabal, NULL),
    ROW("shabal224", LOW_MARGIN, 0, 64, FIXED(28), NO_KEY, 0, shabal, NULL),
    ROW("shabal256", LOW_MARGIN, 0, 64, FIXED(32), NO_KEY, 0, shabal, NULL),
    ROW("shabal384", LOW_MARGIN, 0, 64, FIXED(48), NO_KEY, 0, shabal, NULL),
    ROW("shabal512", LOW_MARGIN, 0, 64, FIXED(64), NO_KEY, 0, shabal, NULL),
    ROW("siphash", KEYED_ONLY, 0, 8, FIXED(8), KEY(16, 16), 0, siphash, NULL),
    ROW("siphash13", KEYED_ONLY, 0, 8, FIXED(8), KEY(16, 16), 0, siphash13, NULL),
    ROW("highway64", KEYED_ONLY, 0, 32, FIXED(8), KEY(32, 32), 0, highway, NULL),
    ROW("highway128", KEYED_ONLY, 0, 32, FIXED(16), KEY(32, 32), 0, highway, NULL),
    ROW("highway256", KEYED_ONLY, 0, 32, FIXED(32), KEY(32, 32), 0, highway, NULL),
};

const quern_alg *quern_alg_at(size_t index) {
    return index < COUNT_OF(algorithms) ? &algorithms[index] : NULL;
}

static bool same_name(const char *a, const char *b) {
    for (; *a && *a == *b; a++) {
        b++;
    }
    return *a == *b;
}

const quern_alg *quern_alg_find(const char *name) {
    for (size_t i = 0; name && i < COUNT_OF(algorithms); i++) {
        if (same_name(name, algorithms[i].info.name)) {
            return &algorithms[i];
        }
    }
    return NULL;
}

const quern_alg_info *quern_alg_describe(const quern_alg *alg) { return alg ? &alg->info : NULL; }
