/* libgcrypt, through a reused handle and through its one-call form. */
#include "peer.h"

#include <gcrypt.h>

static const struct {
    const char *alg;
    int id;
} ids[] = {{"md5", GCRY_MD_MD5},
           {"sha1", GCRY_MD_SHA1},
           {"sha224", GCRY_MD_SHA224},
           {"sha256", GCRY_MD_SHA256},
           {"sha384", GCRY_MD_SHA384},
           {"sha512", GCRY_MD_SHA512},
           {"sha512-224", GCRY_MD_SHA512_224},
           {"sha512-256", GCRY_MD_SHA512_256},
           {"sha3-224", GCRY_MD_SHA3_224},
           {"sha3-256", GCRY_MD_SHA3_256},
           {"sha3-384", GCRY_MD_SHA3_384},
           {"sha3-512", GCRY_MD_SHA3_512},
           {"shake128", GCRY_MD_SHAKE128},
           {"shake256", GCRY_MD_SHAKE256},
           {"blake2b", GCRY_MD_BLAKE2B_512},
           {"blake2s", GCRY_MD_BLAKE2S_256}};

static int id;
static gcry_md_hd_t handle;
static bool is_xof, reset_drops_key;

static void set_key(void) { gcry_md_setkey(handle, task.key, task.key_len); }

static void by_handle(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {
    gcry_md_reset(handle);
    if (reset_drops_key) {
        set_key();
    }
    EACH_PIECE(gcry_md_write(handle, in, n))
    if (is_xof) {
        gcry_md_extract(handle, id, out, task.out_len);
    } else {
        memcpy(out, gcry_md_read(handle, id), task.out_len);
    }
}

static void by_one_call(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {
    (void)piece;
    gcry_md_hash_buffer(id, out, in, len);
}

static void start_library(void) {
    static const struct {
        unsigned feature;
        const char *names;
    } features[] = {{QUERN_CPU_SHA, "intel-shaext"},
                    {QUERN_CPU_BMI2, "intel-bmi2"},
                    {QUERN_CPU_AVX2, "intel-avx,intel-avx2"},
                    {QUERN_CPU_SSSE3, "intel-ssse3,intel-sse4.1"},
                    {QUERN_CPU_AVX512, "intel-avx512"}};
    for (size_t i = 0; i < COUNT(features); i++) {
        if (!may_use(features[i].feature)) {
            gcry_control(GCRYCTL_DISABLE_HWF, features[i].names, NULL);
        }
    }
    gcry_check_version(NULL);
    gcry_control(GCRYCTL_INITIALIZATION_FINISHED, 0);
}

static void offer_gcrypt(void) {
    for (size_t i = 0; i < COUNT(ids); i++) {
        if (!task_is(ids[i].alg)) {
            continue;
        }
        if (!handle) {
            start_library();
        }
        id = ids[i].id;
        is_xof = gcry_md_get_algo_dlen(id) == 0;
        reset_drops_key = task.key_len && (task_is("blake2b") || task_is("blake2s"));
        bool hmac = task.key_len && !reset_drops_key;
        gcry_md_close(handle);
        gcry_md_open(&handle, id, hmac ? GCRY_MD_FLAG_HMAC : 0);
        enter((struct contender){"libgcrypt", "handle", .one = by_handle,
                                 .set_key = hmac ? set_key : NULL});
        if (!task.key_len && !is_xof) {
            enter((struct contender){"libgcrypt", "one call", .one = by_one_call,
                                     .whole_only = true});
        }
    }
}
PEER(offer_gcrypt)
