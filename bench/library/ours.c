#include "ours.h"

#include <err.h>
#include <stdlib.h>

static const quern_alg *alg;
static quern_params params;
static quern_ctx start;

static void one_shot(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {
    (void)piece;
    quern_hash(alg, out, in, len);
}

static void one_shot_keyed(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {
    (void)piece;
    quern_batch(&start, out, &(quern_buf){in, len}, 1);
}

static void from_init(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {
    quern_ctx ctx;
    quern_init(&ctx, alg, &params);
    EACH_PIECE(quern_update(&ctx, in, n))
    quern_final(&ctx, out);
}

static void from_copy(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {
    quern_ctx ctx;
    quern_copy(&ctx, &start);
    EACH_PIECE(quern_update(&ctx, in, n))
    quern_final(&ctx, out);
}

static void batch(uint8_t *out, const quern_buf *in, size_t count, size_t piece) {
    (void)piece;
    quern_batch(&start, out, in, count);
}

static void streams(uint8_t *out, const quern_buf *in, size_t count, size_t piece) {
    enum { MAX_STREAMS = 1024 };
    static quern_ctx contexts[MAX_STREAMS];
    static quern_ctx *all[MAX_STREAMS], *live[MAX_STREAMS];
    static quern_buf pieces[MAX_STREAMS];
    static void *digests[MAX_STREAMS];
    if (count > MAX_STREAMS) {
        errx(2, "more than %d streams", MAX_STREAMS);
    }
    for (size_t i = 0; i < count; i++) {
        quern_copy(&contexts[i], &start);
        all[i] = &contexts[i];
        digests[i] = out + i * task.out_len;
    }
    for (size_t done = 0, live_count = count; live_count > 0; done += piece) {
        live_count = 0;
        for (size_t i = 0; i < count; i++) {
            if (in[i].len > done) {
                size_t left = in[i].len - done;
                pieces[live_count] =
                    (quern_buf){(const uint8_t *)in[i].data + done, left < piece ? left : piece};
                live[live_count++] = all[i];
            }
        }
        quern_update_many(live, pieces, live_count);
    }
    quern_final_many(all, digests, count);
}

/* The peers for these exist only on little-endian machines, where the words are the digest. */
#define DIRECT_CALL(name, call)                                                                    \
    static void name(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {                  \
        uint64_t *words = (uint64_t *)(void *)out;                                                 \
        (void)piece;                                                                               \
        call;                                                                                      \
    }
DIRECT_CALL(siphash, *words = quern_siphash(task.key, in, len))
DIRECT_CALL(siphash13, *words = quern_siphash13(task.key, in, len))
DIRECT_CALL(highway64, *words = quern_highway64(task.key, in, len))
DIRECT_CALL(highway128, quern_highway128(words, task.key, in, len))
DIRECT_CALL(highway256, quern_highway256(words, task.key, in, len))

static hash_one *direct_call(void) {
    static const struct {
        const char *alg;
        hash_one *call;
    } calls[] = {{"siphash", siphash},
                 {"siphash13", siphash13},
                 {"highway64", highway64},
                 {"highway128", highway128},
                 {"highway256", highway256}};
    for (size_t i = 0; i < COUNT(calls); i++) {
        if (task_is(calls[i].alg)) {
            return calls[i].call;
        }
    }
    return NULL;
}

bool ours_serves(enum interface interface) {
    switch (interface) {
    case ONE_SHOT:
        return !direct_call();
    case DIRECT:
        return direct_call();
    case NEW_KEY:
        return task.key_len && !direct_call();
    case XOF:
        return !task.key_len &&
               (quern_alg_describe(quern_alg_find(task.alg))->flags & QUERN_ALG_XOF);
    default:
        return true;
    }
}

struct contender ours_through(enum interface interface) {
    alg = quern_alg_find(task.alg);
    params = (quern_params){.key = task.key, .key_len = task.key_len, .out_len = task.out_len};
    int error = quern_init(&start, alg, &params);
    if (error) {
        errx(1, "%s: %s", task.alg, quern_strerror(error));
    }
    hash_one *one[INTERFACE_COUNT] = {[ONE_SHOT] = task.key_len ? one_shot_keyed : one_shot,
                                      [DIRECT] = direct_call(),
                                      [NEW_KEY] = from_init,
                                      [STREAM] = task.key_len ? from_copy : from_init,
                                      [XOF] = from_init};
    hash_many *many[INTERFACE_COUNT] = {[BATCH] = batch, [STREAMS] = streams};
    return (struct contender){"Quern", interface_names[interface], .one = one[interface],
                              .many = many[interface]};
}

struct contender ours_in_a_loop(enum interface interface) {
    enum interface single = direct_call() ? DIRECT : task.key_len ? STREAM : ONE_SHOT;
    struct contender loop = ours_through(interface == STREAMS ? STREAM : single);
    loop.name = "loop";
    return loop;
}
