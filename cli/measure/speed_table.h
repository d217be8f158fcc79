#ifndef QUERN_CLI_MEASURE_SPEED_TABLE_H
#define QUERN_CLI_MEASURE_SPEED_TABLE_H

#include "measure/speed.h"

#include <stdbool.h>

struct speed_table {
    const quern_alg *alg;
    size_t size;
    const struct cycle_clock *clock;
    struct kernel_speed rows[MAX_KERNEL_SPEEDS];
    size_t count;
};

/* Both write to standard output. */
void print_speed_table(const struct speed_table *table, bool bars);
void print_speed_json(const struct speed_table *table);

#endif
