/* A start context for each kind of digest in use. Jobs that share one share lanes. */
#ifndef QUERN_CLI_CHECK_CONTEXTS_H
#define QUERN_CLI_CHECK_CONTEXTS_H

#include "manifest/algorithm.h"
#include "text/key.h"

enum { CONTEXTS_MAX = 64 };

struct keying {
    const struct key *key; /* or NULL */
    const char *purpose;   /* for BLAKE3's derive-key mode, or NULL */
};

struct contexts {
    struct keying keying;
    size_t count;
    struct digest_kind kinds[CONTEXTS_MAX];
    quern_ctx starts[CONTEXTS_MAX];
};

/* Returns 0 or a library error, which is QUERN_ERR_UNSUPPORTED for a purpose without BLAKE3. */
int start_context(quern_ctx *ctx, struct keying keying, struct digest_kind kind);

/* Returns 0 or a library error, which is QUERN_ERR_RANGE if there is no room for a new kind. */
int contexts_find(struct contexts *contexts, struct digest_kind kind, const quern_ctx **start);
/* Wipes them. No job may still point to one. */
void contexts_clear(struct contexts *contexts);

#endif
