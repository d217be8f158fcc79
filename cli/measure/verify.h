#ifndef QUERN_CLI_MEASURE_VERIFY_H
#define QUERN_CLI_MEASURE_VERIFY_H

#include <quern/quern.h>
#include <stdbool.h>

struct verdict {
    unsigned answers; /* how many were tried */
    char fault[96];   /* the first one found; empty if there is none */
};

/* Tries the algorithm's known answers through every call, on whichever kernel is in force, with
 * enough messages to fill that many lanes twice. */
struct verdict verify_algorithm(const quern_alg *alg, unsigned lanes);

#endif
