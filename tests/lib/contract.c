/* What quern.h promises apart from digests: the table, errors, and the helpers for secrets. */
#include <string.h>

#include "lib/harness.h"
#include "lib/suites.h"

static const uint8_t zeros[4096];

static int init_result(const quern_alg *alg, quern_params params) {
    quern_ctx ctx;
    return quern_init(&ctx, alg, &params);
}

static void check_key_limits(const quern_alg *alg, const quern_alg_info *info) {
    bool needs_key = info->standing == QUERN_KEYED_ONLY;
    quern_ctx ctx;
    uint8_t digest[QUERN_MAX_DIGEST];
    CHECK_EQUAL(quern_init(&ctx, alg, NULL), needs_key ? QUERN_ERR_KEY : 0);
    CHECK_EQUAL(quern_hash(alg, digest, zeros, 1), needs_key ? 0 : info->out_len);
    for (size_t len = 1; len <= 300; len++) {
        bool allowed = len >= info->min_key_len && len <= info->max_key_len;
        CHECK_EQUAL(init_result(alg, (quern_params){.key = zeros, .key_len = len}),
                    allowed ? 0 : QUERN_ERR_KEY);
    }
    /* A key that was lost on the way must not turn a MAC into a plain hash. */
    CHECK_EQUAL(init_result(alg, (quern_params){.key_len = 32}), QUERN_ERR_KEY);
}

void test_parameters(const quern_alg *alg) {
    const quern_alg_info *info = quern_alg_describe(alg);
    CHECK(quern_alg_find(info->name) == alg);
    CHECK(info->min_out_len >= 1 && info->min_out_len <= info->out_len);
    CHECK(info->out_len <= info->max_out_len && info->out_len <= QUERN_MAX_DIGEST);
    check_key_limits(alg, info);

    const quern_params usual = usual_params(alg, false);
    for (size_t len = 1; len <= 130; len++) {
        quern_params params = usual;
        params.out_len = len;
        bool allowed = len >= info->min_out_len && len <= info->max_out_len;
        CHECK_EQUAL(init_result(alg, params), allowed ? 0 : QUERN_ERR_OUT_LEN);
    }
    quern_params salted = usual;
    salted.salt = zeros;
    salted.salt_len = info->max_salt_len + 1;
    CHECK_EQUAL(init_result(alg, salted), QUERN_ERR_SALT);
    quern_params personal = usual;
    personal.personal = zeros;
    personal.personal_len = info->max_salt_len + 1;
    CHECK_EQUAL(init_result(alg, personal), QUERN_ERR_SALT);

    quern_ctx ctx;
    REQUIRE(quern_init(&ctx, alg, &usual) == 0);
    CHECK(quern_ctx_alg(&ctx) == alg);
    bool has_subtrees = info->flags & QUERN_ALG_SUBTREES;
    quern_subtree_result subtree = {.len = 2048};
    CHECK_EQUAL(quern_subtree(&ctx, &subtree, zeros, 2048, 0),
                has_subtrees ? 0 : QUERN_ERR_UNSUPPORTED);
    CHECK_EQUAL(quern_update_subtree(&ctx, &subtree), has_subtrees ? 0 : QUERN_ERR_UNSUPPORTED);
    quern_xof xof;
    int opened = quern_xof_init(&xof, &ctx);
    CHECK_EQUAL(opened, info->flags & QUERN_ALG_XOF ? 0 : QUERN_ERR_UNSUPPORTED);
    if (opened == 0) {
        CHECK_EQUAL(quern_xof_seek(&xof, 1), has_subtrees ? 0 : QUERN_ERR_UNSUPPORTED);
    }

    const quern_kernel *usual_kernel = quern_kernel_for(alg, SIZE_MAX);
    CHECK(quern_kernel_for(alg, 0) != NULL);
    quern_cpu_allow(0);
    const quern_kernel *portable = quern_kernel_for(alg, SIZE_MAX);
    CHECK_EQUAL(portable->features, 0);
    quern_cpu_allow(~0U);
    CHECK_EQUAL(quern_kernel_pin(alg, portable), 0);
    CHECK_EQUAL(quern_kernel_pin(alg, NULL), 0);
    CHECK(quern_kernel_for(alg, SIZE_MAX) == usual_kernel);
    const quern_alg *stranger = quern_alg_find(alg == quern_alg_find("md5") ? "sha1" : "md5");
    CHECK_EQUAL(quern_kernel_pin(stranger, portable), QUERN_ERR_UNSUPPORTED);
}

static void check_table(void) {
    char names[] = "md5 sha1 sha224 sha256 sha384 sha512 sha512-224 sha512-256 sha3-224 sha3-256 "
                   "sha3-384 sha3-512 shake128 shake256 blake2b blake2s blake2bp blake2sp blake3 "
                   "skein256 skein512 skein1024 edonr224 edonr256 edonr384 edonr512 shabal192 "
                   "shabal224 shabal256 shabal384 shabal512 highway64 highway128 highway256 "
                   "siphash siphash13";
    size_t count = 0;
    for (char *rest = names; rest; count++) {
        const char *name = strsep(&rest, " ");
        check_case("finding %s", name);
        CHECK(quern_alg_find(name) != NULL);
    }
    check_case("the table");
    CHECK(quern_alg_at(count - 1) && !quern_alg_at(count) && !quern_alg_at(SIZE_MAX));
    CHECK(!quern_alg_find("") && !quern_alg_find("sha") && !quern_alg_find("sha2560"));

    quern_ctx ctx;
    uint8_t digest[QUERN_MAX_DIGEST];
    CHECK_EQUAL(quern_init(&ctx, NULL, NULL), QUERN_ERR_ALG);
    CHECK_EQUAL(quern_hash(NULL, digest, zeros, 1), 0);
    CHECK_EQUAL(quern_ctx_size(), sizeof(quern_ctx));
    CHECK_EQUAL(quern_xof_size(), sizeof(quern_xof));
    CHECK(strcmp(quern_version(), QUERN_VERSION) == 0);
    for (int error = QUERN_ERR_EXHAUSTED; error <= 0; error++) {
        CHECK(strcmp(quern_strerror(error), quern_strerror(1)) != 0);
    }
}

static void check_subtree_ranges(void) {
    check_case("subtrees out of range");
    quern_ctx ctx;
    REQUIRE(quern_init(&ctx, quern_alg_find("blake3"), NULL) == 0);
    quern_subtree_result subtree;
    CHECK_EQUAL(quern_subtree(&ctx, &subtree, NULL, 0, 0), QUERN_ERR_RANGE);
    CHECK_EQUAL(quern_subtree(&ctx, &subtree, zeros, 1024, 0), QUERN_ERR_RANGE);
    CHECK_EQUAL(quern_subtree(&ctx, &subtree, zeros, 3072, 0), QUERN_ERR_RANGE);
    CHECK_EQUAL(quern_subtree(&ctx, &subtree, zeros, 4096, 2048), QUERN_ERR_RANGE);
    CHECK_EQUAL(quern_subtree(&ctx, &subtree, zeros, 2048, 2048), 0);

    quern_update(&ctx, zeros, 2047);
    const quern_ctx before = ctx;
    CHECK_EQUAL(quern_update_subtree(&ctx, &subtree), QUERN_ERR_RANGE);
    CHECK_BYTES(&ctx, &before, sizeof ctx);
    quern_update(&ctx, zeros, 1);
    static const uint64_t wrong_lengths[] = {0, 1024, 3072, 4096};
    for (size_t i = 0; i < LENGTH_OF(wrong_lengths); i++) {
        subtree.len = wrong_lengths[i];
        CHECK_EQUAL(quern_update_subtree(&ctx, &subtree), QUERN_ERR_RANGE);
    }
}

/* Runs of different algorithms, keyed and not, in one call. */
static void check_mixed_streams(void) {
    enum { STREAMS = 200 };
    static quern_ctx contexts[STREAMS];
    static uint8_t want[STREAMS][QUERN_MAX_DIGEST];
    static uint8_t got[STREAMS][QUERN_MAX_DIGEST];
    uint8_t data[3000];
    seeded_fill(&rng, data, sizeof data);
    quern_ctx *ctx[STREAMS];
    void *out[STREAMS];
    quern_buf in[STREAMS];
    check_case("streams of mixed algorithms");
    size_t index = 0;
    for (size_t i = 0; i < STREAMS; i++) {
        index += seeded_below(&rng, 3) == 0;
        index = quern_alg_at(index) ? index : 0;
        quern_params params = usual_params(quern_alg_at(index), seeded_below(&rng, 2));
        ctx[i] = &contexts[i];
        REQUIRE(quern_init(ctx[i], quern_alg_at(index), &params) == 0);
        in[i] = (quern_buf){data + i, seeded_below(&rng, sizeof data - i)};
        out[i] = got[i];
        quern_ctx alone = contexts[i];
        quern_update(&alone, in[i].data, in[i].len);
        quern_final(&alone, want[i]);
    }
    quern_update_many(ctx, in, STREAMS);
    quern_final_many(ctx, out, STREAMS);
    CHECK_BYTES(got, want, sizeof got);
}

static void check_empty_arguments(void) {
    check_case("null pointers with no length");
    quern_update_many(NULL, NULL, 0);
    quern_final_many(NULL, NULL, 0);
    quern_wipe(NULL, 0);
    CHECK_EQUAL(quern_equal(NULL, NULL, 0), 1);
    CHECK_EQUAL(quern_siphash(zeros, NULL, 0), quern_siphash(zeros, zeros, 0));
    CHECK_EQUAL(quern_siphash13(zeros, NULL, 0), quern_siphash13(zeros, zeros, 0));
    CHECK_EQUAL(quern_highway64(zeros, NULL, 0), quern_highway64(zeros, zeros, 0));
    uint64_t words[2][6];
    uint8_t keys[2][32];
    for (int i = 0; i < 2; i++) {
        const void *nothing = i ? zeros : NULL;
        quern_highway128(words[i], zeros, nothing, 0);
        quern_highway256(words[i] + 2, zeros, nothing, 0);
        quern_ctx ctx;
        quern_init_derive_key(&ctx, nothing, 0, 0);
        CHECK_EQUAL(quern_final(&ctx, keys[i]), 32);
    }
    CHECK_BYTES(words[0], words[1], sizeof words[0]);
    CHECK_BYTES(keys[0], keys[1], sizeof keys[0]);
}

static void check_secrets(void) {
    check_case("wipe and compare");
    const quern_alg *alg = quern_alg_find("sha256");
    quern_params params = usual_params(alg, true);
    quern_ctx ctx;
    REQUIRE(quern_init(&ctx, alg, &params) == 0);
    quern_wipe(&ctx, sizeof ctx);
    CHECK_BYTES(&ctx, zeros, sizeof ctx);

    uint8_t other[41] = {0};
    for (size_t bit = 0; bit < 8 * sizeof other; bit++) {
        other[bit / 8] = (uint8_t)(1U << bit % 8);
        CHECK_EQUAL(quern_equal(other, zeros, sizeof other), 0);
        CHECK_EQUAL(quern_equal(other, zeros, bit / 8), 1);
        other[bit / 8] = 0;
    }
}

void test_contract(void) {
    check_table();
    check_subtree_ranges();
    check_mixed_streams();
    check_empty_arguments();
    check_secrets();
}
