#include "io/engine/heap.h"

#include <stdlib.h>

bool heap_push(struct heap *heap, int64_t key, void *item) {
    if (heap->count == heap->capacity) {
        size_t capacity = heap->capacity * 2 + 64;
        struct heap_entry *entries = realloc(heap->entries, capacity * sizeof *entries);
        if (!entries) {
            return false;
        }
        heap->entries = entries;
        heap->capacity = capacity;
    }
    size_t hole = heap->count++;
    for (; hole > 0 && heap->entries[(hole - 1) / 2].key < key; hole = (hole - 1) / 2) {
        heap->entries[hole] = heap->entries[(hole - 1) / 2];
    }
    heap->entries[hole] = (struct heap_entry){key, item};
    return true;
}

void *heap_pop(struct heap *heap) {
    struct heap_entry *entries = heap->entries;
    void *top = entries[0].item;
    struct heap_entry last = entries[--heap->count];
    size_t hole = 0;
    for (size_t child = 1; child < heap->count; child = 2 * hole + 1) {
        child += child + 1 < heap->count && entries[child + 1].key > entries[child].key;
        if (entries[child].key <= last.key) {
            break;
        }
        entries[hole] = entries[child];
        hole = child;
    }
    entries[hole] = last;
    return top;
}
