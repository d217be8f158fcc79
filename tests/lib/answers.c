/* Digests that come from outside: the lists beside this file, and the public vectors. */
#include <stdlib.h>
#include <string.h>

#include "lib/cases.h"
#include "lib/suites.h"
#include "support/hex.h"
#include "support/shared.h"

static case_list read_own(const quern_alg *alg, const char *path) {
    case_list cases = {.alg = alg};
    FILE *file = fopen(path, "r");
    REQUIRE(file);
    cases_read(&cases, file, SIZE_MAX);
    return cases;
}

static bool has_prefix(const quern_alg *alg, const char *prefix) {
    return strncmp(quern_alg_describe(alg)->name, prefix, strlen(prefix)) == 0;
}

void test_known_answers(const quern_alg *alg) {
    case_list cases = read_own(alg, ANSWERS_DIR "/known.txt");
    CHECK(cases.count >= 2);
    check_everywhere(&cases, ALL_PATHS);
    cases_free(&cases);
}

static const char *vector_file(const quern_alg *alg) {
    static const char *const files[][2] = {
        {"md5", "vectors/md5.txt"},         {"sha1", "vectors/sha1.txt"},
        {"sha3-", "vectors/sha3.txt"},      {"shake", "vectors/sha3.txt"},
        {"shabal", "vectors/shabal.txt"},   {"sha", "vectors/sha2.txt"},
        {"blake2", "vectors/blake2.txt"},   {"blake3", "vectors/blake3.txt"},
        {"skein", "vectors/skein.txt"},     {"edonr", "vectors/edonr.txt"},
        {"highway", "vectors/highway.txt"}, {"siphash", "vectors/siphash.txt"},
    };
    size_t i = 0;
    while (!has_prefix(alg, files[i][0])) {
        i++;
        REQUIRE(i < LENGTH_OF(files));
    }
    return files[i][1];
}

void test_vectors(const quern_alg *alg) {
    FILE *file = shared_open(vector_file(alg));
    if (!file) {
        return;
    }
    case_list cases = {.alg = alg};
    cases_read(&cases, file, full_run ? SIZE_MAX : 32 * unit_len(alg));
    CHECK(cases.count >= 20);
    check_everywhere(&cases, ALL_PATHS);
    cases_free(&cases);
}

/* SHA-1 and SHA-2 hash the last three digests a thousand times; SHA-3 hashes the last one. */
void test_monte_carlo(const quern_alg *alg) {
    case_list cases = read_own(alg, ANSWERS_DIR "/monte-carlo.txt");
    size_t kept = has_prefix(alg, "sha3-") ? 1 : 3;
    for (size_t c = 0; c < cases.count; c++) {
        size_t len = cases.items[c].len;
        for (backend way = {.alg = alg, .skip_masks = true}; next_backend(&way);) {
            check_case("%s, Monte Carlo chain", backend_name());
            uint8_t chain[4 * 64];
            for (size_t i = 0; i < kept; i++) {
                memcpy(chain + i * len, cases.items[c].message, len);
            }
            for (int step = 0; step < 1000; step++) {
                quern_hash(alg, chain + kept * len, chain, kept * len);
                memmove(chain, chain + len, kept * len);
            }
            CHECK_BYTES(chain + kept * len, cases.items[c].want, len);
        }
    }
    cases_free(&cases);
}

/* See the head of bits.txt. */
static void fold_bit_messages(const quern_alg *alg, uint8_t *folded) {
    const quern_alg_info *info = quern_alg_describe(alg);
    uint8_t message[256];
    fill_pattern(message, sizeof message);
    memset(folded, 0, info->out_len);
    const size_t lengths[] = {0, info->block_len - 2, info->block_len - 1, info->block_len};
    for (size_t i = 0; i < LENGTH_OF(lengths); i++) {
        quern_ctx ctx;
        REQUIRE(quern_init(&ctx, alg, NULL) == 0);
        quern_update(&ctx, message, lengths[i]);
        for (unsigned count = 0; count < 8; count++) {
            uint8_t digest[QUERN_MAX_DIGEST];
            CHECK_EQUAL(quern_final_bits(&ctx, digest, 0xd3, count), info->out_len);
            for (size_t b = 0; b < info->out_len; b++) {
                folded[b] ^= digest[b];
            }
        }
    }
}

void test_final_bits(const quern_alg *alg) {
    bool takes_bits = has_prefix(alg, "sha3-") || has_prefix(alg, "shake");
    uint8_t digest[QUERN_MAX_DIGEST];
    quern_ctx ctx;
    for (int keyed = 0; keyed < 2; keyed++) {
        quern_params params = usual_params(alg, keyed);
        REQUIRE(quern_init(&ctx, alg, &params) == 0);
        CHECK_EQUAL(quern_final_bits(&ctx, digest, 1, 1) != 0, takes_bits && !params.key_len);
        CHECK_EQUAL(quern_final_bits(&ctx, digest, 1, 8), 0);
    }

    case_list cases = read_own(alg, ANSWERS_DIR "/bits.txt");
    if (CHECK_EQUAL(cases.count, takes_bits) && takes_bits) {
        for (backend way = {.alg = alg, .skip_masks = true}; next_backend(&way);) {
            check_case("%s, messages that end inside a byte", backend_name());
            fold_bit_messages(alg, digest);
            CHECK_BYTES(digest, cases.items->want, quern_alg_describe(alg)->out_len);
        }
    }
    cases_free(&cases);
}
