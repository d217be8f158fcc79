/* Seeded random messages, keys and output lengths, against other people's implementations. */
#include <blake2.h>
#include <botan/ffi.h>
#include <endian.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

#include "lib/cases.h"

/* libhighwayhash's C header does not compile as C, and libLLVM's BLAKE3 has none installed. */
uint64_t SipHashC(const uint64_t *key, const void *in, uint64_t len);
uint64_t SipHash13C(const uint64_t *key, const void *in, uint64_t len);
uint64_t HighwayHash64(const uint64_t *key, const void *in, uint64_t len);
void llvm_blake3_hasher_init(void *hasher);
void llvm_blake3_hasher_init_keyed(void *hasher, const void *key);
void llvm_blake3_hasher_init_derive_key(void *hasher, const char *purpose);
void llvm_blake3_hasher_update(void *hasher, const void *in, size_t len);
void llvm_blake3_hasher_finalize(const void *hasher, void *out, size_t len);

typedef void oracle(const char *name, const hash_case *item, uint8_t *out);

static void ask_openssl(const char *name, const hash_case *item, uint8_t *out) {
    const quern_params *params = &item->params;
    if (params->key_len) {
        REQUIRE(EVP_Q_mac(NULL, "HMAC", NULL, name, NULL, params->key, params->key_len,
                          item->message, item->len, out, params->out_len, NULL));
        return;
    }
    EVP_MD_CTX *ctx = EVP_MD_CTX_new();
    const EVP_MD *md = EVP_get_digestbyname(name);
    REQUIRE(ctx && md && EVP_DigestInit(ctx, md));
    REQUIRE(EVP_DigestUpdate(ctx, item->message, item->len));
    REQUIRE(EVP_MD_get_flags(md) & EVP_MD_FLAG_XOF ? EVP_DigestFinalXOF(ctx, out, params->out_len)
                                                   : EVP_DigestFinal(ctx, out, NULL));
    EVP_MD_CTX_free(ctx);
}

#define DEFINE_LIBB2_ORACLE(blake2, block_len)                                                     \
    static void ask_libb2_##blake2(const char *name, const hash_case *item, uint8_t *out) {        \
        (void)name;                                                                                \
        const quern_params *params = &item->params;                                                \
        blake2##_param block = {.digest_length = (uint8_t)params->out_len,                         \
                                .key_length = (uint8_t)params->key_len,                            \
                                .fanout = 1,                                                       \
                                .depth = 1};                                                       \
        memcpy(block.salt, params->salt, params->salt_len);                                        \
        memcpy(block.personal, params->personal, params->personal_len);                            \
        uint8_t key[block_len] = {0};                                                              \
        memcpy(key, params->key, params->key_len);                                                 \
        _Alignas(64) blake2##_state state;                                                         \
        blake2##_init_param(&state, &block);                                                       \
        blake2##_update(&state, key, params->key_len ? sizeof key : 0);                            \
        blake2##_update(&state, item->message, item->len);                                         \
        REQUIRE(blake2##_final(&state, out, params->out_len) == 0);                                \
    }
DEFINE_LIBB2_ORACLE(blake2b, 128)
DEFINE_LIBB2_ORACLE(blake2s, 64)

static void ask_libb2_parallel(const char *name, const hash_case *item, uint8_t *out) {
    const quern_params *params = &item->params;
    REQUIRE((strcmp(name, "blake2bp") == 0 ? blake2bp : blake2sp)(
                out, item->message, params->key, params->out_len, item->len, params->key_len) == 0);
}

static void ask_llvm(const char *name, const hash_case *item, uint8_t *out) {
    (void)name;
    uint64_t hasher[512];
    if (item->purpose) {
        llvm_blake3_hasher_init_derive_key(hasher, item->purpose);
    } else if (item->params.key_len) {
        llvm_blake3_hasher_init_keyed(hasher, item->params.key);
    } else {
        llvm_blake3_hasher_init(hasher);
    }
    llvm_blake3_hasher_update(hasher, item->message, item->len);
    llvm_blake3_hasher_finalize(hasher, out, item->params.out_len);
}

static void ask_botan(const char *name, const hash_case *item, uint8_t *out) {
    (void)name;
    char spec[32];
    snprintf(spec, sizeof spec, "Skein-512(%zu)", 8 * item->params.out_len);
    botan_hash_t hash;
    REQUIRE(botan_hash_init(&hash, spec, 0) == 0);
    REQUIRE(botan_hash_update(hash, item->message, item->len) == 0);
    REQUIRE(botan_hash_final(hash, out) == 0);
    botan_hash_destroy(hash);
}

static void ask_highwayhash(const char *name, const hash_case *item, uint8_t *out) {
    _Alignas(32) uint64_t key[4] = {0};
    memcpy(key, item->params.key, item->params.key_len);
    for (size_t i = 0; i < LENGTH_OF(key); i++) {
        key[i] = le64toh(key[i]);
    }
    uint64_t word = strcmp(name, "siphash") == 0     ? SipHashC(key, item->message, item->len)
                    : strcmp(name, "siphash13") == 0 ? SipHash13C(key, item->message, item->len)
                                                     : HighwayHash64(key, item->message, item->len);
    word = htole64(word);
    memcpy(out, &word, sizeof word);
}

typedef struct {
    const char *name;
    oracle *ask;
    size_t max_out_len, max_key_len;
} source;

static const source sources[] = {
    {"blake2b", ask_libb2_blake2b, 64, 64},   {"blake2s", ask_libb2_blake2s, 32, 32},
    {"blake2bp", ask_libb2_parallel, 64, 64}, {"blake2sp", ask_libb2_parallel, 32, 32},
    {"blake3", ask_llvm, 5000, 32},           {"skein512", ask_botan, 64, 0},
    {"siphash", ask_highwayhash, 8, 16},      {"siphash13", ask_highwayhash, 8, 16},
    {"highway64", ask_highwayhash, 8, 32},
};

static const source *source_for(const char *name) {
    static const source openssl = {NULL, ask_openssl, 1000, 400};
    for (size_t i = 0; i < LENGTH_OF(sources); i++) {
        if (strcmp(sources[i].name, name) == 0) {
            return &sources[i];
        }
    }
    return EVP_get_digestbyname(name) ? &openssl : NULL;
}

static size_t between(size_t low, size_t high) { return low + seeded_below(&rng, high - low + 1); }

static hash_case random_start(const quern_alg_info *info, const source *from, const uint8_t *pool) {
    quern_params params = {.key = pool + 1, .salt = pool + 500, .personal = pool + 600};
    size_t max_key_len = smaller(info->max_key_len, from->max_key_len);
    if (max_key_len && (info->standing == QUERN_KEYED_ONLY || between(0, 1))) {
        params.key_len = between(info->min_key_len, max_key_len);
    }
    params.out_len =
        between(0, 1) ? info->out_len
                      : between(info->min_out_len, smaller(info->max_out_len, from->max_out_len));
    if (from->ask != ask_libb2_parallel && between(0, 1)) {
        params.salt_len = between(0, info->max_salt_len);
        params.personal_len = between(0, info->max_salt_len);
    }
    return (hash_case){.params = params};
}

static void test_against_oracle(const quern_alg *alg) {
    enum { POOL = 1 << 17, PURPOSE = 3000 };
    const quern_alg_info *info = quern_alg_describe(alg);
    const source *from = source_for(info->name);
    if (!from) {
        printf("%-11sno system library has it\n", info->name);
        return;
    }
    case_list cases = {.alg = alg};
    uint8_t *pool = cases_own(&cases, malloc(POOL));
    seeded_fill(&rng, pool, POOL);
    char *purposes = memset(cases_own(&cases, calloc(PURPOSE + 1, 1)), 'p', PURPOSE);
    for (int group = 0; group < (full_run ? 40 : 20); group++) {
        hash_case item = random_start(info, from, pool);
        if (from->ask == ask_llvm && !item.params.key_len && between(0, 1)) {
            item.purpose = purposes + between(0, PURPOSE);
        }
        for (size_t n = between(1, group % 8 ? 4 : 70); n; n--) {
            item.len = between(0, (size_t)1 << between(4, full_run ? 15 : 13));
            item.message = pool + between(0, POOL - item.len);
            uint8_t *want = cases_own(&cases, malloc(item.params.out_len));
            from->ask(info->name, &item, want);
            item.want = want;
            cases_add(&cases, item);
        }
    }
    check_everywhere(&cases, ALL_PATHS);
    cases_free(&cases);
}

int main(int argc, char **argv) {
    return run_suites(argc, argv, &(suite){"oracles", .per_algorithm = test_against_oracle}, 1);
}
