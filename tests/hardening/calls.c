#include "hardening/calls.h"

enum { MAX_STREAMS = 130 };

uint8_t secret[SECRET_LEN];

static quern_ctx start;
static quern_ctx contexts[MAX_STREAMS];
static uint8_t out[MAX_STREAMS * QUERN_MAX_DIGEST];

static void call_many(size_t n, size_t unit) {
    static quern_buf in[MAX_STREAMS];
    static quern_ctx *ctx[MAX_STREAMS];
    static void *outs[MAX_STREAMS];
    REQUIRE(n <= MAX_STREAMS);
    size_t out_len = quern_out_len(&start);
    for (size_t i = 0; i < n; i++) {
        in[i] = (quern_buf){secret + i, 1 + i * unit / 3 % (3 * unit)};
        contexts[i] = start;
        ctx[i] = &contexts[i];
        outs[i] = out + i * out_len;
    }
    quern_batch(&start, out, in, n);
    observe_result(outs[n - 1], out_len);
    quern_update_many(ctx, in, n);
    quern_final_many(ctx, outs, n);
    observe_result(outs[n - 1], out_len);
}

static void call_from_start(const quern_alg *alg) {
    const quern_alg_info *info = quern_alg_describe(alg);
    size_t unit = unit_len(alg);
    size_t long_len = info->flags & QUERN_ALG_SUBTREES ? SECRET_LEN / 2 : 10 * unit;
    call_many(2, unit);
    call_many(live_lanes(alg) + 1, unit);

    quern_ctx *ctx = contexts;
    quern_copy(ctx, &start);
    static quern_subtree_result subtree;
    if (quern_subtree(ctx, &subtree, secret, long_len, 0) == 0) {
        CHECK_EQUAL(quern_update_subtree(ctx, &subtree), 0);
    }
    quern_update(ctx, secret, 3);
    observe_result(out, quern_final(ctx, out));
    quern_update(ctx, secret, long_len);
    observe_result(out, quern_final(ctx, out));
    quern_final_bits(ctx, out, secret[0], 3);
    static quern_xof xof;
    if (quern_xof_init(&xof, ctx) == 0) {
        quern_xof_read(&xof, out, 3);
        quern_xof_read(&xof, out, 4200);
        observe_result(out, 4200);
    }
    quern_buf two[] = {{secret, long_len}, {secret + 1, long_len}};
    quern_batch(ctx, out, two, 2);
    observe_result(out, quern_out_len(ctx));
    quern_wipe(ctx, sizeof *ctx);
}

static void call_direct(void) {
    for (size_t len = 0; len <= 70; len++) {
        uint64_t words[9] = {quern_siphash(secret, secret, len),
                             quern_siphash13(secret, secret, len),
                             quern_highway64(secret, secret, len)};
        quern_highway128(words + 3, secret, secret, len);
        quern_highway256(words + 5, secret, secret, len);
        /* Not observed: its result comes from a carry, which MemorySanitizer does not follow. */
        quern_equal(secret, secret + 100, len);
        for (size_t i = 0; i < LENGTH_OF(words); i++) {
            observe_result(&words[i], sizeof words[i]);
        }
    }
}

void call_algorithm(const quern_alg *alg) {
    const quern_alg_info *info = quern_alg_describe(alg);
    if (info->standing == QUERN_KEYED_ONLY) {
        call_direct();
    } else {
        observe_result(out, quern_hash(alg, out, secret, 20));
        observe_result(out, quern_hash(alg, out, secret, 20 * unit_len(alg)));
    }

    /* A key longer than a block is hashed first. */
    quern_params params = {.key = secret, .key_len = smaller(info->max_key_len, 300)};
    REQUIRE(quern_init(&start, alg, &params) == 0);
    params.key_len = smaller(params.key_len, 32);
    params.salt = params.personal = secret;
    params.salt_len = params.personal_len = info->max_salt_len;
    REQUIRE(quern_init(&start, alg, &params) == 0);
    call_from_start(alg);

    if (info->flags & QUERN_ALG_SUBTREES) {
        quern_init_derive_key(&start, secret, 70000, 0);
        quern_update(&start, secret, 32);
        observe_result(out, quern_final(&start, out));
    }
}
