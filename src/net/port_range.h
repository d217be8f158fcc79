#ifndef QUERN_NET_PORT_RANGE_H
#define QUERN_NET_PORT_RANGE_H

#include <quern/net.h>

typedef struct {
    uint32_t first, count; /* count is 0 if the range was given backwards */
} port_span;

static inline port_span span_of(const quern_port_range *range) {
    uint32_t first = range && range->first ? range->first : 1024;
    uint32_t last = range && range->last ? range->last : 65535;
    return (port_span){first, first <= last ? last - first + 1 : 0};
}

#endif
