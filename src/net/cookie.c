/* SYN cookies. From the top bit down: the MAC, the parity of the minute, and the caller's data.
 * The MAC covers the data too, so no neighbour of a cookie is a cookie. */
#include "net/divide.h"
#include "net/message.h"

/* The public structures for SYNs and ACKs are all a tuple and then these. */
typedef struct {
    uint32_t seq, data_or_ack;
} segment_numbers;

_Static_assert(sizeof(quern_syn4) == sizeof(quern_tuple4) + sizeof(segment_numbers) &&
                   sizeof(quern_ack6) == sizeof(quern_tuple6) + sizeof(segment_numbers),
               "a segment has no padding");

/* tuple, client's ISN, minute and data */
ALWAYS_INLINE size_t message_len(size_t family) { return tuple_len(family) + 4 + 4 + 1; }

ALWAYS_INLINE const uint8_t *segment_at(const void *segments, size_t i, size_t family) {
    return (const uint8_t *)segments + i * (tuple_len(family) + sizeof(segment_numbers));
}

ALWAYS_INLINE segment_numbers numbers_at(const void *segments, size_t i, size_t family) {
    segment_numbers numbers;
    copy_bytes(&numbers, segment_at(segments, i, family) + tuple_len(family), sizeof numbers);
    return numbers;
}

static uint32_t minute_of(uint64_t now_ns) {
    return (uint32_t)quotient(now_ns, UINT64_C(60000000000));
}

ALWAYS_INLINE void compose_cookie(mac_message *message, const uint8_t *tuple, size_t family,
                                  uint32_t client_isn, uint32_t minute, uint32_t data) {
    const uint32_t tail[] = {__builtin_bswap32(client_isn), __builtin_bswap32(minute), data};
    compose(message, tuple, tuple_len(family), tail, COUNT_OF(tail));
}

ALWAYS_INLINE int make(size_t n, net_state *net, uint32_t *out, const void *syns, uint64_t now_ns,
                       size_t family) {
    int error = need_fixed_keys(net);
    unsigned bits = net->cookie_data_bits;
    uint32_t minute = minute_of(now_ns);
    for (size_t first = 0; !error && first < n; first += CHUNK) {
        size_t count = min_size(n - first, CHUNK);
        mac_message messages[CHUNK];
        uint64_t macs[CHUNK];
        for (size_t i = 0; i < count; i++) {
            segment_numbers syn = numbers_at(syns, first + i, family);
            if (syn.data_or_ack >> bits) {
                return QUERN_ERR_RANGE;
            }
            compose_cookie(&messages[i], segment_at(syns, first + i, family), family, syn.seq,
                           minute, syn.data_or_ack);
        }
        mac_chunk(net, net->fixed[USE_COOKIE], family, macs, messages, message_len(family), count);
        for (size_t i = 0; i < count; i++) {
            out[first + i] = ((uint32_t)macs[i] << 1 | (minute & 1)) << bits |
                             numbers_at(syns, first + i, family).data_or_ack;
        }
    }
    return error;
}

ALWAYS_INLINE int check(size_t n, net_state *net, quern_cookie_verdict *out, const void *acks,
                        uint64_t now_ns, size_t family) {
    int error = need_fixed_keys(net);
    for (size_t i = 0; error && i < n; i++) {
        ((volatile quern_cookie_verdict *)out)[i].valid = 0;
        out[i].data = 0;
    }
    unsigned bits = net->cookie_data_bits;
    uint32_t data_mask = (1U << bits) - 1;
    uint32_t minute = minute_of(now_ns);
    for (size_t first = 0; !error && first < n; first += CHUNK) {
        size_t count = min_size(n - first, CHUNK);
        mac_message messages[CHUNK];
        uint64_t macs[CHUNK];
        for (size_t i = 0; i < count; i++) {
            segment_numbers ack = numbers_at(acks, first + i, family);
            uint32_t cookie = ack.data_or_ack - 1;
            uint32_t age = (minute ^ cookie >> bits) & 1;
            compose_cookie(&messages[i], segment_at(acks, first + i, family), family, ack.seq - 1,
                           minute - age, cookie & data_mask);
        }
        mac_chunk(net, net->fixed[USE_COOKIE], family, macs, messages, message_len(family), count);
        for (size_t i = 0; i < count; i++) {
            uint32_t cookie = numbers_at(acks, first + i, family).data_or_ack - 1;
            uint32_t difference = ((uint32_t)macs[i] << (bits + 1) ^ cookie) >> (bits + 1);
            uint32_t valid = (difference - 1) >> 31;
            /* Hides that this is a comparison, which the optimiser might turn into a branch. */
            __asm__("" : "+r"(valid));
            out[first + i].valid = (uint8_t)valid;
            out[first + i].data = (uint8_t)(cookie & data_mask & -valid);
        }
    }
    return error;
}

int quern_cookie_make4(quern_net *net, uint32_t *out, const quern_syn4 *in, size_t n,
                       uint64_t now_ns) {
    return FOR_ONE_OR_MANY(make, n, state_of(net), out, in, now_ns, IPV4);
}

int quern_cookie_make6(quern_net *net, uint32_t *out, const quern_syn6 *in, size_t n,
                       uint64_t now_ns) {
    return FOR_ONE_OR_MANY(make, n, state_of(net), out, in, now_ns, IPV6);
}

int quern_cookie_check4(quern_net *net, quern_cookie_verdict *out, const quern_ack4 *in, size_t n,
                        uint64_t now_ns) {
    return FOR_ONE_OR_MANY(check, n, state_of(net), out, in, now_ns, IPV4);
}

int quern_cookie_check6(quern_net *net, quern_cookie_verdict *out, const quern_ack6 *in, size_t n,
                        uint64_t now_ns) {
    return FOR_ONE_OR_MANY(check, n, state_of(net), out, in, now_ns, IPV6);
}
