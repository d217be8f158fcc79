/* Reads the input as a sequence of API calls on a set of streams, under any feature mask or pinned
 * kernel. Each result must equal that of the portable kernel, given the same message afresh. */
#include <quern/quern.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/seeded.h"

enum { STREAMS = 70, MAX_PIECES = 24, MAX_OUT = 300, POOL = 1 << 18, WORK_LIMIT = 1 << 19 };

typedef struct {
    quern_ctx ctx;
    quern_params params;
    quern_buf pieces[MAX_PIECES];
    size_t piece_count;
    size_t len;
} stream;

static uint8_t pool[POOL];
static stream streams[STREAMS];
static const quern_alg *alg;
static unsigned mask;
static const quern_kernel *pinned;
static quern_buf script;
static size_t work;

static size_t next_byte(void) {
    if (!script.len) {
        return 0;
    }
    const uint8_t *at = script.data;
    script = (quern_buf){at + 1, script.len - 1};
    return *at;
}

/* Two bytes reach every short length, and the neighbours of multiples of blocks and chunks. */
static quern_buf next_piece(void) {
    size_t count = next_byte();
    size_t form = next_byte();
    const size_t units[] = {1, 1, quern_alg_describe(alg)->block_len, 512};
    size_t len = count * units[form % 4];
    len = len ? len + form / 4 % 3 - 1 : 0;
    len = work + len > WORK_LIMIT ? len % 256 : len;
    work += len;
    return (quern_buf){len || form & 16 ? pool + form : NULL, len};
}

static void apply_choice(void) {
    quern_cpu_allow(mask);
    quern_kernel_pin(alg, pinned);
}

static void reference(const stream *from, quern_buf more, uint8_t *out, size_t xof_len) {
    quern_cpu_allow(0);
    quern_ctx ctx;
    REQUIRE(quern_init(&ctx, alg, &from->params) == 0);
    /* Short updates keep the reference off the wide paths. */
    for (size_t i = 0; i <= from->piece_count; i++) {
        quern_buf piece = i < from->piece_count ? from->pieces[i] : more;
        for (size_t at = 0; at < piece.len; at += 251) {
            size_t left = piece.len - at;
            quern_update(&ctx, (const uint8_t *)piece.data + at, left < 251 ? left : 251);
        }
    }
    work += from->len + 256;
    quern_xof xof;
    if (xof_len) {
        REQUIRE(quern_xof_init(&xof, &ctx) == 0);
        for (size_t i = 0; i < xof_len; i++) {
            quern_xof_read(&xof, out + i, 1);
        }
    } else {
        quern_final(&ctx, out);
    }
    apply_choice();
}

static void expect(const stream *from, quern_buf more, const uint8_t *got) {
    uint8_t want[MAX_OUT];
    reference(from, more, want, 0);
    REQUIRE(memcmp(got, want, quern_out_len(&from->ctx)) == 0);
}

/* Gives an empty piece instead once the stream's record is full. */
static quern_buf record(stream *to, quern_buf piece) {
    if (to->piece_count == MAX_PIECES) {
        return (quern_buf){NULL, 0};
    }
    to->pieces[to->piece_count++] = piece;
    to->len += piece.len;
    return piece;
}

static void restart(stream *target) {
    stream fresh = {.params = {.key = pool + 7, .salt = pool + 9, .personal = pool + 11}};
    fresh.params.key_len = next_byte();
    fresh.params.out_len = next_byte();
    size_t salts = next_byte();
    fresh.params.salt_len = salts % 16;
    fresh.params.personal_len = salts / 16;
    if (quern_init(&fresh.ctx, alg, &fresh.params) == 0) {
        *target = fresh;
    }
}

static void run_batch(const stream *start) {
    size_t n = next_byte() % STREAMS;
    n = n * start->len > WORK_LIMIT ? 2 : n;
    quern_buf in[STREAMS] = {0};
    for (size_t i = 0; i < n; i++) {
        in[i] = next_piece();
    }
    size_t out_len = quern_out_len(&start->ctx);
    uint8_t *out = malloc(n * out_len + !n);
    REQUIRE(out);
    quern_batch(&start->ctx, out, in, n);
    for (size_t i = 0; i < n; i++) {
        expect(start, in[i], out + i * out_len);
    }
    free(out);
}

static void run_many(size_t first, bool finish) {
    static uint8_t digests[STREAMS][MAX_OUT];
    quern_ctx *ctx[STREAMS] = {0};
    void *out[STREAMS] = {0};
    quern_buf in[STREAMS] = {0};
    size_t n = next_byte() % STREAMS;
    for (size_t i = 0; i < n; i++) {
        stream *member = &streams[(first + i) % STREAMS];
        ctx[i] = &member->ctx;
        out[i] = digests[i];
        in[i] = finish ? (quern_buf){0} : record(member, next_piece());
    }
    if (!finish) {
        quern_update_many(ctx, in, n);
        return;
    }
    quern_final_many(ctx, out, n);
    for (size_t i = 0; i < n && work < 2 * WORK_LIMIT; i++) {
        expect(&streams[(first + i) % STREAMS], in[i], digests[i]);
    }
}

static void run_subtree(stream *target) {
    size_t len = (size_t)1024 << next_byte() % 8;
    quern_subtree_result subtree;
    if (target->piece_count < MAX_PIECES &&
        quern_subtree(&target->ctx, &subtree, pool, len, target->len) == 0) {
        REQUIRE(quern_update_subtree(&target->ctx, &subtree) == 0);
        work += record(target, (quern_buf){pool, len}).len;
    }
}

static void run_xof(const stream *from) {
    quern_xof xof;
    if (quern_xof_init(&xof, &from->ctx) != 0) {
        return;
    }
    static uint8_t got[4096];
    static uint8_t want[4096];
    size_t first = next_byte();
    size_t total = 1 + first + 13 * next_byte();
    quern_xof_read(&xof, got, first);
    size_t resume = next_byte() % (first + 1);
    resume = quern_xof_seek(&xof, resume) == 0 ? resume : first;
    quern_xof_read(&xof, got + resume, total - resume);
    reference(from, (quern_buf){0}, want, total);
    REQUIRE(memcmp(got, want, total) == 0);
    work += total;
}

static void check_final(const stream *target) {
    uint8_t digest[MAX_OUT];
    quern_final(&target->ctx, digest);
    expect(target, (quern_buf){0}, digest);
}

static void fork_from(stream *target, const stream *from) {
    quern_ctx copy;
    memset(&copy, 0xee, sizeof copy);
    quern_copy(&copy, &from->ctx);
    *target = *from;
    target->ctx = copy;
}

static void run_step(void) {
    size_t operation = next_byte();
    size_t index = next_byte() % STREAMS;
    stream *target = &streams[index];
    quern_buf piece;
    switch (operation % 10) {
    case 0:
        piece = record(target, next_piece());
        quern_update(&target->ctx, piece.data, piece.len);
        break;
    case 1:
        check_final(target);
        break;
    case 2:
        run_batch(target);
        break;
    case 3:
    case 4:
        run_many(index, operation % 10 == 4);
        break;
    case 5:
        fork_from(target, &streams[next_byte() % STREAMS]);
        break;
    case 6:
        restart(target);
        break;
    case 7:
        run_subtree(target);
        break;
    case 8:
        run_xof(target);
        break;
    default:
        mask = ~(unsigned)next_byte();
        pinned = quern_kernel_at(alg, index % 16);
        apply_choice();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static size_t algorithms;
    if (!algorithms) {
        seeded_fill(&(seeded){1}, pool, sizeof pool);
        do {
            algorithms++;
        } while (quern_alg_at(algorithms));
    }
    script = (quern_buf){data, size};
    alg = quern_alg_at(next_byte() % algorithms);
    mask = ~0U;
    pinned = NULL;
    work = 0;
    apply_choice();

    const quern_alg_info *info = quern_alg_describe(alg);
    size_t key_len = info->standing == QUERN_KEYED_ONLY ? info->min_key_len : 0;
    streams[0] = (stream){.params = {.key = pool, .key_len = key_len}};
    REQUIRE(quern_init(&streams[0].ctx, alg, &streams[0].params) == 0);
    for (size_t i = 1; i < STREAMS; i++) {
        streams[i] = streams[0];
    }
    while (script.len && work < WORK_LIMIT) {
        run_step();
    }
    check_final(&streams[0]);
    return 0;
}
