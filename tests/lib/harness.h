/* Runs suites over the table's algorithms, and loops over the ways an algorithm can be run. */
#ifndef QUERN_TESTS_LIB_HARNESS_H
#define QUERN_TESTS_LIB_HARNESS_H

#include <quern/quern.h>
#include <stdbool.h>

#include "support/check.h"
#include "support/seeded.h"

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A suite has one of the two functions. */
typedef struct {
    const char *name;
    void (*per_algorithm)(const quern_alg *alg);
    void (*once)(void);
} suite;

/* The whole of a test program's main. */
int run_suites(int argc, char **argv, const suite *suites, size_t count);

/* Set by --full. Without it, suites keep to sizes that suit an emulator or a sanitizer. */
extern bool full_run;
/* Reset from --seed before each suite and algorithm, so that a filtered run repeats a failure. */
extern seeded rng;

/* for (backend way = {.alg = alg}; next_backend(&way);) puts in force, in turn, the default
 * choice, each kernel that runs here, and each feature mask that changes the choice. */
typedef struct {
    const quern_alg *alg;
    bool skip_masks;
    bool masked; /* this turn is a mask: its kernels have had turns of their own */
    size_t turn;
    unsigned next_mask;
    size_t choices_seen;
    uint64_t choices[128];
} backend;
bool next_backend(backend *way);

/* The algorithm and backend in force, for check_case. */
const char *backend_name(void);

/* The most messages that one kernel call may now take. */
size_t live_lanes(const quern_alg *alg);

/* A key if the algorithm needs one or `keyed` and it takes one; otherwise the defaults. */
quern_params usual_params(const quern_alg *alg, bool keyed);

/* The bytes that the algorithm's buffering works in: a block, or BLAKE2's stripe, or a chunk. */
size_t unit_len(const quern_alg *alg);

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

#endif
