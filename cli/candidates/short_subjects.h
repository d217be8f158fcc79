/* The functions that `quern bench --short` times, behind one signature. */
#ifndef QUERN_CLI_CANDIDATES_SHORT_SUBJECTS_H
#define QUERN_CLI_CANDIDATES_SHORT_SUBJECTS_H

#include <quern/net.h>

#include "candidates/candidates.h"

enum { MAX_SUBJECTS = 32 };

struct subject {
    char name[32];
    const char *note;
    unsigned code_bytes; /* 0 if the build could not tell */
    /* Hashes a tuple whose remote address holds `input`, under a fixed secret. */
    uint32_t (*call)(struct subject *self, uint32_t input);

    candidate_fn *candidate;
    const uint32_t *block;
    quern_net net;
};

/* Returns how many of MAX_SUBJECTS it filled. */
size_t list_subjects(struct subject *subjects);

#endif
