/* Quern as a contender. */
#ifndef QUERN_BENCH_LIBRARY_OURS_H
#define QUERN_BENCH_LIBRARY_OURS_H

#include "shape.h"

/* Whether users would call that interface for the task. */
bool ours_serves(enum interface interface);
struct contender ours_through(enum interface interface);
/* The loop that a user would write without the batch or many-streams calls. */
struct contender ours_in_a_loop(enum interface interface);

#endif
