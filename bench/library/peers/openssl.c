/* OpenSSL through EVP with the algorithm fetched once, and through the low-level calls, which
 * are deprecated but cheaper. cpu.c holds it to the allowed instructions. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include "peer.h"

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/md5.h>
#include <openssl/sha.h>

#define LOW_LEVEL(name, context, block_len)                                                        \
    static context name##_inner, name##_outer;                                                     \
    static void name##_plain(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {          \
        context ctx;                                                                               \
        name##_Init(&ctx);                                                                         \
        EACH_PIECE(name##_Update(&ctx, in, n))                                                     \
        name##_Final(out, &ctx);                                                                   \
    }                                                                                              \
    static void name##_set_key(void) {                                                             \
        uint8_t block[HMAC_MAX_BLOCK];                                                             \
        hmac_block(block, HMAC_INNER);                                                             \
        name##_Init(&name##_inner);                                                                \
        name##_Update(&name##_inner, block, block_len);                                            \
        hmac_block(block, HMAC_OUTER);                                                             \
        name##_Init(&name##_outer);                                                                \
        name##_Update(&name##_outer, block, block_len);                                            \
    }                                                                                              \
    static void name##_hmac(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {           \
        context ctx = name##_inner;                                                                \
        EACH_PIECE(name##_Update(&ctx, in, n))                                                     \
        name##_Final(out, &ctx);                                                                   \
        ctx = name##_outer;                                                                        \
        name##_Update(&ctx, out, task.out_len);                                                    \
        name##_Final(out, &ctx);                                                                   \
    }

LOW_LEVEL(MD5, MD5_CTX, 64)
LOW_LEVEL(SHA1, SHA_CTX, 64)
LOW_LEVEL(SHA224, SHA256_CTX, 64)
LOW_LEVEL(SHA256, SHA256_CTX, 64)
LOW_LEVEL(SHA384, SHA512_CTX, 128)
LOW_LEVEL(SHA512, SHA512_CTX, 128)

static void offer_low_level(void) {
#define ROW(alg, name)                                                                             \
    { alg, name##_plain, name##_hmac, name##_set_key }
    static const struct {
        const char *alg;
        hash_one *plain, *hmac;
        void (*set_key)(void);
    } rows[] = {ROW("md5", MD5),       ROW("sha1", SHA1),     ROW("sha224", SHA224),
                ROW("sha256", SHA256), ROW("sha384", SHA384), ROW("sha512", SHA512)};
    for (size_t i = 0; i < COUNT(rows); i++) {
        if (task_is(rows[i].alg)) {
            enter((struct contender){"OpenSSL", "low-level",
                                     .one = task.key_len ? rows[i].hmac : rows[i].plain,
                                     .set_key = rows[i].set_key});
        }
    }
}
PEER(offer_low_level)

static EVP_MD *digest;
static EVP_MD_CTX *digest_ctx;
static EVP_MAC_CTX *mac_ctx;
static bool is_xof;

static void evp_digest(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {
    EVP_DigestInit_ex2(digest_ctx, digest, NULL);
    EACH_PIECE(EVP_DigestUpdate(digest_ctx, in, n))
    if (is_xof) {
        EVP_DigestFinalXOF(digest_ctx, out, task.out_len);
    } else {
        EVP_DigestFinal_ex(digest_ctx, out, NULL);
    }
}

static void evp_set_key(void) { EVP_MAC_init(mac_ctx, task.key, task.key_len, NULL); }

static void evp_mac(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {
    size_t written;
    EVP_MAC_init(mac_ctx, NULL, 0, NULL);
    EACH_PIECE(EVP_MAC_update(mac_ctx, in, n))
    EVP_MAC_final(mac_ctx, out, &written, task.out_len);
}

static void offer_mac(const char *name, const OSSL_PARAM *params) {
    EVP_MAC *mac = EVP_MAC_fetch(NULL, name, NULL);
    EVP_MAC_CTX_free(mac_ctx);
    mac_ctx = EVP_MAC_CTX_new(mac);
    EVP_MAC_free(mac);
    EVP_MAC_CTX_set_params(mac_ctx, params);
    enter((struct contender){"OpenSSL", "EVP", .one = evp_mac, .set_key = evp_set_key});
}

static void offer_siphash(unsigned block_rounds, unsigned final_rounds) {
    offer_mac("SIPHASH", (OSSL_PARAM[]){OSSL_PARAM_size_t(OSSL_MAC_PARAM_SIZE, &task.out_len),
                                        OSSL_PARAM_uint(OSSL_MAC_PARAM_C_ROUNDS, &block_rounds),
                                        OSSL_PARAM_uint(OSSL_MAC_PARAM_D_ROUNDS, &final_rounds),
                                        OSSL_PARAM_END});
}

static void offer_evp(void) {
    const char *name = task_is("blake2b") ? "blake2b512" : task.alg;
    EVP_MD_free(digest);
    digest = EVP_MD_fetch(NULL, task_is("blake2s") ? "blake2s256" : name, NULL);
    if (task_is("siphash")) {
        offer_siphash(2, 4);
    } else if (task_is("siphash13")) {
        offer_siphash(1, 3);
    } else if (digest && task.key_len == 0) {
        EVP_MD_CTX_free(digest_ctx);
        digest_ctx = EVP_MD_CTX_new();
        is_xof = EVP_MD_get_flags(digest) & EVP_MD_FLAG_XOF;
        enter((struct contender){"OpenSSL", "EVP", .one = evp_digest});
    } else if (task_is("blake2b") || task_is("blake2s")) {
        offer_mac(task_is("blake2b") ? "BLAKE2BMAC" : "BLAKE2SMAC", (OSSL_PARAM[]){OSSL_PARAM_END});
    } else if (digest) {
        offer_mac("HMAC", (OSSL_PARAM[]){OSSL_PARAM_utf8_string(OSSL_MAC_PARAM_DIGEST, (char *)name,
                                                                strlen(name)),
                                         OSSL_PARAM_END});
    }
}
PEER(offer_evp)
