/* Runs the library on a simulated clock, and prints as Markdown how long a tuple's ISNs stay in
 * order and how soon they wrap. Fails if one steps back, or breaks the calculated bound. */
#include <quern/net.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/seeded.h"

enum { TUPLES = 16, SECONDS = 300000, SEED = 6528, SHORTEST_EPOCH = 300 };

#define SECOND UINT64_C(1000000000)
#define HALF_CIRCLE (UINT64_C(1) << 31)
#define CIRCLE (UINT64_C(1) << 32)

typedef enum { NO_REKEY, OWN_SCHEDULE, SHORTEST_SCHEDULE } schedule;

/* How far each tuple's ISN has moved by each second, not reduced modulo 2^32. */
static uint64_t travelled[TUPLES][SECONDS];

static int seeded_entropy(void *rng, void *out, size_t len) {
    seeded_fill(rng, out, len);
    return 0;
}

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "isn_order: failed: %s\n", what);
        exit(1);
    }
}

static void simulate(unsigned tick_ns, schedule rekeys) {
    seeded rng = {SEED};
    quern_net_config config = {.entropy = seeded_entropy,
                               .entropy_arg = &rng,
                               .backend = QUERN_NET_SIPHASH,
                               .isn_mode =
                                   rekeys == NO_REKEY ? QUERN_ISN_RFC6528 : QUERN_ISN_TWO_SECRETS,
                               .tick_ns = tick_ns};
    quern_net net;
    require(quern_net_init(&net, &config) == 0, "the context opens");
    quern_tuple4 tuples[TUPLES];
    seeded_fill(&rng, tuples, sizeof tuples);
    quern_tcp_seq seqs[2][TUPLES];
    for (size_t second = 0; second < SECONDS; second++) {
        if (rekeys == SHORTEST_SCHEDULE && second % SHORTEST_EPOCH == 0) {
            require(quern_net_rekey(&net, second * SECOND) == 0, "the rekey works");
        }
        quern_tcp_seq *now = seqs[second % 2];
        require(quern_tcp_seq4(&net, now, tuples, TUPLES, second * SECOND) == 0, "the call works");
        for (size_t i = 0; second > 0 && i < TUPLES; i++) {
            uint32_t step = now[i].isn - seqs[1 - second % 2][i].isn;
            require(step > 0 && step < HALF_CIRCLE, "every ISN moves forward");
            travelled[i][second] = travelled[i][second - 1] + step;
        }
    }
}

/* The least time in which an ISN can cover the distance: n rekeys add less than (n + 1) * 2^28, and
 * take at least n - 1 epochs. */
static double least_seconds(unsigned tick_ns, schedule rekeys, uint64_t distance) {
    double least = (double)distance * tick_ns / (double)SECOND;
    for (uint64_t n = 1; rekeys != NO_REKEY && (n + 1) << 28 <= distance; n++) {
        double by_clock = (double)(distance - ((n + 1) << 28)) * tick_ns / (double)SECOND;
        double by_epochs = (double)(n - 1) * SHORTEST_EPOCH;
        double seconds = by_clock > by_epochs ? by_clock : by_epochs;
        least = seconds < least ? seconds : least;
    }
    return least;
}

/* From every starting second, the whole seconds for which the ISN stays short of the distance. */
static void print_times(unsigned tick_ns, schedule rekeys, uint64_t distance) {
    size_t shortest = SECONDS;
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i < TUPLES; i++) {
        for (size_t start = 0, end = 0; end < SECONDS;) {
            if (travelled[i][end] - travelled[i][start] < distance) {
                end++;
                continue;
            }
            size_t seconds = end - 1 - start++;
            shortest = seconds < shortest ? seconds : shortest;
            sum += (double)seconds;
            count++;
        }
    }
    size_t bound = (size_t)least_seconds(tick_ns, rekeys, distance);
    require(count > 0 && shortest >= bound, "the bound holds");
    printf(" %zu | %zu | %.0f |", bound, shortest, sum / count);
}

int main(void) {
    static const unsigned ticks[] = {64, 256, 4096};
    static const char *const names[] = {"none", "automatic", "every 300 s"};
    puts("| Tick, ns | Rekeys | In order: bound | shortest | mean | Wrap: bound | shortest | mean "
         "|\n"
         "| ---: | --- | ---: | ---: | ---: | ---: | ---: | ---: |");
    for (size_t i = 0; i < sizeof ticks / sizeof *ticks; i++) {
        for (schedule rekeys = NO_REKEY; rekeys <= SHORTEST_SCHEDULE; rekeys++) {
            simulate(ticks[i], rekeys);
            printf("| %u | %s |", ticks[i], names[rekeys]);
            print_times(ticks[i], rekeys, HALF_CIRCLE);
            print_times(ticks[i], rekeys, CIRCLE);
            putchar('\n');
        }
    }
    return 0;
}
