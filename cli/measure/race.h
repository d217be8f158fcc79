/* Times several functions in turn, so that a change in the machine's speed touches them alike. */
#ifndef QUERN_CLI_MEASURE_RACE_H
#define QUERN_CLI_MEASURE_RACE_H

#include "measure/cycles.h"

#include <stddef.h>

struct runner {
    /* Does the work `calls` times. */
    void (*run)(void *state, size_t calls);
    void *state;

    /* Results: the best of many short runs. */
    double ns_per_call;
    double cycles_per_call; /* 0 without a clock */
    size_t calls_per_run;
};

/* Spends about `ns_each` on each runner, and gives each at least two runs. `clock` may be NULL. */
void race(struct runner *runners, size_t count, double ns_each, const struct cycle_clock *clock);

#endif
