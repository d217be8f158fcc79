/* A clock that counts core cycles. The time-stamp counter will not do: it ticks at a fixed rate,
 * whatever the core's speed. */
#ifndef QUERN_CLI_MEASURE_CYCLES_H
#define QUERN_CLI_MEASURE_CYCLES_H

#include <stdint.h>

struct cycle_clock {
    int counter;          /* the hardware counter's descriptor, or -1 */
    double cycles_per_ns; /* the core's speed when the clock was opened */
    const char *source;   /* for users: where the counts come from */
};

/* Takes about 30 ms and cannot fail. The clock serves the calling thread. */
void cycle_clock_open(struct cycle_clock *clock);
void cycle_clock_close(struct cycle_clock *clock);

/* Only differences mean anything. A reading can cost a system call, so time 50 us or more. */
double cycle_clock_now(const struct cycle_clock *clock);

/* Measures the core's speed for about 0.1 ms, and returns that or `fastest`, whichever is higher:
 * the fastest sample is the one that nothing interrupted. */
double sample_cycles_per_ns(double fastest);

uint64_t monotonic_ns(void);

#endif
