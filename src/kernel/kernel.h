/* The contract between kernels and the layer above. */
#ifndef QUERN_KERNEL_KERNEL_H
#define QUERN_KERNEL_KERNEL_H

#include <stddef.h>
#include <stdint.h>

/* Advances each lane's state by `blocks` blocks, one or more, which lie `stride` bytes apart from
 * data[lane] on. A state is native words, aligned to 8 bytes; states.h has the layouts. Both
 * arrays have an entry for every lane. An idle lane repeats both pointers of a live one, so a
 * kernel loads all its states before it stores any. */
typedef void kernel_fn(uint8_t *const *states, const uint8_t *const *data, size_t blocks,
                       size_t stride);

/* The build names each kernel. */
#if defined(KERNEL_NAME)
kernel_fn KERNEL_NAME;
kernel_fn PORTABLE_KERNEL_NAME; // NOLINT(readability-redundant-declaration): it may be this one
#define KERNEL                                                                                     \
    void KERNEL_NAME(uint8_t *const *states, const uint8_t *const *data, size_t blocks,            \
                     size_t stride)
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is declared here
#define FOR_BLOCKS(offset) for (size_t offset = 0; blocks; blocks--, offset += stride)
#endif

#endif
