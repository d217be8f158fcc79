/* BLAKE2bp and BLAKE2sp. Each leaf is a job for the scheduler, with a stride of one stripe. The
 * stream's own state is the root's start. */
#include "hash/blake2.h"

/* Messages a round; the leaves' digests of one message are 256 bytes in both algorithms. */
enum { GROUP = 16, ROOT_INPUT = 256 };

typedef struct {
    mode node;
    size_t leaves;
    const engine *root;
} shape;

/* Some stripes from a buffer, then input from its first stripe on. */
typedef struct {
    const stream *from;
    size_t buffered_stripes;
    const uint8_t *in;
    size_t len;
} piece;

typedef struct {
    const shape *shape;
    size_t count;
    piece pieces[GROUP];
    uint8_t (*digests)[ROOT_INPUT]; /* NULL: advance the streams by whole stripes instead */
} leaf_jobs;

/* A lane's step counts on from BODY into the ending; its role is whether it is the last leaf. */
#define BODY SIZE_MAX

static const shape *shape_of(const stream *s);

static segment next_leaf_segment(lane *l) {
    const mode *m = &shape_of(l->from)->node;
    if (l->step == BODY) {
        /* When finishing, rest_len reaches to the end of the leaf's last block. */
        segment body = {l->rest, l->rest_len / STRIPE};
        l->step = 0;
        if (body.blocks) {
            l->rest += l->out ? body.blocks * STRIPE : 0;
            l->rest_len %= STRIPE;
            return body;
        }
    }
    if (!l->out) {
        return DONE;
    }
    segment next = m->end(l);
    l->step++;
    return next;
}

static segment open_leaf(const void *source, size_t index, lane *l) {
    const leaf_jobs *all = source;
    const mode *m = &all->shape->node;
    size_t message = index >> __builtin_ctz((unsigned)all->shape->leaves);
    size_t leaf = index & (all->shape->leaves - 1);
    size_t offset = leaf * m->block_len;
    piece p = all->pieces[message];
    segment buffered = {p.from->leaves.buffer + offset, p.buffered_stripes};
    l->from = p.from;
    l->state = (uint8_t *)p.from->leaves.states + leaf * m->state_len;
    l->step = BODY;
    l->out = NULL;
    l->rest = p.len > offset ? p.in + offset : NULL;
    l->rest_len = p.len;
    if (all->digests) {
        copy_short(l->scratch, l->state, m->state_len);
        l->state = l->scratch;
        l->out_len = m->block_len / 2;
        l->out = all->digests[message] + leaf * l->out_len;
        l->role = leaf == all->shape->leaves - 1;
        if (p.len > offset) {
            size_t before_last = (p.len - offset - 1) / STRIPE * STRIPE;
            l->rest_len = before_last + min_size(p.len - offset - before_last, m->block_len);
        } else if (buffered.blocks) {
            l->rest = buffered.data + --buffered.blocks * STRIPE;
            l->rest_len = m->block_len;
        } else {
            l->rest_len = 0;
        }
    }
    return buffered.blocks ? buffered : next_leaf_segment(l);
}

NOINLINE static void run_leaves(const leaf_jobs *all) {
    const mode *m = &all->shape->node;
    run_lanes(m->family, STRIPE, scratch_len(m), all, NULL, all->count * all->shape->leaves,
              open_leaf, next_leaf_segment);
}

/* Fills the buffer up to a whole stripe, and finds the stripes that can be compressed: those after
 * which every leaf gets another byte. Leaves `in` as the input to buffer afterwards. */
static piece plan_update(const shape *form, stream *s, quern_buf *in) {
    const size_t reserve = STRIPE - form->node.block_len + 1;
    size_t take = min_size(in->len, -s->leaves.buffered % STRIPE);
    const uint8_t *rest = in->data;
    size_t len = in->len - take;
    if (take) {
        copy_bytes(s->leaves.buffer + s->leaves.buffered, rest, take);
        s->leaves.buffered += take;
        rest += take;
    }
    piece p = {s, 0, rest, 0};
    if (len >= reserve) {
        p.buffered_stripes = s->leaves.buffered / STRIPE;
        p.len = (len - reserve) / STRIPE * STRIPE;
        rest += p.len;
    } else if (s->leaves.buffered >= STRIPE + reserve - len) {
        p.buffered_stripes = 1;
    }
    *in = (quern_buf){rest, len - p.len};
    return p;
}

static void keep_rest(stream *s, size_t stripes_done, quern_buf rest) {
    s->leaves.buffered -= stripes_done * STRIPE;
    if (stripes_done) {
        copy_bytes(s->leaves.buffer, s->leaves.buffer + STRIPE, s->leaves.buffered);
    }
    // NOLINTNEXTLINE(*uninitialized.Branch): run_leaves does not change the count of pieces
    if (rest.len) {
        copy_bytes(s->leaves.buffer + s->leaves.buffered, rest.data, rest.len);
        s->leaves.buffered += rest.len;
    }
}

static void update_many(const jobs *all) {
    leaf_jobs group;
    group.shape = shape_of((const stream *)all->streams[0]);
    group.digests = NULL;
    for (size_t next = 0; next < all->count;) {
        quern_buf rests[GROUP];
        for (group.count = 0; group.count < GROUP && next < all->count; next++) {
            stream *s = (stream *)all->streams[next];
            quern_buf rest = all->in[next];
            piece p = plan_update(group.shape, s, &rest);
            if (p.buffered_stripes || p.len) {
                rests[group.count] = rest;
                group.pieces[group.count++] = p;
            } else {
                keep_rest(s, 0, rest);
            }
        }
        if (group.count) {
            run_leaves(&group);
        }
        for (size_t i = 0; i < group.count; i++) {
            keep_rest((stream *)group.pieces[i].from, group.pieces[i].buffered_stripes, rests[i]);
        }
    }
}

static void update(stream *s, const uint8_t *in, size_t len) {
    quern_ctx *ctx = (quern_ctx *)s;
    update_many(&(jobs){.count = 1, .streams = &ctx, .in = &(quern_buf){in, len}});
}

static void hash_roots(const shape *form, const job *group, uint8_t (*digests)[ROOT_INPUT],
                       size_t count, bool same_start) {
    if (same_start && count > 1) {
        quern_buf inputs[GROUP];
        for (size_t i = 0; i < count; i++) {
            inputs[i] = (quern_buf){digests[i], ROOT_INPUT};
        }
        form->root->finish_many(
            &(jobs){.count = count, .start = group->from, .out = group->out, .in = inputs});
        return;
    }
    for (size_t i = 0; i < count; i++) {
        form->root->finish(group[i].from, group[i].out, digests[i], ROOT_INPUT);
    }
}

/* Each job has no input, or a stream that has buffered whole stripes. */
static void finish_aligned(const jobs *all) {
    uint8_t digests[GROUP][ROOT_INPUT];
    leaf_jobs leaves;
    leaves.digests = digests;
    for (size_t first = 0; first < all->count; first += GROUP) {
        job group[GROUP];
        leaves.count = min_size(GROUP, all->count - first);
        for (size_t i = 0; i < leaves.count; i++) {
            job j = group[i] = finishing_job(all, first + i);
            leaves.pieces[i] =
                j.len ? (piece){j.from, j.from->leaves.buffered / STRIPE, j.in, j.len}
                      : (piece){j.from, 0, j.from->leaves.buffer, j.from->leaves.buffered};
        }
        leaves.shape = shape_of(group[0].from);
        run_leaves(&leaves);
        hash_roots(leaves.shape, group, digests, leaves.count, all->start != NULL);
    }
}

static void finish(const stream *from, uint8_t *out, const uint8_t *in, size_t len) {
    stream longer;
    if (len && from->leaves.buffered % STRIPE) {
        fork_stream(&longer, from);
        update(&longer, in, len);
        from = &longer;
        len = 0;
    }
    finish_aligned(&(jobs){.count = 1, .start = from, .out = out, .in = &(quern_buf){in, len}});
}

static void finish_many(const jobs *all) {
    if (!all->start || all->start->leaves.buffered % STRIPE == 0) {
        finish_aligned(all);
        return;
    }
    for (size_t i = 0; i < all->count; i++) {
        job j = finishing_job(all, i);
        finish(j.from, j.out, j.in, j.len);
    }
}

ALWAYS_INLINE void init(const shape *form, stream *s, const quern_params *params) {
    const mode *m = &form->node;
    size_t word_len = m->block_len / 16;
    blake2_place place = {(uint8_t)form->leaves, 2, 0, 1, (uint8_t)(8 * word_len)};
    blake2_start(&s->state, word_len, params, s->out_len, place);
    s->last_node = true;
    s->leaves.buffered = 0;
    place.level = 0;
    for (; place.offset < form->leaves; place.offset++) {
        blake2_start((uint8_t *)s->leaves.states + place.offset * m->state_len, word_len, params,
                     s->out_len, place);
        if (params->key_len) {
            blake2_key_block(s->leaves.buffer + place.offset * m->block_len, m->block_len, params);
            s->leaves.buffered = STRIPE;
        }
    }
}

static void copy(stream *to, const stream *from) {
    copy_bytes(to, from, offsetof(stream, leaves.buffer) + from->leaves.buffered);
}

#define DEFINE_PARALLEL(name, id, word_len, root_engine)                                           \
    static segment name##_end(lane *l);                                                            \
    static const shape name##_shape = {BLAKE2_MODE(id, word_len, name##_end), 32 / (word_len),     \
                                       &(root_engine)};                                            \
    static segment name##_end(lane *l) { return blake2_end(&name##_shape.node, l, l->role); }      \
    static void name##_init(stream *s, const quern_params *params) {                               \
        init(&name##_shape, s, params);                                                            \
    }                                                                                              \
    const engine quern_##name##_engine = {id,     id,          name##_init, update,                \
                                          finish, update_many, finish_many, copy}

DEFINE_PARALLEL(blake2bp, FAMILY_BLAKE2B, 8, quern_blake2b_engine);
DEFINE_PARALLEL(blake2sp, FAMILY_BLAKE2S, 4, quern_blake2s_engine);

static const shape *shape_of(const stream *s) {
    return s->alg->engine == &quern_blake2bp_engine ? &blake2bp_shape : &blake2sp_shape;
}
