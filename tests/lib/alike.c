/* Batches with runs of one length take ways of their own, and so do long messages that lie whole
 * pages apart. The reference is one message at a time. */
#include <stdlib.h>

#include "lib/cases.h"
#include "lib/suites.h"

/* The messages overlap, so that they differ without taking much memory. */
static void add_run(case_list *cases, hash_case item, size_t count) {
    const size_t gap = 3;
    uint8_t *bytes = cases_own(cases, malloc(item.len + count * gap));
    seeded_fill(&rng, bytes, item.len + count * gap);
    item.params.out_len = quern_alg_describe(cases->alg)->out_len;
    quern_cpu_allow(0);
    for (size_t i = 0; i < count; i++) {
        uint8_t *want = cases_own(cases, malloc(item.params.out_len));
        quern_ctx ctx;
        item.message = bytes + i * gap;
        item.want = want;
        case_start(&ctx, cases->alg, &item);
        quern_update(&ctx, item.message, item.len);
        quern_final(&ctx, want);
        cases_add(cases, item);
    }
}

/* Every length of ending, in the smallest runs. */
static void check_short_runs(const quern_alg *alg) {
    const size_t longest = 2 * smaller(quern_alg_describe(alg)->block_len, 128) + 16;
    for (size_t len = 0; len <= longest; len++) {
        case_list run = {.alg = alg};
        add_run(&run, (hash_case){.params = usual_params(alg, seeded_below(&rng, 2)), .len = len},
                2 + seeded_below(&rng, 2));
        quern_cpu_allow(~0U);
        check_paths(&run, PATH_BATCH);
        cases_free(&run);
    }
}

void test_runs_of_one_length(const quern_alg *alg) {
    check_short_runs(alg);
    const size_t block = quern_alg_describe(alg)->block_len;
    const size_t lengths[] = {
        0,          1,          block * 7 / 8 - 1, block * 7 / 8, block - 1,    block,
        block + 32, block + 33, 2 * block,         4 * block - 1, 4 * block + 5};
    const size_t counts[] = {5, 13, 32, 67};
    case_list lists[2 * LENGTH_OF(lengths)];
    for (size_t i = 0; i < LENGTH_OF(lists); i++) {
        lists[i] = (case_list){.alg = alg};
        hash_case item = {.params = usual_params(alg, i % 2), .len = lengths[i / 2]};
        add_run(&lists[i], item, counts[i / 2 % 4]);
        if (i % 3 == 0) {
            item.len = seeded_below(&rng, 3 * block);
            add_run(&lists[i], item, counts[seeded_below(&rng, 4)]);
        }
    }
    for (backend way = {.alg = alg, .skip_masks = !full_run}; next_backend(&way);) {
        for (size_t i = 0; i < LENGTH_OF(lists); i++) {
            check_paths(&lists[i], PATH_BATCH);
        }
    }
    for (size_t i = 0; i < LENGTH_OF(lists); i++) {
        cases_free(&lists[i]);
    }
}

void test_pages_apart(const quern_alg *alg) {
    enum { PAGE = 4096, CROWD = 32, BLOCKS = 1024 };
    for (backend way = {.alg = alg, .skip_masks = true}; next_backend(&way);) {
        size_t lanes = live_lanes(alg);
        if (lanes < CROWD) {
            continue;
        }
        const size_t len = BLOCKS * quern_alg_describe(alg)->block_len + 100;
        const size_t out_len = quern_alg_describe(alg)->out_len;
        uint8_t *bytes = malloc(len + lanes * PAGE);
        quern_buf *in = malloc(lanes * sizeof *in);
        uint8_t *got = malloc(lanes * out_len);
        REQUIRE(bytes && in && got);
        seeded_fill(&rng, bytes, len + lanes * PAGE);
        quern_ctx start;
        REQUIRE(quern_init(&start, alg, NULL) == 0);
        for (size_t unlike = 0; unlike < 2; unlike++) {
            check_case("%s, %s lengths", backend_name(), unlike ? "unlike" : "like");
            for (size_t i = 0; i < lanes; i++) {
                in[i] = (quern_buf){bytes + i * PAGE, len - unlike * i};
            }
            quern_batch(&start, got, in, lanes);
            for (size_t i = 0; i < lanes; i++) {
                uint8_t want[QUERN_MAX_DIGEST];
                quern_hash(alg, want, in[i].data, in[i].len);
                CHECK_BYTES(got + i * out_len, want, out_len);
            }
        }
        free(got);
        free(in);
        free(bytes);
    }
}
