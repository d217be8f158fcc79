/* Where buffers lie: against guard pages, at every alignment, and nowhere at all. */
#include <string.h>

#include "lib/harness.h"
#include "lib/suites.h"
#include "support/guard.h"

enum { MAX_MESSAGES = 3 * 128, MAX_LEN = 1 << 16, LENGTHS = 16 };

static void *place(guarded memory, size_t len, bool at_end) {
    return at_end ? memory.end - len : memory.start;
}

/* Messages of assorted lengths at both ends of one guarded region, and their digests. */
typedef struct {
    const quern_alg *alg;
    quern_ctx start;
    size_t out_len;
    guarded data;
    quern_buf messages[2 * LENGTHS];
    uint8_t want[2 * LENGTHS][QUERN_MAX_DIGEST];
} edge_messages;

static void make_edge_messages(edge_messages *edges, const quern_alg *alg, bool keyed) {
    quern_params params = usual_params(alg, keyed);
    quern_cpu_allow(0);
    edges->alg = alg;
    REQUIRE(quern_init(&edges->start, alg, &params) == 0);
    edges->out_len = quern_out_len(&edges->start);
    size_t unit = unit_len(alg);
    edges->data = guarded_alloc(4 * unit);
    seeded_fill(&rng, edges->data.start, (size_t)(edges->data.end - edges->data.start));
    const size_t fixed[] = {0, 1, 3, 7, unit - 1, unit, unit + 1, 2 * unit, 3 * unit};
    for (size_t i = 0; i < LENGTH_OF(edges->messages); i++) {
        size_t len = i / 2 < LENGTH_OF(fixed) ? fixed[i / 2] : seeded_below(&rng, 2 * unit);
        edges->messages[i] = (quern_buf){place(edges->data, len, i % 2), len};
        quern_ctx ctx = edges->start;
        quern_update(&ctx, edges->messages[i].data, len);
        quern_final(&ctx, edges->want[i]);
    }
}

/* The other things that a call is given, each in a region of its own. */
static struct { guarded out, contexts, buffers, context_list, out_list, key; } room;

static void make_room(void) {
    if (!room.out.start) {
        room.out = guarded_alloc(MAX_LEN);
        room.contexts = guarded_alloc(MAX_MESSAGES * sizeof(quern_ctx));
        room.buffers = guarded_alloc(MAX_MESSAGES * sizeof(quern_buf));
        room.context_list = guarded_alloc(MAX_MESSAGES * sizeof(void *));
        room.out_list = guarded_alloc(MAX_MESSAGES * sizeof(void *));
        room.key = guarded_alloc(512);
    }
}

static void check_guarded_count(const edge_messages *edges, size_t n, bool at_end) {
    REQUIRE(n <= MAX_MESSAGES);
    size_t out_len = edges->out_len;
    uint8_t *out = place(room.out, n * out_len, at_end);
    quern_buf *in = place(room.buffers, n * sizeof *in, at_end);
    quern_ctx *contexts = place(room.contexts, n * sizeof *contexts, at_end);
    quern_ctx **ctx = place(room.context_list, n * sizeof(void *), at_end);
    void **outs = place(room.out_list, n * sizeof *outs, at_end);
    size_t picks[MAX_MESSAGES];
    bool all_equal = seeded_below(&rng, 4) == 0;
    for (size_t i = 0; i < n; i++) {
        picks[i] = i && all_equal ? picks[0] : seeded_below(&rng, LENGTH_OF(edges->messages));
        in[i] = edges->messages[picks[i]];
        contexts[i] = edges->start;
        ctx[i] = &contexts[i];
        outs[i] = out + i * out_len;
    }
    for (int streams = 0; streams < 2; streams++) {
        check_case("%s, guard pages, %s of %zu", backend_name(), streams ? "streams" : "batch", n);
        memset(out, 0, n * out_len);
        if (streams) {
            quern_update_many(ctx, in, n);
            quern_final_many(ctx, outs, n);
        } else {
            quern_batch(n ? ctx[at_end ? n - 1 : 0] : &edges->start, out, in, n);
        }
        for (size_t i = 0; i < n; i++) {
            CHECK_BYTES(outs[i], edges->want[picks[i]], out_len);
        }
    }
}

/* The digests are checked elsewhere; here the two placements must agree. */
static void hash_guarded(const quern_alg *alg, guarded data, size_t len, bool at_end,
                         uint8_t *digest) {
    const quern_alg_info *info = quern_alg_describe(alg);
    size_t key_len = smaller(len < info->min_key_len ? info->min_key_len : len, info->max_key_len);
    key_len = smaller(key_len, 300);
    uint8_t *key = memset(place(room.key, key_len, at_end), 0x4b, key_len);
    size_t salt_len = smaller(key_len, info->max_salt_len);
    const uint8_t *salt = place(room.key, salt_len, at_end);
    quern_params params = {key, key_len, 0, salt, salt_len, salt, salt_len};
    quern_ctx *ctx = place(room.contexts, sizeof *ctx, at_end);
    const uint8_t *in = place(data, len, at_end);
    uint8_t *out = place(room.out, info->out_len, at_end);

    quern_hash(alg, out, in, len);
    if (info->standing == QUERN_KEYED_ONLY) {
        (key_len == 16 ? quern_siphash : quern_highway64)(key, in, len);
    }
    REQUIRE(quern_init(ctx, alg, &params) == 0);
    quern_update(ctx, in, len);
    memcpy(digest, out, quern_final(ctx, out));
    if (info->flags & QUERN_ALG_XOF) {
        quern_xof *xof = place(room.buffers, sizeof *xof, at_end);
        REQUIRE(quern_xof_init(xof, ctx) == 0);
        size_t xof_len = smaller(len, 4096);
        quern_xof_read(xof, place(room.out, xof_len, at_end), xof_len);
    }
}

static void check_guarded_singly(const quern_alg *alg, guarded zeros) {
    size_t unit = unit_len(alg);
    size_t every_up_to = quern_alg_describe(alg)->block_len + 1;
    size_t longest = unit == 1024 ? MAX_LEN : 20 * unit;
    for (size_t len = 0; len <= longest;
         len = len < every_up_to ? len + 1 : len / unit * unit + unit) {
        check_case("%s, guard pages, one message of %zu bytes", backend_name(), len);
        uint8_t digests[2][QUERN_MAX_DIGEST];
        hash_guarded(alg, zeros, len, false, digests[0]);
        hash_guarded(alg, zeros, len, true, digests[1]);
        CHECK_BYTES(digests[0], digests[1], quern_alg_describe(alg)->out_len);
    }
}

void test_guard_pages(const quern_alg *alg) {
    make_room();
    guarded zeros = guarded_alloc(MAX_LEN);
    edge_messages edges[2];
    make_edge_messages(&edges[0], alg, false);
    make_edge_messages(&edges[1], alg, true);
    for (backend way = {.alg = alg, .skip_masks = !full_run}; next_backend(&way);) {
        check_guarded_singly(alg, zeros);
        size_t lanes = live_lanes(alg);
        for (size_t n = 0; n <= 3 * lanes; n++) {
            if (full_run || n <= 3 || (n + 1) % lanes <= 2) {
                check_guarded_count(&edges[seeded_below(&rng, 2)], n, true);
                check_guarded_count(&edges[seeded_below(&rng, 2)], n, false);
            }
        }
    }
    guarded_free(edges[0].data);
    guarded_free(edges[1].data);
    guarded_free(zeros);
}

void test_alignment(const quern_alg *alg) {
    static _Alignas(64) uint8_t in_space[4096];
    static _Alignas(64) uint8_t out_space[64 + 3 * QUERN_MAX_DIGEST];
    static _Alignas(64) uint8_t key_space[128];
    static _Alignas(64) uint64_t ctx_space[8 + sizeof(quern_ctx) / 8];
    uint8_t message[2048 + 5];
    size_t len = 2 * unit_len(alg) + 5;
    seeded_fill(&rng, message, len);
    const quern_params usual = usual_params(alg, true);
    uint8_t want[QUERN_MAX_DIGEST];
    quern_ctx reference;
    REQUIRE(quern_init(&reference, alg, &usual) == 0);
    quern_update(&reference, message, len);
    size_t out_len = quern_final(&reference, want);

    for (backend way = {.alg = alg, .skip_masks = true}; next_backend(&way);) {
        for (size_t offset = 0; offset < 64; offset++) {
            check_case("%s, input at offset %zu", backend_name(), offset);
            quern_buf in = {memcpy(in_space + offset, message, len), len};
            uint8_t *out = out_space + (offset * 5 + 1) % 64;
            quern_ctx *ctx = (quern_ctx *)(ctx_space + offset % 8);
            quern_params params = usual;
            if (params.key_len) {
                params.key = memcpy(key_space + offset, usual.key, usual.key_len);
            }
            REQUIRE(quern_init(ctx, alg, &params) == 0);
            quern_batch(ctx, out, (quern_buf[]){in, in, in}, 3);
            CHECK_BYTES(out + 2 * out_len, want, out_len);
            /* One message's digest may overwrite it. */
            quern_update(ctx, in.data, len);
            quern_final(ctx, in_space + offset);
            CHECK_BYTES(in_space + offset, want, out_len);
        }
    }
}

static void check_null_in_batch(const quern_ctx *start, const uint8_t *empty_digest, size_t n) {
    static const uint8_t filler[200];
    size_t out_len = quern_out_len(start);
    quern_buf in[MAX_MESSAGES];
    quern_ctx *contexts = (quern_ctx *)room.contexts.start;
    quern_ctx *ctx[MAX_MESSAGES];
    void *outs[MAX_MESSAGES];
    for (size_t parity = 0; parity < 2; parity++) {
        for (size_t i = 0; i < n; i++) {
            in[i] = i % 2 == parity ? (quern_buf){NULL, 0} : (quern_buf){filler, sizeof filler};
            contexts[i] = *start;
            ctx[i] = &contexts[i];
            outs[i] = room.out.start + (n + i) * out_len;
        }
        quern_batch(start, room.out.start, in, n);
        quern_update_many(ctx, in, n);
        quern_final_many(ctx, outs, n);
        for (size_t i = parity; i < n; i += 2) {
            CHECK_BYTES(room.out.start + i * out_len, empty_digest, out_len);
            CHECK_BYTES(outs[i], empty_digest, out_len);
        }
    }
}

void test_null_pointers(const quern_alg *alg) {
    make_room();
    quern_params params = usual_params(alg, false);
    quern_ctx start;
    REQUIRE(quern_init(&start, alg, &params) == 0);
    uint8_t want[QUERN_MAX_DIGEST];
    uint8_t got[QUERN_MAX_DIGEST];
    size_t out_len = quern_final(&start, want);

    for (backend way = {.alg = alg, .skip_masks = true}; next_backend(&way);) {
        check_case("%s, null pointers", backend_name());
        quern_ctx ctx = start;
        quern_update(&ctx, NULL, 0);
        quern_final(&ctx, got);
        CHECK_BYTES(got, want, out_len);
        if (!params.key_len) {
            CHECK_EQUAL(quern_hash(alg, got, NULL, 0), out_len);
            CHECK_BYTES(got, want, out_len);
        }
        quern_xof xof;
        if (quern_xof_init(&xof, &ctx) == 0) {
            quern_xof_read(&xof, NULL, 0);
            quern_xof_read(&xof, got, out_len);
            CHECK_BYTES(got, want, out_len);
        }
        quern_batch(&start, NULL, NULL, 0);
        check_null_in_batch(&start, want, 1);
        check_null_in_batch(&start, want, live_lanes(alg) + 1);
    }
}
