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
