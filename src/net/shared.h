/* Words that one thread may rewrite while others read them. All are 32 bits wide, which every
 * target loads and stores whole. */
#ifndef QUERN_NET_SHARED_H
#define QUERN_NET_SHARED_H

#include "base/bytes.h"

#if defined(__SANITIZE_THREAD__)
#define THREAD_SANITIZER
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define THREAD_SANITIZER
#endif
#endif

/* ThreadSanitizer does not model fences, so there each access carries the order itself. */
#ifdef THREAD_SANITIZER
#define SHARED_LOAD_ORDER __ATOMIC_ACQUIRE
#define SHARED_STORE_ORDER __ATOMIC_RELEASE
#define shared_fence(order) ((void)0)
#else
#define SHARED_LOAD_ORDER __ATOMIC_RELAXED
#define SHARED_STORE_ORDER __ATOMIC_RELAXED
#define shared_fence(order) __atomic_thread_fence(order)
#endif

#define load_shared(word) __atomic_load_n(word, SHARED_LOAD_ORDER)
#define store_shared(word, value) __atomic_store_n(word, value, SHARED_STORE_ORDER)
#define load_acquire(word) __atomic_load_n(word, __ATOMIC_ACQUIRE)
#define store_release(word, value) __atomic_store_n(word, value, __ATOMIC_RELEASE)

ALWAYS_INLINE uint64_t join_words(uint32_t low, uint32_t high) {
    return (uint64_t)high << 32 | low;
}

/* Kernels read keys with plain loads: C has no atomic vector load, and GCC folds no atomic load
 * into another instruction. A torn key is harmless, because no address or loop depends on it and
 * its result is thrown away when the version check fails. */
ALWAYS_INLINE uint32_t load_key(const uint32_t *word) {
#ifdef THREAD_SANITIZER
    return load_shared(word);
#else
    return *word;
#endif
}

ALWAYS_INLINE void load_key_bytes(void *out, const uint32_t *words, size_t len) {
#ifdef THREAD_SANITIZER
    for (size_t i = 0; i < len / 4; i++) {
        uint32_t word = load_key(&words[i]);
        copy_bytes((uint8_t *)out + 4 * i, &word, sizeof word);
    }
#else
    copy_bytes(out, words, len);
#endif
}

/* Volatile, so that the loop is neither dropped nor turned into a call to memset. */
static inline void wipe_words(volatile uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        words[i] = 0;
    }
}

#endif
