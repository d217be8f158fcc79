#include <stdlib.h>
#include <string.h>

#include "lib/cases.h"

enum { MAX_OUT = 16384, MAX_STREAMS = 160, UNWRITTEN = 0x5c };

static uint8_t got[MAX_OUT + 1];

static void name_case(const char *path, const hash_case *item) {
    check_case("%s, %s: message %zu, key %zu, output %zu bytes", backend_name(), path, item->len,
               item->params.key_len, item->params.out_len);
}

static uint8_t *blank_output(const hash_case *item) {
    REQUIRE(item->params.out_len <= MAX_OUT);
    return memset(got, UNWRITTEN, item->params.out_len + 1);
}

static void check_output(const hash_case *item, size_t written) {
    CHECK_EQUAL(written, item->params.out_len);
    CHECK_BYTES(got, item->want, item->params.out_len);
    CHECK_EQUAL(got[item->params.out_len], UNWRITTEN);
}

/* A mix of empty, tiny, whole-unit, and large pieces. */
static size_t piece_len(size_t unit, size_t left) {
    switch (seeded_below(&rng, 4)) {
    case 0:
        return smaller(seeded_below(&rng, 4), left);
    case 1:
        return smaller(unit * (1 + seeded_below(&rng, 3)), left);
    case 2:
        return seeded_below(&rng, left + 1);
    default:
        return seeded_below(&rng, 2) ? left : left - left / 2;
    }
}

static void check_direct_call(const char *name, const hash_case *item) {
    const uint8_t *key = item->params.key;
    uint64_t words[4];
    if (strcmp(name, "siphash") == 0) {
        words[0] = quern_siphash(key, item->message, item->len);
    } else if (strcmp(name, "siphash13") == 0) {
        words[0] = quern_siphash13(key, item->message, item->len);
    } else if (strcmp(name, "highway64") == 0) {
        words[0] = quern_highway64(key, item->message, item->len);
    } else if (strcmp(name, "highway128") == 0) {
        quern_highway128(words, key, item->message, item->len);
    } else {
        REQUIRE(strcmp(name, "highway256") == 0);
        quern_highway256(words, key, item->message, item->len);
    }
    for (size_t i = 0; i < item->params.out_len; i++) {
        got[i] = (uint8_t)(words[i / 8] >> i % 8 * 8); // NOLINT(*UndefinedBinaryOperatorResult)
    }
    CHECK_BYTES(got, item->want, item->params.out_len);
}

static void check_whole(const quern_alg *alg, const hash_case *item) {
    quern_ctx ctx;
    case_start(&ctx, alg, item);
    quern_update(&ctx, item->message, item->len);
    CHECK_EQUAL(quern_out_len(&ctx), item->params.out_len);
    check_output(item, quern_final(&ctx, blank_output(item)));

    const quern_alg_info *info = quern_alg_describe(alg);
    const quern_params *params = &item->params;
    if (info->standing == QUERN_KEYED_ONLY) {
        name_case("direct call", item);
        check_direct_call(info->name, item);
    } else if (!params->key_len && !params->salt_len && !params->personal_len && !item->purpose &&
               params->out_len == info->out_len) {
        name_case("quern_hash", item);
        check_output(item, quern_hash(alg, blank_output(item), item->message, item->len));
    }
}

/* Whatever the copy leaves out is rubbish, in both contexts. */
static quern_ctx *copy_to(quern_ctx *to, quern_ctx *from) {
    memset(to, 0xee, sizeof *to);
    quern_copy(to, from);
    quern_copy(to, to);
    memset(from, 0xee, sizeof *from);
    return to;
}

static void check_pieces(const quern_alg *alg, const hash_case *item) {
    quern_ctx homes[2];
    case_start(&homes[1], alg, item);
    quern_ctx *ctx = copy_to(&homes[0], &homes[1]);
    size_t unit = unit_len(alg);
    for (size_t done = 0; done < item->len;) {
        size_t len = piece_len(unit, item->len - done);
        quern_update(ctx, item->message + done, len);
        done += len;
        if (seeded_below(&rng, 4) == 0) {
            quern_ctx *fork = &homes[ctx == homes];
            *fork = *ctx;
            quern_final(ctx, got);
            CHECK_BYTES(ctx, fork, sizeof *ctx);
            memset(ctx, 0xee, sizeof *ctx);
            ctx = fork;
        }
        if (seeded_below(&rng, 4) == 0) {
            ctx = copy_to(&homes[ctx == homes], ctx);
        }
    }
    check_output(item, quern_final(ctx, blank_output(item)));
}

static void check_prefix(const quern_alg *alg, const hash_case *item) {
    quern_ctx start;
    case_start(&start, alg, item);
    size_t prefix = piece_len(unit_len(alg), item->len);
    /* Small updates may be left waiting in the context, several blocks deep. */
    size_t step = prefix < 4096 && seeded_below(&rng, 2) ? 1 + seeded_below(&rng, 300) : prefix;
    for (size_t done = 0; done < prefix; done += step) {
        quern_update(&start, item->message + done, smaller(step, prefix - done));
    }
    quern_buf rest = {item->message + prefix, item->len - prefix};
    quern_batch(&start, blank_output(item), &rest, 1);
    check_output(item, item->params.out_len);

    /* A batch of one may take a short cut. */
    size_t out_len = item->params.out_len;
    if (3 * out_len <= MAX_OUT && rest.len <= 4096) {
        quern_batch(&start, got, (quern_buf[]){rest, {rest.data, rest.len / 2}, rest}, 3);
        CHECK_BYTES(got, item->want, out_len);
        CHECK_BYTES(got + 2 * out_len, item->want, out_len);
    }
}

static void check_xof(const quern_alg *alg, const hash_case *item) {
    quern_ctx ctx;
    case_start(&ctx, alg, item);
    quern_update(&ctx, item->message, item->len);
    quern_xof xof;
    CHECK_EQUAL(quern_xof_init(&xof, &ctx), 0);
    memset(&ctx, 0xee, sizeof ctx);
    size_t out_len = item->params.out_len;
    blank_output(item);
    for (size_t done = 0; done < out_len;) {
        size_t len = piece_len(quern_alg_describe(alg)->block_len, out_len - done);
        quern_xof_read(&xof, got + done, len);
        done += len;
    }
    check_output(item, out_len);

    if (quern_alg_describe(alg)->flags & QUERN_ALG_SUBTREES) {
        size_t offset = seeded_below(&rng, out_len);
        CHECK_EQUAL(quern_xof_seek(&xof, offset), 0);
        quern_xof_read(&xof, got, out_len - offset);
        CHECK_BYTES(got, item->want + offset, out_len - offset);
    }
}

static void check_subtrees(const quern_alg *alg, const hash_case *item) {
    quern_ctx ctx;
    case_start(&ctx, alg, item);
    size_t done = 0;
    while (item->len - done >= 2048) {
        size_t len = 2048;
        while (done % (2 * len) == 0 && 2 * len <= item->len - done && seeded_below(&rng, 8)) {
            len *= 2;
        }
        if (seeded_below(&rng, 4)) {
            quern_subtree_result subtree;
            CHECK_EQUAL(quern_subtree(&ctx, &subtree, item->message + done, len, done), 0);
            CHECK_EQUAL(quern_update_subtree(&ctx, &subtree), 0);
        } else {
            quern_update(&ctx, item->message + done, len);
        }
        done += len;
    }
    quern_update(&ctx, item->message + done, item->len - done);
    check_output(item, quern_final(&ctx, blank_output(item)));
}

static bool same_bytes(const void *a, size_t a_len, const void *b, size_t b_len) {
    return a_len == b_len && (a_len == 0 || memcmp(a, b, a_len) == 0);
}

static bool same_start(const hash_case *first, const hash_case *second) {
    const quern_params *a = &first->params;
    const quern_params *b = &second->params;
    return first->purpose == second->purpose && a->out_len == b->out_len &&
           same_bytes(a->key, a->key_len, b->key, b->key_len) &&
           same_bytes(a->salt, a->salt_len, b->salt, b->salt_len) &&
           same_bytes(a->personal, a->personal_len, b->personal, b->personal_len);
}

/* These two take a run of cases and give how many of them they checked. */

static size_t check_batch(const quern_alg *alg, const hash_case *items, size_t available) {
    size_t n = 1;
    while (n < available && same_start(items, &items[n])) {
        n++;
    }
    size_t out_len = items->params.out_len;
    quern_buf *in = malloc(n * sizeof *in);
    uint8_t *out = malloc(n * out_len);
    REQUIRE(in && out);
    for (size_t i = 0; i < n; i++) {
        in[i] = (quern_buf){items[i].message, items[i].len};
    }
    quern_ctx start;
    case_start(&start, alg, items);
    check_case("%s, batch of %zu", backend_name(), n);
    quern_batch(&start, out, in, n);
    for (size_t i = 0; i < n; i++) {
        if (memcmp(out + i * out_len, items[i].want, out_len) != 0) {
            name_case("batch", &items[i]);
        }
        CHECK_BYTES(out + i * out_len, items[i].want, out_len);
    }
    free(out);
    free(in);
    return n;
}

static size_t check_streams(const quern_alg *alg, const hash_case *items, size_t available) {
    static quern_ctx contexts[MAX_STREAMS];
    quern_ctx *ctx[MAX_STREAMS];
    void *out[MAX_STREAMS];
    quern_buf in[MAX_STREAMS];
    size_t done[MAX_STREAMS] = {0};
    size_t n = smaller(available, 1 + seeded_below(&rng, MAX_STREAMS));
    size_t unit = unit_len(alg);
    check_case("%s, %zu streams", backend_name(), n);
    for (size_t i = 0; i < n; i++) {
        ctx[i] = &contexts[i];
        case_start(ctx[i], alg, &items[i]);
        out[i] = malloc(items[i].params.out_len);
        REQUIRE(out[i]);
    }
    for (bool more = true; more;) {
        more = false;
        for (size_t i = 0; i < n; i++) {
            in[i] =
                (quern_buf){items[i].message + done[i], piece_len(unit, items[i].len - done[i])};
            done[i] += in[i].len;
            more |= done[i] < items[i].len;
        }
        quern_update_many(ctx, in, n);
        if (!more || seeded_below(&rng, 16) == 0) {
            quern_final_many(ctx, out, n);
        }
    }
    for (size_t i = 0; i < n; i++) {
        if (memcmp(out[i], items[i].want, items[i].params.out_len) != 0) {
            name_case("many streams", &items[i]);
        }
        CHECK_BYTES(out[i], items[i].want, items[i].params.out_len);
        free(out[i]);
    }
    return n;
}

void check_paths(const case_list *cases, unsigned paths) {
    static const struct {
        unsigned path;
        unsigned needs_flags;
        const char *name;
        void (*check)(const quern_alg *, const hash_case *);
    } singly[] = {
        {PATH_WHOLE, 0, "one update", check_whole},
        {PATH_PIECES, 0, "pieces", check_pieces},
        {PATH_PREFIX, 0, "batch after a prefix", check_prefix},
        {PATH_XOF, QUERN_ALG_XOF, "XOF reader", check_xof},
        {PATH_SUBTREES, QUERN_ALG_SUBTREES, "subtrees", check_subtrees},
    };
    unsigned flags = quern_alg_describe(cases->alg)->flags;
    for (size_t p = 0; p < LENGTH_OF(singly); p++) {
        if (paths & singly[p].path && !(singly[p].needs_flags & ~flags)) {
            for (size_t i = 0; i < cases->count; i++) {
                name_case(singly[p].name, &cases->items[i]);
                singly[p].check(cases->alg, &cases->items[i]);
            }
        }
    }
    for (size_t i = 0; paths & PATH_BATCH && i < cases->count;) {
        i += check_batch(cases->alg, cases->items + i, cases->count - i);
    }
    for (size_t i = 0; paths & PATH_STREAMS && i < cases->count;) {
        i += check_streams(cases->alg, cases->items + i, cases->count - i);
    }
}

void check_everywhere(const case_list *cases, unsigned paths) {
    for (backend way = {.alg = cases->alg}; next_backend(&way);) {
        check_paths(cases, way.masked ? paths & (PATH_BATCH | PATH_STREAMS) : paths);
    }
}
