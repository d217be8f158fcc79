/* Runs Quern and every peer on one shape of work, and compares their digests. */
#ifndef QUERN_BENCH_LIBRARY_CONTEST_H
#define QUERN_BENCH_LIBRARY_CONTEST_H

#include "shape.h"

enum side { OURS, SINGLE_PEER, MULTI_BUFFER_PEER, OUR_LOOP, SIDE_COUNT };

struct contest_options {
    double ns_each;
    bool ours_only;
    bool show_all; /* every contender's rate, on standard error */
};

struct outcome {
    size_t bytes;
    bool digests_agree;
    struct {
        const char *name; /* NULL if nobody ran on that side */
        double ns;
    } best[SIDE_COUNT];
};

struct outcome hold_contest(const struct shape *shape, const struct contest_options *options);

#endif
