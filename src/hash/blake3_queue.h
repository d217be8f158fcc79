/* Whole chunks and parents need no scheduler: all lanes start and end together. */
#ifndef QUERN_HASH_BLAKE3_QUEUE_H
#define QUERN_HASH_BLAKE3_QUEUE_H

#include "hash/blake3_chunk.h"

/* The widest kernel's lanes. The entries have room for as many idle ones after the last. */
enum { QUEUE_WIDTH = BLAKE3_QUEUE_LEN / 2 };

typedef struct {
    _Alignas(64) blake3_queue entries;
    const uint8_t *data[BLAKE3_QUEUE_LEN];
    size_t count, blocks;
    blake3_node unwanted; /* from idle lanes */
} queue;

ALWAYS_INLINE void open_queue(queue *q, size_t blocks) {
    q->count = 0;
    q->blocks = blocks;
    q->entries.one_key = true;
}

ALWAYS_INLINE void set_entry(queue *q, size_t i, const uint8_t *key, uint64_t counter,
                             uint32_t flags, const uint8_t *in, blake3_node *result) {
    q->entries.keys[i] = key;
    q->entries.counters[i] = (uint32_t)counter;
    q->entries.high_counters[i] = (uint32_t)(counter >> 32);
    q->entries.flags[i] = flags;
    q->entries.nodes[i] = result->bytes;
    q->data[i] = in;
}

static inline void flush(queue *q) {
    for (size_t done = 0; done < q->count;) {
        const kernel *chosen = kernel_for(FAMILY_BLAKE3_NODES, q->count - done);
        size_t end = done + chosen->info.lanes;
        for (size_t i = q->count; i < end; i++) {
            set_entry(q, i, q->entries.keys[done], 0, 0, q->data[done], &q->unwanted);
        }
        chosen->run(&(uint8_t *){(uint8_t *)&q->entries}, q->data + done, q->blocks, done);
        done = end;
    }
    open_queue(q, q->blocks);
}

/* Queues consecutive inputs. Chunks count up from `counter`; parents all have 0. */
ALWAYS_INLINE void enqueue(queue *q, const blake3_tree *from, uint64_t counter, uint32_t flags,
                           const uint8_t *in, size_t in_len, blake3_node *results, size_t count) {
    const uint8_t *key = (const uint8_t *)from->key;
    flags |= from->flags;
    for (size_t done = 0; done < count;) {
        if (q->count == QUEUE_WIDTH) {
            flush(q);
        }
        size_t i = q->count;
        size_t end = min_size(QUEUE_WIDTH, i + count - done);
        q->entries.one_key &= i == 0 || q->entries.keys[0] == key;
        for (; i < end; i++, done++) {
            set_entry(q, i, key, in_len == CHUNK ? counter + done : 0, flags, in + done * in_len,
                      results + done);
        }
        q->count = end;
    }
}

/* `index` counts from the first chunk that the tree has not finished. */
ALWAYS_INLINE void enqueue_chunks(queue *q, const blake3_tree *from, size_t index,
                                  const uint8_t *in, blake3_node *results, size_t count) {
    enqueue(q, from, from->first_chunk + from->chunks + index, 0, in, CHUNK, results, count);
}

ALWAYS_INLINE void enqueue_parents(queue *q, const blake3_tree *from, uint32_t flags,
                                   const blake3_node *children, blake3_node *results,
                                   size_t count) {
    enqueue(q, from, 0, flags, (const uint8_t *)children, BLOCK, results, count);
}

#endif
