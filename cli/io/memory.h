/* Allocations that the command cannot go on without. On failure they report it and exit. */
#ifndef QUERN_CLI_IO_MEMORY_H
#define QUERN_CLI_IO_MEMORY_H

#include <stddef.h>

_Noreturn void out_of_memory(void);

/* Passes on what another call allocated, unless it is NULL. */
void *must_have(void *allocation);
void *must_allocate(size_t size);
void *must_allocate_zeroed(size_t size);
/* Returns `array`, moved if need be, with room for `count` items. */
void *must_reserve(void *array, size_t *capacity, size_t count, size_t item_size);

#endif
