#include "io/memory.h"

#include "command.h"
#include "text/message.h"

#include <stdint.h>
#include <stdlib.h>

void out_of_memory(void) {
    report("out of memory");
    exit(STATUS_FAILED);
}

void *must_allocate(size_t size) {
    void *memory = malloc(size);
    if (!memory) {
        out_of_memory();
    }
    return memory;
}

void *must_reserve(void *array, size_t *capacity, size_t count, size_t item_size) {
    if (count <= *capacity) {
        return array;
    }
    if (count > SIZE_MAX / 4 / item_size) {
        out_of_memory();
    }
    *capacity = count + count / 2 + 16;
    void *moved = realloc(array, *capacity * item_size);
    if (!moved) {
        out_of_memory();
    }
    return moved;
}
