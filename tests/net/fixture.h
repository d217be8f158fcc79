/* A context whose entropy the test controls and records. */
#ifndef QUERN_TESTS_NET_FIXTURE_H
#define QUERN_TESTS_NET_FIXTURE_H

#include <quern/net.h>
#include <stdbool.h>

#include "support/check.h"
#include "support/seeded.h"

#define SECOND UINT64_C(1000000000)

typedef struct {
    seeded rng;
    bool failing;
    unsigned calls, roots;
    uint8_t first_root[32], last_root[32];
} source;

/* A quern_entropy_fn, whose argument is a source. */
int draw_from(void *arg, void *out, size_t len);

typedef struct {
    quern_net net;
    source entropy;
    quern_net_backend backend;
} fixture;

void fixture_open(fixture *f, quern_net_config config, uint64_t seed);
quern_net_status status_of(const fixture *f);

/* Runs `test` under each mask of CPU features that gives a backend another kernel. */
void for_each_kernel(void (*test)(quern_net_backend backend));

#endif
