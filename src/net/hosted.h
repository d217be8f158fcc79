/* All that the network identifiers ask of an operating system, and what they do without one. */
#ifndef QUERN_NET_HOSTED_H
#define QUERN_NET_HOSTED_H

#include <quern/net.h>
#include <stdbool.h>

#include "net/shared.h"

#if __STDC_HOSTED__ && (defined(__unix__) || defined(__APPLE__))

#define NET_HOSTED
#define SYSTEM_ENTROPY quern_system_entropy
int quern_system_entropy(void *unused, void *out, size_t len);

/* Lets another thread finish drawing keys. */
bool quern_system_wait(void);

/* Points to a word that a child process finds zero. */
extern HIDDEN uint32_t *quern_fork_marker;
uint32_t quern_start_generation(void);

/* The process's generation, or 0 if nobody has asked for it since the last fork. */
ALWAYS_INLINE uint32_t marked_generation(void) {
    return load_acquire(load_acquire(&quern_fork_marker));
}

/* A number that no ancestor of this process had, or 0 if forks cannot be seen. */
ALWAYS_INLINE uint32_t process_generation(void) {
    uint32_t generation = marked_generation();
    return generation ? generation : quern_start_generation();
}

#else

#define SYSTEM_ENTROPY NULL

/* The holder of the lock may be the code that this call interrupted, so waiting could hang. */
ALWAYS_INLINE bool quern_system_wait(void) { return false; }

ALWAYS_INLINE uint32_t marked_generation(void) { return 1; }
ALWAYS_INLINE uint32_t process_generation(void) { return 1; }

#endif

/* Fills little-endian words, so that a given source yields the same keys on every host. */
static inline bool draw_words(quern_entropy_fn entropy, void *arg, uint32_t *out, size_t count) {
    if (entropy(arg, out, count * sizeof *out) != 0) {
        wipe_words(out, count);
        return false;
    }
    for (size_t i = 0; HOST_IS_BIG_ENDIAN && i < count; i++) {
        out[i] = load_le32(&out[i]);
    }
    return true;
}

#endif
