#ifndef QUERN_BENCH_LIBRARY_TARGETS_H
#define QUERN_BENCH_LIBRARY_TARGETS_H

#include "contest.h"

/* The least ratio to that side that the project accepts for the task; 0 if it sets none. */
double target_for(const struct shape *shape, enum side side);

#endif
