#include "measure/cycles.h"

#include <time.h>
#include <unistd.h>

#ifdef __linux__
#include <linux/perf_event.h>
#include <sys/syscall.h>
#endif

enum { CHAIN_TURNS = 8192, CYCLES_PER_TURN = 32, CALIBRATION_NS = 30000000 };

uint64_t monotonic_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

/* Hides a value from the optimiser. It emits no instruction. */
#define OPAQUE(value) __asm__ volatile("" : "+r"(value))
#define TWICE(steps) steps steps

/* Each operation takes one cycle and waits for the last. The operand is a register, because some
 * cores fold the addition of a constant away. */
static void run_chain(void) {
    register unsigned long value = 1;
    register unsigned long operand = 0x9e3779b9;
    OPAQUE(operand);
    for (int turn = 0; turn < CHAIN_TURNS; turn++) {
        TWICE(
            TWICE(TWICE(TWICE(value += operand; OPAQUE(value); value ^= operand; OPAQUE(value);))))
    }
}

double sample_cycles_per_ns(double fastest) {
    uint64_t start = monotonic_ns();
    run_chain();
    uint64_t ns = monotonic_ns() - start;
    double speed = ns ? (double)CHAIN_TURNS * CYCLES_PER_TURN / (double)ns : 0;
    return speed > fastest ? speed : fastest;
}

static int open_counter(void) {
#ifdef __linux__
    struct perf_event_attr event = {.type = PERF_TYPE_HARDWARE,
                                    .size = sizeof event,
                                    .config = PERF_COUNT_HW_CPU_CYCLES,
                                    .pinned = 1,
                                    .exclude_kernel = 1,
                                    .exclude_hv = 1};
    return (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
#else
    return -1;
#endif
}

static uint64_t read_counter(int counter) {
    uint64_t cycles = 0;
    return read(counter, &cycles, sizeof cycles) == (ssize_t)sizeof cycles ? cycles : 0;
}

void cycle_clock_open(struct cycle_clock *clock) {
    clock->counter = open_counter();
    clock->cycles_per_ns = 0;
    for (uint64_t start = monotonic_ns(); monotonic_ns() - start < CALIBRATION_NS;) {
        clock->cycles_per_ns = sample_cycles_per_ns(clock->cycles_per_ns);
    }
    /* Some virtual machines offer a counter that never moves. */
    if (clock->counter >= 0 && read_counter(clock->counter) == 0) {
        cycle_clock_close(clock);
    }
    clock->source = clock->counter >= 0
                        ? "the CPU's cycle counter"
                        : "elapsed time, scaled by a timed chain of one-cycle operations";
}

void cycle_clock_close(struct cycle_clock *clock) {
    if (clock->counter >= 0) {
        close(clock->counter);
    }
    clock->counter = -1;
}

double cycle_clock_now(const struct cycle_clock *clock) {
    if (clock->counter >= 0) {
        return (double)read_counter(clock->counter);
    }
    return (double)monotonic_ns() * clock->cycles_per_ns;
}
