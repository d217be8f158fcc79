#include "contest.h"

#include "measure/race.h"
#include "ours.h"

#include <err.h>
#include <immintrin.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_OFFERS = 64, MAX_ENTRANTS = 48, HEAT_BYTES = 64 << 10, XOF_INPUT = 32, PAGE = 4096 };

/* A peer this much slower than its side's best in the heat does not run in the final. */
static const double HEAT_CUTOFF = 1.25;

struct task task;

static void (*offers[MAX_OFFERS])(void);
static size_t offer_count;

static struct entrant {
    struct contender contender;
    enum side side;
} entrants[MAX_ENTRANTS];
static size_t entrant_count;

static struct {
    struct shape shape;
    quern_buf *messages;
    size_t count, bytes;
    uint8_t *out, *expected;
} work;

void add_offer(void (*offer)(void)) {
    if (offer_count == MAX_OFFERS) {
        errx(1, "more than %d peers", MAX_OFFERS);
    }
    offers[offer_count++] = offer;
}

static void add_entrant(struct contender contender, enum side side) {
    if (entrant_count == MAX_ENTRANTS) {
        errx(1, "more than %d contenders", MAX_ENTRANTS);
    }
    if (!task.key_len) {
        contender.set_key = NULL;
    } else if (contender.set_key) {
        contender.set_key();
    }
    entrants[entrant_count++] = (struct entrant){contender, side};
}

void enter(struct contender contender) {
    const struct shape *shape = &work.shape;
    bool too_long =
        contender.max_len && shape->size != MIXED_SIZES && shape->size > contender.max_len;
    bool skips_the_key = contender.other_digest && shape->interface == NEW_KEY;
    if (too_long || skips_the_key || (contender.whole_only && shape->piece != SIZE_MAX) ||
        (contender.many && shape->interface < BATCH)) {
        return;
    }
    add_entrant(contender, contender.many ? MULTI_BUFFER_PEER : SINGLE_PEER);
}

static void *allocate(size_t size) {
    void *memory = aligned_alloc(PAGE, (size / PAGE + 1) * PAGE);
    if (!memory) {
        err(1, "%zu bytes", size);
    }
    return memory;
}

static const uint8_t *random_bytes(size_t len) {
    static uint8_t *bytes;
    static size_t capacity;
    if (len > capacity) {
        free(bytes);
        bytes = allocate(len);
        capacity = len;
        uint64_t state = 1;
        for (size_t at = 0; at < len; at += sizeof state) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            memcpy(bytes + at, &state, sizeof state);
        }
    }
    return bytes;
}

/* Messages lie end to end, as the blocks of a file do. The heat takes a sample of the work. */
static void lay_out_messages(bool for_heat) {
    const struct shape *shape = &work.shape;
    unsigned short seed[3] = {1, 2, 3};
    size_t size = shape->interface == XOF ? XOF_INPUT : shape->size;
    work.bytes = 0;
    for (work.count = 0; work.count < shape->count; work.count++) {
        size_t len = size == MIXED_SIZES ? (size_t)exp2(4 + 10 * erand48(seed)) : size;
        size_t heat_len = shape->count == 1 ? HEAT_BYTES : HEAT_BYTES / 8;
        work.messages[work.count].len = for_heat && len > heat_len ? heat_len : len;
        work.bytes += work.messages[work.count].len;
    }
    const uint8_t *next = random_bytes(work.bytes);
    for (size_t i = 0; i < work.count; next += work.messages[i++].len) {
        work.messages[i].data = next;
    }
}

/* Some peers return with the vector registers' upper halves in use, which would slow the next
 * contender's SSE and SHA-NI instructions. */
__attribute__((target("avx"))) static void clear_upper_halves(void) { _mm256_zeroupper(); }

static void run_entrant(void *state, size_t calls) {
    const struct contender contender = ((struct entrant *)state)->contender;
    const quern_buf *messages = work.messages;
    size_t count = work.count, piece = work.shape.piece, out_len = task.out_len;
    uint8_t *out = work.out;
    bool sets_key = contender.set_key && work.shape.interface == NEW_KEY;
    for (size_t call = 0; call < calls; call++) {
        if (sets_key) {
            contender.set_key();
        }
        if (contender.many) {
            contender.many(out, messages, count, piece);
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            contender.one(out + i * out_len, messages[i].data, messages[i].len, piece);
        }
    }
    if (__builtin_cpu_supports("avx")) {
        clear_upper_halves();
    }
}

/* Quern is the first entrant, so the others are held to its digests. */
static bool check_digests(void) {
    size_t len = work.count * task.out_len;
    bool agree = true;
    for (size_t i = 0; i < entrant_count; i++) {
        const struct contender *contender = &entrants[i].contender;
        memset(work.out, (int)i, len);
        run_entrant(&entrants[i], 1);
        if (i == 0) {
            memcpy(work.expected, work.out, len);
        } else if (!contender->other_digest && memcmp(work.expected, work.out, len) != 0) {
            warnx("%s%s, %s of %zu x %s: the digest differs from that of %s %s", task.alg,
                  task.key_len ? "+key" : "", interface_names[work.shape.interface], work.count,
                  format_size(work.shape.size).text, contender->name, contender->route);
            agree = false;
        }
    }
    return agree;
}

static struct outcome run_round(struct runner *runners, double ns_each) {
    struct outcome outcome = {.bytes = work.shape.interface == XOF ? task.out_len : work.bytes,
                              .digests_agree = check_digests()};
    for (size_t i = 0; i < entrant_count; i++) {
        runners[i] = (struct runner){.run = run_entrant, .state = &entrants[i]};
    }
    race(runners, entrant_count, ns_each, NULL);
    for (size_t i = 0; i < entrant_count; i++) {
        enum side side = entrants[i].side;
        if (!outcome.best[side].name || runners[i].ns_per_call < outcome.best[side].ns) {
            outcome.best[side].name = entrants[i].contender.name;
            outcome.best[side].ns = runners[i].ns_per_call;
        }
    }
    return outcome;
}

static bool drop_slow_peers(struct runner *runners) {
    lay_out_messages(true);
    struct outcome heat = run_round(runners, 0);
    size_t kept = 0;
    for (size_t i = 0; i < entrant_count; i++) {
        if (runners[i].ns_per_call <= HEAT_CUTOFF * heat.best[entrants[i].side].ns) {
            entrants[kept++] = entrants[i];
        }
    }
    entrant_count = kept;
    return heat.digests_agree;
}

struct outcome hold_contest(const struct shape *shape, const struct contest_options *options) {
    work.shape = *shape;
    work.messages = allocate(shape->count * sizeof *work.messages);
    work.out = allocate(shape->count * task.out_len);
    work.expected = allocate(shape->count * task.out_len);

    entrant_count = 0;
    add_entrant(ours_through(shape->interface), OURS);
    if (!options->ours_only && shape->interface >= BATCH) {
        add_entrant(ours_in_a_loop(shape->interface), OUR_LOOP);
    }
    for (size_t i = 0; !options->ours_only && i < offer_count; i++) {
        offers[i]();
    }

    struct runner runners[MAX_ENTRANTS];
    bool heat_agrees = options->show_all || drop_slow_peers(runners);
    lay_out_messages(false);
    struct outcome outcome = run_round(runners, options->ns_each);
    outcome.digests_agree &= heat_agrees;
    for (size_t i = 0; options->show_all && i < entrant_count; i++) {
        fprintf(stderr, "%8.3f GB/s  %s %s\n", (double)outcome.bytes / runners[i].ns_per_call,
                entrants[i].contender.name, entrants[i].contender.route);
    }
    free(work.messages);
    free(work.out);
    free(work.expected);
    return outcome;
}
