/* The provider through OpenSSL's C interface: copies, reuse, parameters, refusals and wiping. */
#include "support/check.h"
#include "support/hex.h"

#include <malloc.h>
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <quern/quern.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_LEN = 5000, SPLIT = 1031, ROOM = 300 };

static uint8_t message[MESSAGE_LEN];
static const uint8_t secret[32] = "no freed block may still hold it";
static size_t blocks_freed_with_secret;

static void *allocate(size_t len, const char *file, int line) {
    (void)file, (void)line;
    return calloc(1, len);
}

static void *reallocate(void *block, size_t len, const char *file, int line) {
    (void)file, (void)line;
    return realloc(block, len);
}

static void inspect_and_free(void *block, const char *file, int line) {
    (void)file, (void)line;
    if (block != NULL && memmem(block, malloc_usable_size(block), secret, 16) != NULL) {
        blocks_freed_with_secret++;
        quern_wipe(block, malloc_usable_size(block));
    }
    free(block);
}

static bool is_right(const uint8_t *got, const char *name, quern_params params, size_t len) {
    quern_ctx ctx;
    uint8_t want[ROOM];
    REQUIRE(quern_init(&ctx, quern_alg_find(name), &params) == 0);
    quern_update(&ctx, message, len);
    return memcmp(got, want, quern_final(&ctx, want)) == 0;
}

static void check_digest(const char *offered, const char *name) {
    check_case("digest %s", offered);
    EVP_MD *md = EVP_MD_fetch(NULL, offered, "provider=quern");
    EVP_MD_CTX *ctx = EVP_MD_CTX_new();
    EVP_MD_CTX *copy = EVP_MD_CTX_new();
    REQUIRE(md != NULL && ctx != NULL && copy != NULL);
    quern_params params = {.out_len = (size_t)EVP_MD_get_size(md)};
    REQUIRE(params.out_len <= EVP_MAX_MD_SIZE);
    uint8_t out[ROOM];
    unsigned len;

    CHECK(EVP_DigestInit_ex2(ctx, md, NULL) && EVP_DigestUpdate(ctx, message, SPLIT));
    CHECK(EVP_MD_CTX_copy_ex(copy, ctx));
    CHECK(EVP_DigestUpdate(ctx, message + SPLIT, MESSAGE_LEN - SPLIT));
    CHECK(EVP_DigestFinal_ex(ctx, out, &len) && len == params.out_len);
    CHECK(is_right(out, name, params, MESSAGE_LEN));
    CHECK(EVP_DigestFinal_ex(copy, out, NULL) && is_right(out, name, params, SPLIT));

    CHECK(EVP_DigestInit_ex2(ctx, NULL, NULL) && EVP_DigestUpdate(ctx, message, 7));
    if (EVP_MD_get_flags(md) & EVP_MD_FLAG_XOF) {
        CHECK(EVP_DigestFinalXOF(ctx, out, ROOM));
        CHECK(is_right(out, name, (quern_params){.out_len = ROOM}, 7));
        CHECK(!EVP_DigestUpdate(ctx, message, 1));
    } else {
        CHECK(!EVP_DigestFinalXOF(ctx, out, ROOM) && !EVP_DigestFinal_ex(ctx, out, NULL));
    }

    CHECK(EVP_DigestInit_ex2(ctx, NULL, NULL) && EVP_DigestFinal_ex(ctx, out, NULL));
    CHECK(is_right(out, name, params, 0));
    CHECK(EVP_DigestInit_ex2(ctx, NULL, NULL) && EVP_DigestUpdate(ctx, secret, sizeof secret));
    EVP_MD_CTX_free(ctx);
    EVP_MD_CTX_free(copy);
    EVP_MD_free(md);
}

static EVP_MAC_CTX *new_mac(const char *name) {
    EVP_MAC *mac = EVP_MAC_fetch(NULL, name, "provider=quern");
    REQUIRE(mac != NULL);
    EVP_MAC_CTX *ctx = EVP_MAC_CTX_new(mac);
    REQUIRE(ctx != NULL);
    EVP_MAC_free(mac);
    return ctx;
}

static bool mac_gives(EVP_MAC_CTX *ctx, const char *name, quern_params params, size_t len) {
    uint8_t out[ROOM];
    size_t written;
    return EVP_MAC_final(ctx, out, &written, sizeof out) &&
           written == EVP_MAC_CTX_get_mac_size(ctx) && is_right(out, name, params, len);
}

static void check_mac(const char *offered, const quern_alg_info *info) {
    check_case("MAC %s", offered);
    size_t key_len = info->max_key_len < sizeof secret ? info->max_key_len : sizeof secret;
    quern_params params = {.key = secret, .key_len = key_len};
    EVP_MAC_CTX *ctx = new_mac(offered);
    uint8_t out[ROOM];
    size_t written;

    CHECK(!EVP_MAC_init(ctx, NULL, 0, NULL) && !EVP_MAC_update(ctx, message, 1));
    CHECK(!EVP_MAC_final(ctx, out, &written, sizeof out));

    CHECK(EVP_MAC_init(ctx, secret, key_len, NULL) && EVP_MAC_update(ctx, message, SPLIT));
    EVP_MAC_CTX *copy = EVP_MAC_CTX_dup(ctx);
    REQUIRE(copy != NULL);
    CHECK(EVP_MAC_update(ctx, message + SPLIT, MESSAGE_LEN - SPLIT));
    CHECK(!EVP_MAC_final(ctx, out, &written, info->out_len - 1));
    CHECK(mac_gives(ctx, info->name, params, MESSAGE_LEN));
    EVP_MAC_CTX_free(ctx);
    CHECK(mac_gives(copy, info->name, params, SPLIT));

    CHECK(EVP_MAC_init(copy, NULL, 0, NULL) && mac_gives(copy, info->name, params, 0));
    params.key = message;
    CHECK(EVP_MAC_init(copy, message, key_len, NULL) && EVP_MAC_update(copy, message, 3));
    CHECK(mac_gives(copy, info->name, params, 3));

    /* An empty key must never fall back to the unkeyed hash, or to the key before it. */
    if (info->flags & QUERN_ALG_HMAC) {
        CHECK(EVP_MAC_init(copy, secret, 0, NULL));
        CHECK(mac_gives(copy, info->name, (quern_params){.key = "", .key_len = 1}, 0));
    } else {
        CHECK(!EVP_MAC_init(copy, secret, 0, NULL));
        CHECK(!EVP_MAC_final(copy, out, &written, sizeof out));
    }
    EVP_MAC_CTX_free(copy);
}

static void check_late_parameters(void) {
    check_case("parameters after init");
    size_t size = 20;
    OSSL_PARAM late[] = {OSSL_PARAM_size_t(OSSL_MAC_PARAM_SIZE, &size),
                         OSSL_PARAM_octet_string(OSSL_MAC_PARAM_SALT, message, 5), OSSL_PARAM_END};
    quern_params params = {
        .key = secret, .key_len = 9, .out_len = size, .salt = message, .salt_len = 5};
    EVP_MAC_CTX *ctx = new_mac("blake2b");
    CHECK(EVP_MAC_init(ctx, secret, 9, NULL) && EVP_MAC_CTX_set_params(ctx, late));
    CHECK(EVP_MAC_update(ctx, message, 10) && mac_gives(ctx, "blake2b", params, 10));

    /* In the middle of a message they would drop the input so far. */
    CHECK(EVP_MAC_init(ctx, NULL, 0, NULL) && EVP_MAC_update(ctx, message, 10));
    CHECK(EVP_MAC_CTX_set_params(ctx, late) && !EVP_MAC_update(ctx, message, 10));
    CHECK(EVP_MAC_init(ctx, NULL, 0, NULL) && mac_gives(ctx, "blake2b", params, 0));
    EVP_MAC_CTX_free(ctx);
}

static void check_algorithm(const quern_alg *alg) {
    const quern_alg_info *info = quern_alg_describe(alg);
    if (info->standing != QUERN_KEYED_ONLY) {
        check_digest(strcmp(info->name, "skein1024") ? info->name : "skein1024-512", info->name);
    }
    if (info->max_key_len > 0) {
        check_mac(strcmp(info->name, "siphash") ? info->name : "siphash24", info);
    }
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2 && CRYPTO_set_mem_functions(allocate, reallocate, inspect_and_free));
    REQUIRE(OSSL_PROVIDER_set_default_search_path(NULL, argv[1]));
    OSSL_PROVIDER *provider = OSSL_PROVIDER_load(NULL, "quern");
    REQUIRE(provider != NULL);
    fill_pattern(message, sizeof message);

    for (size_t i = 0; quern_alg_at(i) != NULL; i++) {
        check_algorithm(quern_alg_at(i));
    }
    check_digest("blake3-xof", "blake3");
    check_late_parameters();

    check_case("wiping");
    CHECK_EQUAL(blocks_freed_with_secret, 0);
    OPENSSL_free(OPENSSL_memdup(secret, sizeof secret));
    CHECK_EQUAL(blocks_freed_with_secret, 1);

    CHECK(OSSL_PROVIDER_unload(provider));
    return check_finish();
}
