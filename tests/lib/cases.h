/* Messages with their expected digests, and the call paths that must all produce them. */
#ifndef QUERN_TESTS_LIB_CASES_H
#define QUERN_TESTS_LIB_CASES_H

#include <stdio.h>

#include "lib/harness.h"

typedef struct {
    quern_params params; /* out_len is always set */
    const char *purpose; /* for BLAKE3's derive-key mode, else NULL */
    const uint8_t *message;
    size_t len;
    const uint8_t *want;
} hash_case;

typedef struct {
    const quern_alg *alg;
    hash_case *items;
    size_t count;
    void **owned;
    size_t owned_count;
} case_list;

void cases_add(case_list *cases, hash_case item);
/* Gives back `memory`, which is from malloc and now lives as long as the list. */
void *cases_own(case_list *cases, void *memory);
void cases_free(case_list *cases);

/* Adds the algorithm's lines of a vector file, and closes it. */
void cases_read(case_list *cases, FILE *file, size_t max_len);

void case_start(quern_ctx *ctx, const quern_alg *alg, const hash_case *item);

enum {
    PATH_WHOLE = 1,    /* one update, quern_hash, and the direct calls */
    PATH_PIECES = 2,   /* random splits, with forks and early digests on the way */
    PATH_BATCH = 4,    /* neighbours with equal parameters together */
    PATH_PREFIX = 8,   /* a batch that continues from part of the message */
    PATH_STREAMS = 16, /* quern_update_many and quern_final_many */
    PATH_XOF = 32,
    PATH_SUBTREES = 64,
    ALL_PATHS = 127
};

/* On the backend in force. */
void check_paths(const case_list *cases, unsigned paths);
/* On every backend. Feature masks only change how the scheduler mixes kernels, so they get the
 * paths that have many messages. */
void check_everywhere(const case_list *cases, unsigned paths);

#endif
