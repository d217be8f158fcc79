/* BLAKE3: its modes, subtrees, and the way from each call into a chunk or a forest. */
#include "hash/blake3_forest.h"
#include "hash/engine.h"
#include "kernel/sha2_iv.h"

static void start_tree(stream *s, const void *key_words, uint32_t flags, uint64_t first_chunk) {
    copy_bytes(s->tree.key, key_words, NODE);
    s->tree.flags = flags;
    s->tree.first_chunk = first_chunk;
    s->tree.chunks = 0;
    start_chunk(&s->state, &s->tree, 0);
}

static void start_keyed(stream *s, const uint8_t *key, uint32_t flags) {
    uint32_t words[8];
    for (size_t i = 0; i < 8; i++) {
        words[i] = load_le32(key + 4 * i);
    }
    start_tree(s, words, flags, 0);
    wipe_bytes(words, sizeof words);
}

static void init(stream *s, const quern_params *params) {
    if (params->key_len) {
        start_keyed(s, params->key, KEYED_HASH);
    } else {
        start_tree(s, sha256_iv, 0, 0);
    }
}

/* Absorbs input until what is left, never nothing, fits one tree. Pieces end where a subtree of
 * the forest's size does, so that they fill the lanes. */
static void absorb_front(forest *f, stream *s, job *j) {
    while (j->len > FOREST_BYTES) {
        size_t len = FOREST_BYTES - (size_t)(s->total % FOREST_BYTES);
        quern_forest_plant(f, (job){s, j->in, len, NULL}, 0);
        quern_forest_grow(f);
        j->in += len;
        j->len -= len;
    }
}

static void update_many(const jobs *all) {
    forest f;
    clear_forest(&f);
    for (size_t i = 0; i < all->count; i++) {
        stream *s = (stream *)all->streams[i];
        job j = {s, all->in[i].data, all->in[i].len, NULL};
        absorb_front(&f, s, &j);
        quern_forest_plant(&f, j, 0);
    }
    quern_forest_grow(&f);
}

static void update(stream *s, const uint8_t *in, size_t len) {
    if (stays_in_chunk(s, len)) {
        update_alone(&chunk_mode, s, in, len);
    } else {
        quern_ctx *ctx = (quern_ctx *)s;
        update_many(&(jobs){.count = 1, .streams = &ctx, .in = &(quern_buf){in, len}});
    }
}

static void plant_ending(forest *f, job j, size_t out_len) {
    if (j.len <= FOREST_BYTES) {
        quern_forest_plant(f, j, out_len);
        return;
    }
    stream longer;
    fork_stream(&longer, j.from);
    absorb_front(f, &longer, &j);
    j.from = &longer;
    quern_forest_plant(f, j, out_len);
    quern_forest_grow(f);
}

NOINLINE static void finish_trees(const jobs *all) {
    forest f;
    clear_forest(&f);
    for (size_t i = 0; i < all->count; i++) {
        job j = finishing_job(all, i);
        plant_ending(&f, j, j.from->out_len);
    }
    quern_forest_grow(&f);
}

NOINLINE static void finish_tree(job j, size_t out_len) {
    forest f;
    clear_forest(&f);
    plant_ending(&f, j, out_len);
    quern_forest_grow(&f);
}

ALWAYS_INLINE void finish_as(job j, size_t out_len) {
    if (j.from->tree.chunks || !stays_in_chunk(j.from, j.len)) {
        finish_tree(j, out_len);
        return;
    }
    _Alignas(64) uint8_t scratch[MAX_SCRATCH];
    lane l;
    l.scratch = scratch;
    prepare_finish(&l, j);
    l.role = CHUNK_END | ROOT;
    l.out_len = out_len;
    run_to_end(&chunk_mode, &l, resume_finish(&chunk_mode, &l));
}

static void finish(const stream *from, uint8_t *out, const uint8_t *in, size_t len) {
    finish_as((job){from, in, len, out}, from->out_len);
}

static void finish_many(const jobs *all) {
    if (!all->in || all->in[0].len + all->in[1].len > (size_t)2 * CHUNK ||
        gains_from_lanes(&chunk_mode, all)) {
        finish_trees(all);
    } else {
        finish_in_turn(&chunk_mode, all, finish);
    }
}

static void copy(stream *to, const stream *from) {
    size_t levels = from->tree.chunks ? 64 - (size_t)__builtin_clzll(from->tree.chunks) : 0;
    copy_bytes(to, from, offsetof(stream, tree.waiting) + levels * NODE);
}

const engine quern_blake3_engine = {FAMILY_BLAKE3, FAMILY_BLAKE3_OUTPUT, init,        update,
                                    finish,        update_many,          finish_many, copy};

void quern_blake3_find_root(blake3_root *root, const stream *s) {
    finish_as((job){s, NULL, 0, (uint8_t *)root}, WHOLE_ROOT);
}

void quern_init_derive_key(quern_ctx *ctx, const void *purpose, size_t purpose_len,
                           size_t out_len) {
    stream *s = (stream *)ctx;
    uint8_t key[NODE];
    start_stream(s, quern_alg_find("blake3"), NODE);
    start_tree(s, sha256_iv, DERIVE_KEY_CONTEXT, 0);
    finish(s, key, purpose, purpose_len);
    start_keyed(s, key, DERIVE_KEY_MATERIAL);
    s->out_len = out_len ? out_len : NODE;
}

static int check_subtree(const stream *s, uint64_t len, uint64_t offset) {
    if (s->alg->engine != &quern_blake3_engine) {
        return QUERN_ERR_UNSUPPORTED;
    }
    bool aligned = len >= (uint64_t)2 * CHUNK && !((len | offset) & (len - 1));
    return aligned && len <= UINT64_MAX - offset ? 0 : QUERN_ERR_RANGE;
}

int quern_subtree(const quern_ctx *ctx, quern_subtree_result *out, const void *in, size_t len,
                  uint64_t offset) {
    const stream *whole = (const stream *)ctx;
    int error = check_subtree(whole, len, offset);
    if (error) {
        return error;
    }
    stream part;
    start_stream(&part, whole->alg, NODE);
    start_tree(&part, whole->tree.key, whole->tree.flags, offset / CHUNK);
    update(&part, in, len);
    copy_bytes(out->opaque, part.tree.top, sizeof out->opaque);
    out->offset = offset;
    out->len = len;
    return 0;
}

int quern_update_subtree(quern_ctx *ctx, const quern_subtree_result *subtree) {
    stream *s = (stream *)ctx;
    int error = check_subtree(s, subtree->len, subtree->offset);
    if (error || s->total != subtree->offset) {
        return error ? error : QUERN_ERR_RANGE;
    }
    unsigned level = 0;
    for (uint64_t half = subtree->len / 2; half > CHUNK; half /= 2) {
        level++;
    }
    quern_forest_graft(s, (const blake3_node *)subtree->opaque, level);
    return 0;
}
