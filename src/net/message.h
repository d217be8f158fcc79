/* Building messages for a kernel's plain keyed function, a chunk of a burst at a time. */
#ifndef QUERN_NET_MESSAGE_H
#define QUERN_NET_MESSAGE_H

#include "net/state.h"

/* A chunk lives on the stack, and only vector kernels gain from a long one. */
#ifdef QUERN_NET_VECTORS
enum { CHUNK = 32 };
#else
enum { CHUNK = 2 };
#endif

ALWAYS_INLINE size_t addresses_len(size_t family) { return family == IPV4 ? 8 : 32; }
ALWAYS_INLINE size_t tuple_len(size_t family) { return addresses_len(family) + 4; }

ALWAYS_INLINE uint32_t word_of(const uint8_t *head, size_t len, const uint32_t *tail, size_t count,
                               size_t index) {
    if (index < len / 4) {
        return load_le32(head + 4 * index);
    }
    return index - len / 4 < count ? tail[index - len / 4] : 0;
}

/* The message is `len` bytes of `head`, a multiple of 4, and then `count` words of `tail`. */
ALWAYS_INLINE void compose(mac_message *message, const uint8_t *head, size_t len,
                           const uint32_t *tail, size_t count) {
    UNROLLED
    for (size_t i = 0; i < (len / 4 + count + 3) / 4 * 4; i += 4) {
#if defined(QUERN_NET_VECTORS) && !defined(__i386__)
        /* A kernel loads whole blocks, and a load that spans several fresh stores must wait. */
        uint32_t __attribute__((vector_size(BLOCK_LEN)))
        block = {word_of(head, len, tail, count, i), word_of(head, len, tail, count, i + 1),
                 word_of(head, len, tail, count, i + 2), word_of(head, len, tail, count, i + 3)};
        copy_bytes(&message->word[i], &block, sizeof block);
#else
        UNROLLED
        for (size_t word = i; word < i + 4; word++) {
            message->word[word] = word_of(head, len, tail, count, word);
        }
#endif
    }
}

ALWAYS_INLINE void mac_chunk(const net_state *net, const key_pair keys, size_t family,
                             uint64_t *out, const mac_message *in, size_t len, size_t n) {
    if (n == 1) {
        *out = net->narrow->mac_one(keys + family * ROW_WORDS, in, len);
    } else {
        kernel_for(net, n)->mac(keys + family * ROW_WORDS, out, in, len, n);
    }
}

/* Inlines a function of a burst's length twice, so that the copy for one item has no loops. */
#define FOR_ONE_OR_MANY(function, n, ...)                                                          \
    (LIKELY((n) == 1) ? function(1, __VA_ARGS__) : function(n, __VA_ARGS__))

#endif
