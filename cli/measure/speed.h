/* The speed of an algorithm's kernels. */
#ifndef QUERN_CLI_MEASURE_SPEED_H
#define QUERN_CLI_MEASURE_SPEED_H

#include "measure/cycles.h"

#include <quern/quern.h>

struct speed {
    size_t messages; /* in one call */
    double gb_per_s, cycles_per_byte, cycles_per_call;
};

struct kernel_speed {
    const quern_kernel *kernel; /* NULL for the library's own choice */
    struct speed one, batch;
};

enum { MAX_KERNEL_SPEEDS = 32 };

/* Times each kernel that runs here, then the library's choice, on messages of `size` bytes.
 * Returns how many it timed, or 0 if memory ran out. */
size_t time_kernels(struct kernel_speed speeds[MAX_KERNEL_SPEEDS], const quern_alg *alg,
                    size_t size, const struct cycle_clock *clock);

#endif
