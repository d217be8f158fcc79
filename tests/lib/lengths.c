/* Every short length, and the lengths round each boundary, where a wide path might take the last
 * block too early. The reference is portable code fed a byte at a time, which has no wide path. */
#include <stdlib.h>

#include "lib/cases.h"
#include "lib/suites.h"

static case_list prefixes(const quern_alg *alg, bool keyed, size_t every_up_to, size_t longest) {
    case_list cases = {.alg = alg};
    uint8_t *message = cases_own(&cases, malloc(longest + 1));
    seeded_fill(&rng, message, longest + 1);
    hash_case item = {.params = usual_params(alg, keyed), .message = message};
    item.params.out_len = quern_alg_describe(alg)->out_len;
    size_t unit = unit_len(alg);
    size_t block = quern_alg_describe(alg)->block_len;

    quern_cpu_allow(0);
    quern_ctx ctx;
    case_start(&ctx, alg, &item);
    for (; item.len <= longest; item.len++) {
        size_t step = item.len <= 3 * unit ? block : unit;
        if (item.len <= every_up_to || (item.len + 1) % step <= 2) {
            uint8_t *want = cases_own(&cases, malloc(item.params.out_len));
            quern_final(&ctx, want);
            item.want = want;
            cases_add(&cases, item);
        }
        quern_update(&ctx, message + item.len, 1);
    }
    return cases;
}

void test_lengths(const quern_alg *alg) {
    const quern_alg_info *info = quern_alg_describe(alg);
    size_t unit = unit_len(alg);
    size_t units = info->flags & QUERN_ALG_SUBTREES ? 34 : 6;

    case_list cases = prefixes(alg, true, info->block_len + 1, units * unit + 1);
    check_everywhere(&cases, ALL_PATHS);
    cases_free(&cases);

    if (full_run) {
        cases = prefixes(alg, false, 4096, 4 * units * unit + 4096);
        check_everywhere(&cases, PATH_WHOLE | PATH_BATCH);
        cases_free(&cases);
    }
}

enum { MOST_BACKLOG = 1100, MOST_AFTER = 300 };

/* `want` has the digest of each prefix of `message`, and `start` has seen `seen` bytes of it. */
static void check_continuations(const quern_ctx *start, const uint8_t *message, size_t seen,
                                uint8_t (*want)[QUERN_MAX_DIGEST]) {
    static const size_t lengths[] = {MOST_AFTER, 0, 1, 33, 128, 257};
    enum { COUNT = LENGTH_OF(lengths) };
    quern_ctx copies[COUNT];
    quern_ctx *ctx[COUNT];
    quern_buf in[COUNT];
    uint8_t batch[COUNT * QUERN_MAX_DIGEST];
    uint8_t streamed[COUNT][QUERN_MAX_DIGEST];
    void *out[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        copies[i] = *start;
        ctx[i] = &copies[i];
        in[i] = (quern_buf){message + seen, lengths[i]};
        out[i] = streamed[i];
    }
    size_t out_len = quern_out_len(start);
    quern_final_many(ctx, out, COUNT);
    CHECK_BYTES(streamed[1], want[seen], out_len);
    quern_batch(start, batch, in, COUNT);
    quern_update_many(ctx, in, COUNT);
    quern_final_many(ctx, out, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        CHECK_BYTES(batch + i * out_len, want[seen + lengths[i]], out_len);
        CHECK_BYTES(streamed[i], want[seen + lengths[i]], out_len);
    }
}

/* More bytes than the context could hold. */
static void check_backlog_is_bounded(const quern_ctx *empty) {
    uint8_t message[2 * sizeof(quern_ctx)];
    seeded_fill(&rng, message, sizeof message);
    uint8_t want[QUERN_MAX_DIGEST];
    uint8_t got[QUERN_MAX_DIGEST];
    quern_batch(empty, want, &(quern_buf){message, sizeof message}, 1);
    quern_ctx ctx = *empty;
    for (size_t i = 0; i < sizeof message; i++) {
        quern_update(&ctx, message + i, 1);
    }
    size_t out_len = quern_final(&ctx, got);
    CHECK_BYTES(got, want, out_len);
}

/* Small updates may wait in the context, many blocks deep. Every call must take them into account.
 */
void test_backlog(const quern_alg *alg) {
    static uint8_t message[MOST_BACKLOG + MOST_AFTER];
    static uint8_t want[sizeof message + 1][QUERN_MAX_DIGEST];
    seeded_fill(&rng, message, sizeof message);
    for (int keyed = 0; keyed < 2; keyed++) {
        quern_params params = usual_params(alg, keyed);
        quern_ctx empty;
        REQUIRE(quern_init(&empty, alg, &params) == 0);
        check_backlog_is_bounded(&empty);
        for (size_t len = 0; len <= sizeof message; len++) {
            quern_batch(&empty, want[len], &(quern_buf){message, len}, 1);
        }
        for (backend way = {.alg = alg, .skip_masks = true}; next_backend(&way);) {
            quern_ctx ctx = empty;
            for (size_t seen = 1; seen <= MOST_BACKLOG; seen++) {
                quern_update(&ctx, message + seen - 1, 1);
                if (full_run || seen % 149 == 0 || (seen >= 1023 && seen <= 1025)) {
                    check_case("%s, after %zu updates of a byte", backend_name(), seen);
                    check_continuations(&ctx, message, seen, want);
                }
            }
        }
    }
}
