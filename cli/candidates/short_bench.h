#ifndef QUERN_CLI_CANDIDATES_SHORT_BENCH_H
#define QUERN_CLI_CANDIDATES_SHORT_BENCH_H

#include <stdbool.h>

/* `quern bench --short`: prints a table, or JSON Lines, and returns the exit status. */
int short_bench_run(bool json);

#endif
