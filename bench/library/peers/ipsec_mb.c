/* Intel's multi-buffer SHA-1, SHA-2 and HMAC, through the job calls that skip argument checks. */
#include "peer.h"

#include <intel-ipsec-mb.h>

static const struct row {
    const char *alg;
    IMB_HASH_ALG plain, hmac;
} rows[] = {{"md5", IMB_AUTH_NULL, IMB_AUTH_MD5},
            {"sha1", IMB_AUTH_SHA_1, IMB_AUTH_HMAC_SHA_1},
            {"sha224", IMB_AUTH_SHA_224, IMB_AUTH_HMAC_SHA_224},
            {"sha256", IMB_AUTH_SHA_256, IMB_AUTH_HMAC_SHA_256},
            {"sha384", IMB_AUTH_SHA_384, IMB_AUTH_HMAC_SHA_384},
            {"sha512", IMB_AUTH_SHA_512, IMB_AUTH_HMAC_SHA_512}};

/* Its schedulers keep lengths in 16 bits. */
enum { MAX_LEN = 65534 };

static IMB_MGR *widest, *sse;
static IMB_HASH_ALG hash_alg;
static _Alignas(64) uint8_t inner[64], outer[64];

static void set_key(void) {
    hash_one_block_t compress[] = {widest->md5_one_block,    widest->sha1_one_block,
                                   widest->sha224_one_block, widest->sha256_one_block,
                                   widest->sha384_one_block, widest->sha512_one_block};
    for (size_t i = 0; i < COUNT(rows); i++) {
        if (hash_alg == rows[i].hmac) {
            uint8_t block[HMAC_MAX_BLOCK];
            hmac_block(block, HMAC_INNER);
            compress[i](block, inner);
            hmac_block(block, HMAC_OUTER);
            compress[i](block, outer);
        }
    }
}

static void run_jobs(IMB_MGR *manager, uint8_t *out, const quern_buf *in, size_t count) {
    for (size_t i = 0; i < count; i++) {
        IMB_JOB *job = IMB_GET_NEXT_JOB(manager);
        job->cipher_mode = IMB_CIPHER_NULL;
        job->cipher_direction = IMB_DIR_ENCRYPT;
        job->chain_order = IMB_ORDER_HASH_CIPHER;
        job->hash_alg = hash_alg;
        job->src = in[i].data;
        job->hash_start_src_offset_in_bytes = 0;
        job->msg_len_to_hash_in_bytes = in[i].len;
        job->auth_tag_output = out + i * task.out_len;
        job->auth_tag_output_len_in_bytes = task.out_len;
        job->u.HMAC._hashed_auth_key_xor_ipad = inner;
        job->u.HMAC._hashed_auth_key_xor_opad = outer;
        for (job = IMB_SUBMIT_JOB_NOCHECK(manager); job;) {
            job = IMB_GET_COMPLETED_JOB(manager);
        }
    }
    while (IMB_FLUSH_JOB(manager)) {
    }
}

static void on_widest(uint8_t *out, const quern_buf *in, size_t count, size_t piece) {
    (void)piece;
    run_jobs(widest, out, in, count);
}

static void on_sse(uint8_t *out, const quern_buf *in, size_t count, size_t piece) {
    (void)piece;
    run_jobs(sse, out, in, count);
}

static void offer_ipsec_mb(void) {
    if (!may_use(QUERN_CPU_AVX2)) {
        return;
    }
    if (!widest) {
        uint64_t flags = may_use(QUERN_CPU_SHA) ? 0 : IMB_FLAG_SHANI_OFF;
        widest = alloc_mb_mgr(flags);
        (may_use(QUERN_CPU_AVX512) ? init_mb_mgr_avx512 : init_mb_mgr_avx2)(widest);
        /* This one interleaves two SHA-NI streams, which wins on small batches. */
        sse = alloc_mb_mgr(flags);
        init_mb_mgr_sse(sse);
    }
    for (size_t i = 0; i < COUNT(rows); i++) {
        IMB_HASH_ALG wanted = task.key_len ? rows[i].hmac : rows[i].plain;
        if (task_is(rows[i].alg) && wanted != IMB_AUTH_NULL) {
            hash_alg = wanted;
            struct contender contender = {"ipsec-mb",         "widest",
                                          .many = on_widest,  .set_key = set_key,
                                          .max_len = MAX_LEN, .whole_only = true};
            enter(contender);
            contender.route = "SSE";
            contender.many = on_sse;
            enter(contender);
        }
    }
}
PEER(offer_ipsec_mb)
