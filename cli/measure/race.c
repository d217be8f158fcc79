#include "measure/race.h"

#include <float.h>
#include <stdbool.h>

/* Long enough to hide the cost of reading the clock, short enough to fit between interrupts. */
enum { RUN_NS = 40000, MIN_ROUNDS = 2 };

static double time_run(struct runner *runner, const struct cycle_clock *clock) {
    double calls = (double)runner->calls_per_run;
    double cycles = clock ? cycle_clock_now(clock) : 0;
    uint64_t start = monotonic_ns();
    runner->run(runner->state, runner->calls_per_run);
    double ns = (double)(monotonic_ns() - start);
    cycles = clock ? cycle_clock_now(clock) - cycles : 0;
    if (ns > 0 && ns / calls < runner->ns_per_call) {
        runner->ns_per_call = ns / calls;
        runner->cycles_per_call = cycles / calls;
    }
    return ns;
}

/* Lengthens the runs until the best time seen fills one, so a cold first call cannot mislead. */
static double take_turn(struct runner *runner, const struct cycle_clock *clock) {
    double ns = time_run(runner, clock);
    while (runner->ns_per_call == DBL_MAX ||
           runner->ns_per_call * (double)runner->calls_per_run < RUN_NS) {
        runner->calls_per_run *= 2;
        ns += time_run(runner, clock);
    }
    return ns;
}

void race(struct runner *runners, size_t count, double ns_each, const struct cycle_clock *clock) {
    for (size_t i = 0; i < count; i++) {
        runners[i].ns_per_call = DBL_MAX;
        runners[i].calls_per_run = 1;
    }
    /* The core's speed drifts, so without a counter it is measured in turn with the runners. */
    bool estimates = clock && clock->counter < 0;
    double spent = 0, cycles_per_ns = 0;
    for (int round = 0; round < MIN_ROUNDS || spent < ns_each * (double)count; round++) {
        for (size_t i = 0; i < count; i++) {
            spent += take_turn(&runners[i], estimates ? NULL : clock);
        }
        if (estimates) {
            cycles_per_ns = sample_cycles_per_ns(cycles_per_ns);
        }
    }
    for (size_t i = 0; estimates && i < count; i++) {
        runners[i].cycles_per_call = runners[i].ns_per_call * cycles_per_ns;
    }
}
