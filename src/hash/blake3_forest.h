/* BLAKE3 over more than a chunk. A forest gathers input for one or many streams, hashes all its
 * chunks in lanes, then joins the nodes a level at a time, again across all the streams. */
#ifndef QUERN_HASH_BLAKE3_FOREST_H
#define QUERN_HASH_BLAKE3_FOREST_H

#include "hash/blake3_chunk.h"

enum { FOREST_TREES = 64, FOREST_CHUNKS = 512 };
/* The most input for one tree. */
#define FOREST_BYTES ((size_t)FOREST_CHUNKS * CHUNK)

/* A tree's input is a head, which ends the stream's open chunk, whole chunks, and a rest. */
typedef struct {
    const stream *from; /* changed, unless the tree has an output */
    uint8_t *out;
    size_t out_len;
    const uint8_t *in;
    uint32_t head_len, whole_chunks, rest_len;
    bool has_head;
    /* The row of nodes still to join. The place before it is free, for a waiting left sibling. */
    uint8_t level;
    size_t count;
    blake3_node *nodes;
    uint64_t position; /* of the first, in its level */
} tree;

typedef struct {
    size_t tree_count, node_count;
    tree trees[FOREST_TREES];
    blake3_node nodes[FOREST_CHUNKS + 2 * FOREST_TREES];
} forest;

ALWAYS_INLINE void clear_forest(forest *f) { f->tree_count = f->node_count = 0; }

/* Adds at most FOREST_BYTES of input to a stream or, with an output, finishes a copy of it. The
 * work may wait until quern_forest_grow; until then, a stream that changes cannot be added again.
 */
void quern_forest_plant(forest *f, job j, size_t out_len);
/* Does the waiting work and clears the forest. */
void quern_forest_grow(forest *f);

/* Appends the two halves of a subtree of 2^level chunks each. */
void quern_forest_graft(stream *s, const blake3_node halves[2], unsigned level);

#endif
