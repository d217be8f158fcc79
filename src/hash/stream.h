/* What is inside quern_alg and quern_ctx. */
#ifndef QUERN_HASH_STREAM_H
#define QUERN_HASH_STREAM_H

#include <quern/quern.h>
#include <stdbool.h>

#include "hash/run.h"
#include "kernel/states.h"

enum { MAX_BLOCK = 168, MAX_STATE = 8 * KECCAK_WORDS, MOST_GATHERED = 1024 };

typedef union {
    uint32_t narrow[MAX_STATE / 4];
    uint64_t wide[MAX_STATE / 8];
} any_state;

/* The leaves of BLAKE2bp or BLAKE2sp. A stripe is a block for each. */
enum { STRIPE = 512 };
typedef struct {
    uint64_t states[4 * BLAKE2_WORDS];
    size_t buffered;
    uint8_t buffer[2 * STRIPE];
} blake2_leaves;

typedef struct {
    uint8_t bytes[32];
} blake3_node;

/* What BLAKE3 keeps beside the chunk in progress. */
typedef struct {
    uint32_t key[8];
    uint32_t flags;
    uint64_t first_chunk; /* not 0 in a subtree */
    uint64_t chunks;      /* finished ones */
    /* Nodes are joined at once, so the children of the newest leftmost parent stay here in case it
     * turns out to be the root. */
    blake3_node top[2];
    /* waiting[level] lacks a right sibling, and exists if that bit of `chunks` is set. */
    blake3_node waiting[54];
} blake3_tree;

/* It holds no pointer into itself, so a copy forks the hash. */
typedef struct {
    const quern_alg *alg;
    uint64_t total;
    size_t out_len;
    uint32_t buffered;
    bool hmac;
    bool last_node; /* BLAKE2 */
    /* Keccak: the domain bits, then the first bit of padding. Its second byte lets one store clear
     * these four fields; Clang would overlap two, and the next load would wait for them. */
    uint16_t suffix;
    any_state state;
    union {
        struct {
            uint8_t buffer[MOST_GATHERED + MAX_BLOCK];
            any_state outer; /* HMAC, after its key block */
        };
        struct {
            uint8_t chunk_buffer[64]; /* all of `buffer` that BLAKE3 uses */
            blake3_tree tree;
        };
        blake2_leaves leaves;
    };
} stream;

_Static_assert(sizeof(stream) <= sizeof(quern_ctx), "quern_ctx is too small");

/* The work of one call on many messages. In a batch, all continue from `start` and their digests
 * follow each other from `out`. Otherwise each has a stream, and either input or an output. */
typedef struct {
    size_t count;
    const stream *start;
    uint8_t *out;
    quern_ctx *const *streams;
    const quern_buf *in;
    void *const *outs;
} jobs;

typedef struct {
    const stream *from;
    const uint8_t *in;
    size_t len;
    uint8_t *out;
} job;

ALWAYS_INLINE job finishing_job(const jobs *all, size_t i) {
    if (all->start) {
        // NOLINTNEXTLINE(*NullDereference): a batch always has input
        return (job){all->start, all->in[i].data, all->in[i].len,
                     all->out + i * all->start->out_len};
    }
    return (job){(const stream *)all->streams[i], NULL, 0, all->outs[i]};
}

typedef struct {
    family family;
    family last_family; /* those from `family` to this one all serve the algorithm */
    /* Sets the state. The parameters are valid, and start_stream has run. */
    void (*init)(stream *s, const quern_params *params);
    void (*update)(stream *s, const uint8_t *in, size_t len);
    /* The digest of `from` followed by more input. */
    void (*finish)(const stream *from, uint8_t *out, const uint8_t *in, size_t len);
    /* Two or more jobs. */
    void (*update_many)(const jobs *all);
    void (*finish_many)(const jobs *all);
    /* The parts in use, between two streams that do not overlap. */
    void (*copy)(stream *to, const stream *from);
} engine;

struct quern_alg {
    quern_alg_info info;
    const engine *engine;
    const void *iv; /* for engines that serve several algorithms and differ only in this */
};

ALWAYS_INLINE void start_stream(stream *s, const quern_alg *alg, size_t out_len) {
    s->alg = alg;
    s->total = 0;
    s->out_len = out_len;
    s->buffered = 0;
    s->hmac = false;
    s->last_node = false;
    s->suffix = 0;
}

ALWAYS_INLINE void fork_stream(stream *to, const stream *from) {
    from->alg->engine->copy(to, from);
}

/* Leaves less than a block in the buffer. If the mode holds its last block, input must follow. */
void quern_compress_buffered(stream *s);
/* A batch that does so once, and not for each message. */
void quern_batch_after_buffered(const stream *start, void *out, const quern_buf *in, size_t n);

extern HIDDEN const engine quern_md5_engine, quern_sha1_engine, quern_sha256_engine,
    quern_sha512_engine, quern_edonr256_engine, quern_edonr512_engine, quern_keccak_engine,
    quern_blake2b_engine, quern_blake2s_engine, quern_blake2bp_engine, quern_blake2sp_engine,
    quern_blake3_engine, quern_skein256_engine, quern_skein512_engine, quern_skein1024_engine,
    quern_shabal_engine, quern_siphash_engine, quern_siphash13_engine, quern_highway_engine;

#endif
