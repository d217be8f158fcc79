#include "io/memory.h"

#include "command.h"
#include "text/message.h"

#include <stdint.h>
#include <stdlib.h>

void out_of_memory(void) {
    report("out of memory");
    exit(STATUS_FAILED);
}

void *must_have(void *allocation) {
    if (!allocation) {
        out_of_memory();
    }
    return allocation;
}

void *must_allocate(size_t size) { return must_have(malloc(size)); }

void *must_allocate_zeroed(size_t size) { return must_have(calloc(1, size)); }

void *must_reserve(void *array, size_t *capacity, size_t count, size_t item_size) {
    if (count <= *capacity) {
        return array;
    }
    if (count > SIZE_MAX / 4 / item_size) {
        out_of_memory();
    }
    *capacity = count + count / 2 + 16;
    return must_have(realloc(array, *capacity * item_size));
}
