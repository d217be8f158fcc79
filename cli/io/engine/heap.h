/* A priority queue that gives the highest key first. */
#ifndef QUERN_CLI_IO_ENGINE_HEAP_H
#define QUERN_CLI_IO_ENGINE_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct heap {
    struct heap_entry {
        int64_t key;
        void *item;
    } * entries; /* the first is the highest */
    size_t count, capacity;
};

/* False if memory is short. */
bool heap_push(struct heap *heap, int64_t key, void *item);
void *heap_pop(struct heap *heap);

#endif
