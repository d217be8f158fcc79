/* One comparison, printed as a line of JSON. bench/README.md describes the fields. */
#ifndef QUERN_BENCH_CELL_H
#define QUERN_BENCH_CELL_H

#include <stdbool.h>

enum { CELL_MAX_LABELS = 10 };

/* The strings are the benchmark's own, so none needs escaping. */
struct cell {
    const char *suite;
    struct {
        const char *name, *value;
    } labels[CELL_MAX_LABELS];
    const char *unit;
    bool lower_is_better;
    double ours;
    const char *peer; /* NULL if there is none */
    double theirs;
    double target; /* 0 if there is none */
};

/* Above 1 when Quern is ahead. */
double cell_ratio(const struct cell *cell);
void cell_print(const struct cell *cell);

#endif
