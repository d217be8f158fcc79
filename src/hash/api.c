/* The calls that take any algorithm. */
#include "hash/short_copy.h"
#include "hash/stream.h"
#include "hash/strips.h"

static const quern_params defaults;

size_t quern_ctx_size(void) { return sizeof(quern_ctx); }

static int check_params(const quern_alg_info *info, const quern_params *params) {
    bool key_fits =
        params->key && params->key_len >= info->min_key_len && params->key_len <= info->max_key_len;
    if (params->key_len ? !key_fits : info->standing == QUERN_KEYED_ONLY) {
        return QUERN_ERR_KEY;
    }
    if (params->out_len &&
        (params->out_len < info->min_out_len || params->out_len > info->max_out_len)) {
        return QUERN_ERR_OUT_LEN;
    }
    if (params->salt_len > (params->salt ? info->max_salt_len : 0) ||
        params->personal_len > (params->personal ? info->max_salt_len : 0)) {
        return QUERN_ERR_SALT;
    }
    return 0;
}

/* RFC 2104. The two key blocks share lanes where that is faster. */
NOINLINE static void start_hmac(stream *s, const uint8_t *key, size_t key_len) {
    const engine *e = s->alg->engine;
    size_t block_len = s->alg->info.block_len;
    typedef uint8_t piece __attribute__((vector_size(16)));
    piece pads[2][MAX_BLOCK / 16 + 1];
    uint8_t *inner = (uint8_t *)pads[0];
    zero_short(inner, sizeof pads[0]);
    if (key_len > block_len) {
        e->finish(s, inner, key, key_len);
    } else {
        copy_in_strips(inner, key, key_len);
    }
    for (size_t i = 0; 16 * i < block_len; i++) {
        pads[1][i] = pads[0][i] ^ 0x5c;
        pads[0][i] ^= 0x36;
    }
    s->outer = s->state;
    quern_run_together(e->family, (uint8_t *[]){(uint8_t *)&s->state, (uint8_t *)&s->outer},
                       (const uint8_t *[]){inner, (uint8_t *)pads[1]}, 2, 1, block_len);
    s->total = block_len;
    s->hmac = true;
    wipe_bytes(pads, sizeof pads[0] + block_len + 8);
}

int quern_init(quern_ctx *ctx, const quern_alg *alg, const quern_params *params) {
    stream *s = (stream *)ctx;
    if (!alg) {
        return QUERN_ERR_ALG;
    }
    params = params ? params : &defaults;
    int error = check_params(&alg->info, params);
    if (error) {
        return error;
    }
    start_stream(s, alg, params->out_len ? params->out_len : alg->info.out_len);
    alg->engine->init(s, params);
    if (params->key_len && alg->info.flags & QUERN_ALG_HMAC) {
        start_hmac(s, params->key, params->key_len);
    }
    return 0;
}

void quern_update(quern_ctx *ctx, const void *in, size_t len) {
    stream *s = (stream *)ctx;
    s->alg->engine->update(s, in, len);
}

size_t quern_final(const quern_ctx *ctx, void *out) {
    const stream *s = (const stream *)ctx;
    size_t len = s->out_len;
    s->alg->engine->finish(s, out, NULL, 0);
    return len;
}

void quern_copy(quern_ctx *to, const quern_ctx *from) {
    if (to != from) {
        fork_stream((stream *)to, (const stream *)from);
    }
}

size_t quern_out_len(const quern_ctx *ctx) { return ((const stream *)ctx)->out_len; }

size_t quern_hash(const quern_alg *alg, void *out, const void *in, size_t len) {
    if (!alg || alg->info.standing == QUERN_KEYED_ONLY) {
        return 0;
    }
    stream s;
    start_stream(&s, alg, alg->info.out_len);
    alg->engine->init(&s, &defaults);
    alg->engine->finish(&s, out, in, len);
    return alg->info.out_len;
}

static void run_batch(const stream *s, void *out, const quern_buf *in, size_t n) {
    if (n == 1) {
        s->alg->engine->finish(s, out, in->data, in->len);
    } else if (n) {
        s->alg->engine->finish_many(&(jobs){.count = n, .start = s, .out = out, .in = in});
    }
}

void quern_compress_buffered(stream *s) {
    size_t block_len = s->alg->info.block_len;
    size_t blocks = s->buffered / block_len;
    if (blocks) {
        run_alone(s->alg->engine->family, &s->state, s->buffer, blocks, block_len);
        s->buffered -= (uint32_t)(blocks * block_len);
        copy_bytes(s->buffer, s->buffer + blocks * block_len, s->buffered);
    }
}

NOINLINE void quern_batch_after_buffered(const stream *start, void *out, const quern_buf *in,
                                         size_t n) {
    stream s;
    fork_stream(&s, start);
    quern_compress_buffered(&s);
    run_batch(&s, out, in, n);
}

void quern_batch(const quern_ctx *start, void *out, const quern_buf *in, size_t n) {
    const stream *s = (const stream *)start;
    (s->buffered > s->alg->info.block_len ? quern_batch_after_buffered : run_batch)(s, out, in, n);
}

const quern_alg *quern_ctx_alg(const quern_ctx *ctx) { return ((const stream *)ctx)->alg; }

/* How many streams from the first on have its algorithm. */
static size_t same_alg_run(quern_ctx *const *ctx, size_t n) {
    size_t count = 1;
    while (count < n && quern_ctx_alg(ctx[count]) == quern_ctx_alg(ctx[0])) {
        count++;
    }
    return count;
}

void quern_update_many(quern_ctx *const *ctx, const quern_buf *in, size_t n) {
    for (size_t count = 0; n; ctx += count, in += count, n -= count) {
        count = same_alg_run(ctx, n);
        /* Weighing the lanes would cost more than they could save. */
        if (count == 1 || (count <= 3 && (in[0].len | in[1].len | in[count - 1].len) < 64)) {
            for (size_t i = 0; i < count; i++) {
                quern_update(ctx[i], in[i].data, in[i].len);
            }
        } else {
            quern_ctx_alg(*ctx)->engine->update_many(
                &(jobs){.count = count, .streams = ctx, .in = in});
        }
    }
}

void quern_final_many(quern_ctx *const *ctx, void *const *out, size_t n) {
    for (size_t count = 0; n; ctx += count, out += count, n -= count) {
        count = same_alg_run(ctx, n);
        if (count == 1) {
            quern_final(*ctx, *out);
        } else {
            quern_ctx_alg(*ctx)->engine->finish_many(
                &(jobs){.count = count, .streams = ctx, .outs = out});
        }
    }
}
