/* Lengths that overflow a 32-bit count of bits or of bytes. All messages are zeros. */
#include <stdlib.h>
#include <string.h>

#include "lib/harness.h"
#include "support/guard.h"
#include "support/hex.h"
#include "support/shared.h"

enum { PIECE = (1 << 20) + 1 };

#define PAST_4_GIB ((UINT64_C(1) << 32) + 5)

typedef struct {
    quern_ctx start;
    uint64_t len;
    uint8_t want[QUERN_MAX_DIGEST];
} large_case;

static void name_case(const quern_alg *alg, const large_case *item, const char *path) {
    check_case("%s, %llu bytes, %s", quern_alg_describe(alg)->name, (unsigned long long)item->len,
               path);
}

static void check_digest(const quern_ctx *ctx, const large_case *item) {
    uint8_t got[QUERN_MAX_DIGEST];
    size_t len = quern_final(ctx, got);
    CHECK_BYTES(got, item->want, len);
}

/* Stops `short_by` bytes before the end. */
static quern_ctx stream(const large_case *item, size_t short_by) {
    static const uint8_t zeros[PIECE];
    quern_ctx ctx = item->start;
    for (uint64_t left = item->len - short_by; left;) {
        size_t len = left < PIECE ? (size_t)left : PIECE;
        quern_update(&ctx, zeros, len);
        left -= len;
    }
    return ctx;
}

/* The lanes take over just before the counter's carry. */
static void check_streamed(const quern_alg *alg, const large_case *item) {
    enum { LANES = 20, TAIL = 5000 };
    static const uint8_t zeros[TAIL];
    static quern_ctx contexts[LANES];
    quern_ctx *ctx[LANES];
    quern_buf in[LANES];
    uint8_t got[LANES * QUERN_MAX_DIGEST];
    name_case(alg, item, "in pieces");
    const quern_ctx nearly = stream(item, TAIL);
    size_t out_len = quern_out_len(&nearly);
    for (backend way = {.alg = alg, .skip_masks = true}; next_backend(&way);) {
        name_case(alg, item, backend_name());
        for (size_t i = 0; i < LANES; i++) {
            contexts[i] = nearly;
            ctx[i] = &contexts[i];
            in[i] = (quern_buf){zeros, TAIL};
        }
        quern_batch(&nearly, got, in, LANES);
        CHECK_BYTES(got + out_len, item->want, out_len);
        quern_update_many(ctx, in, LANES);
        check_digest(ctx[1], item);
        contexts[0] = nearly;
        quern_update(ctx[0], zeros, TAIL);
        check_digest(ctx[0], item);
    }
}

static void check_in_one_call(const quern_alg *alg, const large_case *item) {
    size_t len = (size_t)item->len;
    if (len != item->len) {
        return;
    }
    guarded zeros = guarded_alloc(len);
    name_case(alg, item, "one byte, then nearly all in one call");
    size_t most = smaller(len - 1, UINT32_MAX);
    quern_ctx ctx = item->start;
    quern_update(&ctx, zeros.start, 1);
    quern_update(&ctx, zeros.end - most, most);
    quern_update(&ctx, zeros.start, len - 1 - most);
    check_digest(&ctx, item);

    name_case(alg, item, "in a batch");
    size_t out_len = quern_out_len(&ctx);
    uint8_t got[2 * QUERN_MAX_DIGEST];
    quern_batch(&item->start, got, (quern_buf[]){{zeros.start, PIECE}, {zeros.end - len, len}}, 2);
    CHECK_BYTES(got + out_len, item->want, out_len);
    guarded_free(zeros);
}

static void parse_case(large_case *item, const quern_alg *alg, char *fields) {
    const char *key_hex = strsep(&fields, " ");
    const char *message = strsep(&fields, " ");
    const char *digest_hex = strsep(&fields, "\n");
    REQUIRE(digest_hex && strncmp(message, "zero:", 5) == 0);
    item->len = strtoull(message + 5, NULL, 10);
    quern_params params = {0};
    uint8_t *key = vector_bytes(key_hex, &params.key_len);
    uint8_t *digest = vector_bytes(digest_hex, &params.out_len);
    params.key = key;
    REQUIRE(params.out_len <= sizeof item->want && quern_init(&item->start, alg, &params) == 0);
    memcpy(item->want, digest, params.out_len);
    free(key);
    free(digest);
}

static bool check_published(const quern_alg *alg) {
    FILE *file = shared_open("vectors/large.txt");
    bool found = false;
    char line[512];
    while (file && fgets(line, sizeof line, file)) {
        char *fields = line;
        if (strcmp(strsep(&fields, " "), quern_alg_describe(alg)->name) == 0) {
            large_case item;
            parse_case(&item, alg, fields);
            check_streamed(alg, &item);
            check_in_one_call(alg, &item);
            found = true;
        }
    }
    if (file) {
        fclose(file);
    }
    return found;
}

static void test_long_input(const quern_alg *alg) {
    static const char *const one_of_each_family[] = {
        "md5",       "sha1",     "sha256",   "sha512",    "sha3-256",   "blake2b",
        "blake2s",   "blake2bp", "blake2sp", "blake3",    "skein256",   "skein512",
        "skein1024", "edonr256", "edonr512", "shabal256", "highway256", "siphash"};
    if (check_published(alg) || sizeof(size_t) == 4) {
        return;
    }
    /* With no published answer, one call must at least agree with many. */
    for (size_t i = 0; i < LENGTH_OF(one_of_each_family); i++) {
        if (alg == quern_alg_find(one_of_each_family[i])) {
            large_case item = {.len = PAST_4_GIB};
            quern_params params = usual_params(alg, false);
            REQUIRE(quern_init(&item.start, alg, &params) == 0);
            quern_ctx streamed = stream(&item, 0);
            quern_final(&streamed, item.want);
            check_in_one_call(alg, &item);
        }
    }
}

static void test_long_output(const quern_alg *alg) {
    if (!(quern_alg_describe(alg)->flags & QUERN_ALG_XOF) || sizeof(size_t) == 4) {
        return;
    }
    quern_ctx ctx;
    quern_xof whole;
    REQUIRE(quern_init(&ctx, alg, NULL) == 0 && quern_xof_init(&whole, &ctx) == 0);
    static uint8_t piece[PIECE];
    quern_xof_read(&whole, piece, 1);
    quern_xof pieces = whole;
    guarded out = guarded_alloc(UINT32_MAX);
    quern_xof_read(&whole, out.end - UINT32_MAX, UINT32_MAX);
    for (size_t left = UINT32_MAX; left;) {
        size_t len = smaller(left, PIECE);
        quern_xof_read(&pieces, piece, len);
        CHECK_BYTES(out.end - left, piece, len);
        left -= len;
    }
    guarded_free(out);
}

int main(int argc, char **argv) {
    static const suite suites[] = {
        {"input", .per_algorithm = test_long_input},
        {"output", .per_algorithm = test_long_output},
    };
    return run_suites(argc, argv, suites, LENGTH_OF(suites));
}
