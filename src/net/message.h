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

/* The message is `len` bytes of `head`, a multiple of 4, and then `count` words of `tail`. */
ALWAYS_INLINE void compose(mac_message *message, const uint8_t *head, size_t len,
                           const uint32_t *tail, size_t count) {
    size_t head_words = len / 4;
    size_t padded_words = (head_words + count + 3) / 4 * 4;
    UNROLLED
    for (size_t i = 0; i < padded_words; i++) {
        uint32_t word = 0;
        if (i < head_words) {
            word = load_le32(head + 4 * i);
        } else if (i < head_words + count) {
            word = tail[i - head_words];
        }
        message->word[i] = word;
    }
}

ALWAYS_INLINE void mac_chunk(const net_state *net, const key_pair keys, size_t family,
                             uint64_t *out, const mac_message *in, size_t len, size_t n) {
    kernel_for(net, n)->mac(keys + family * ROW_WORDS, out, in, len, n);
}

#endif
