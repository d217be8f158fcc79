/* Ports and fragment IDs as a secret offset for each destination, plus the caller's counter. */
#include "net/divide.h"
#include "net/message.h"
#include "net/port_range.h"

/* Hashes the addresses that open each item, and the `tail_len` bytes (0 to 2) that end it. */
ALWAYS_INLINE void secret_offsets(const net_state *net, size_t use, size_t family, uint64_t *out,
                                  const void *items, size_t item_len, size_t tail_len, size_t n) {
    mac_message messages[CHUNK];
    for (size_t i = 0; i < n; i++) {
        const uint8_t *item = (const uint8_t *)items + i * item_len;
        uint32_t tail = load_le32(item + item_len - 4) >> 16 >> (16 - 8 * tail_len);
        compose(&messages[i], item, addresses_len(family), &tail, tail_len > 0);
    }
    mac_chunk(net, net->fixed[use], family, out, messages, addresses_len(family) + tail_len, n);
}

ALWAYS_INLINE int counted_port(size_t n, net_state *net, uint16_t *out, const void *tuples,
                               const uint32_t *counters, const quern_port_range *range,
                               size_t family) {
    port_span span = span_of(range);
    int error = span.count ? need_fixed_keys(net) : QUERN_ERR_RANGE;
    if (error) {
        return error;
    }
    uint32_t reciprocal = quotient32(UINT32_MAX, span.count);
    /* 2^32 modulo the count, or the count itself, which serves as well. */
    uint32_t high_weight = -(reciprocal * span.count);
    for (size_t first = 0; first < n; first += CHUNK) {
        size_t count = min_size(n - first, CHUNK);
        uint64_t offsets[CHUNK];
        secret_offsets(net, USE_PORT, family, offsets,
                       (const uint8_t *)tuples + first * tuple_len(family), tuple_len(family), 2,
                       count);
        for (size_t i = 0; i < count; i++) {
            /* The count is below 2^16, so this sum fits. */
            uint32_t sum = secret_remainder((uint32_t)(offsets[i] >> 32), span.count, reciprocal) *
                               high_weight +
                           secret_remainder((uint32_t)offsets[i], span.count, reciprocal) +
                           secret_remainder(counters[first + i], span.count, reciprocal);
            out[first + i] = (uint16_t)(span.first + secret_remainder(sum, span.count, reciprocal));
        }
    }
    return 0;
}

int quern_counted_port4(quern_net *net, uint16_t *out, const quern_tuple4 *in,
                        const uint32_t *counters, size_t n, const quern_port_range *range) {
    return FOR_ONE_OR_MANY(counted_port, n, state_of(net), out, in, counters, range, IPV4);
}

int quern_counted_port6(quern_net *net, uint16_t *out, const quern_tuple6 *in,
                        const uint32_t *counters, size_t n, const quern_port_range *range) {
    return FOR_ONE_OR_MANY(counted_port, n, state_of(net), out, in, counters, range, IPV6);
}

ALWAYS_INLINE int counted_id(size_t n, net_state *net, void *out, const void *flows,
                             const uint32_t *counters, size_t family) {
    size_t flow_len = family == IPV4 ? sizeof(quern_flow4) : sizeof(quern_flow6);
    int error = need_fixed_keys(net);
    for (size_t first = 0; !error && first < n; first += CHUNK) {
        size_t count = min_size(n - first, CHUNK);
        uint64_t offsets[CHUNK];
        secret_offsets(net, USE_ID, family, offsets, (const uint8_t *)flows + first * flow_len,
                       flow_len, flow_len - addresses_len(family), count);
        for (size_t i = 0; i < count; i++) {
            uint32_t id = (uint32_t)offsets[i] + counters[first + i];
            if (family == IPV4) {
                ((uint16_t *)out)[first + i] = (uint16_t)id;
            } else {
                ((uint32_t *)out)[first + i] = id;
            }
        }
    }
    return error;
}

int quern_counted_id4(quern_net *net, uint16_t *out, const quern_flow4 *in,
                      const uint32_t *counters, size_t n) {
    return FOR_ONE_OR_MANY(counted_id, n, state_of(net), out, in, counters, IPV4);
}

int quern_counted_id6(quern_net *net, uint32_t *out, const quern_flow6 *in,
                      const uint32_t *counters, size_t n) {
    return FOR_ONE_OR_MANY(counted_id, n, state_of(net), out, in, counters, IPV6);
}
