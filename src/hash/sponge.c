/* SHA-3 and SHAKE. */
#include "hash/engine.h"
#include "hash/xof.h"

enum { SHA3_SUFFIX = 0x06, SHAKE_SUFFIX = 0x1f };

/* Absorbing this is the bare permutation. */
static const uint8_t zero_block[MAX_BLOCK];

HOOK segment keccak_end(lane *l);
static const mode keccak_mode = {
    .family = FAMILY_KECCAK, .state_len = MAX_STATE, .end = keccak_end};

/* The tail holds `len` bytes, then zeros. */
ALWAYS_INLINE segment pad(const lane *l, uint8_t *tail, size_t len) {
    tail[len] = (uint8_t)l->from->suffix;
    tail[l->from->alg->info.block_len - 1] |= 0x80;
    return (segment){tail, 1};
}

HOOK segment keccak_end(lane *l) {
    size_t rate = l->from->alg->info.block_len;
    bool hmac = l->from->hmac;
    if (!l->step) {
        return pad(l, rest_in_tail(&keccak_mode, l), l->rest_len);
    }
    if (hmac && l->step == 1) {
        /* The inner digest is always shorter than a block. */
        uint8_t *tail = zeroed_tail(&keccak_mode, l);
        write_le(tail, l->state, 8, l->out_len);
        copy_bytes(l->state, &l->from->outer, MAX_STATE);
        return pad(l, tail, l->out_len);
    }
    size_t done = (l->step - 1 - hmac) * rate;
    size_t left = l->out_len - done;
    write_le(l->out + done, l->state, 8, min_size(left, rate));
    return left > rate ? (segment){zero_block, 1} : DONE;
}

static void keccak_init(stream *s, const quern_params *params) {
    (void)params;
    zero_short((uint8_t *)&s->state, MAX_STATE);
    s->suffix = s->alg->info.flags & QUERN_ALG_XOF ? SHAKE_SUFFIX : SHA3_SUFFIX;
}

DEFINE_ENGINE(keccak, FAMILY_KECCAK, FAMILY_KECCAK);

size_t quern_final_bits(const quern_ctx *ctx, void *out, unsigned bits, unsigned count) {
    const stream *s = (const stream *)ctx;
    if (s->alg->engine != &quern_keccak_engine || s->hmac || count > 7) {
        return 0;
    }
    stream longer;
    fork_stream(&longer, s);
    unsigned suffix = (unsigned)s->suffix << count | (bits & ((1U << count) - 1));
    /* A byte that reaches its top bit is input: the last bit of padding may need a new block. */
    if (suffix >= 0x80) {
        uint8_t low = (uint8_t)suffix;
        keccak_update(&longer, &low, 1);
        suffix >>= 8;
    }
    longer.suffix = (uint8_t)suffix;
    keccak_finish(&longer, out, NULL, 0);
    return s->out_len;
}

void quern_shake_open(reader *r, const stream *s) {
    _Alignas(16) uint8_t scratch[MAX_SCRATCH];
    lane l = {.scratch = scratch, .from = s, .rest = s->buffer, .rest_len = s->buffered};
    r->sponge.state = s->state;
    r->sponge.used = 0;
    run_alone(FAMILY_KECCAK, &r->sponge.state, keccak_end(&l).data, 1, s->alg->info.block_len);
}

void quern_shake_read(reader *r, uint8_t *out, size_t len) {
    size_t rate = r->alg->info.block_len;
    const uint8_t *bytes = (const uint8_t *)&r->sponge.state;
    while (len) {
        if (r->sponge.used == rate) {
            run_alone(FAMILY_KECCAK, &r->sponge.state, zero_block, 1, rate);
            r->sponge.used = 0;
        }
        size_t take = min_size(len, rate - r->sponge.used);
        if (HOST_IS_BIG_ENDIAN) {
            take = 1;
            *out = bytes[r->sponge.used ^ 7];
        } else {
            copy_short(out, bytes + r->sponge.used, take);
        }
        r->sponge.used += take;
        out += take;
        len -= take;
    }
}
