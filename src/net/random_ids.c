/* Ports and fragment IDs drawn at random. */
#include <stdbool.h>

#include "base/bytes.h"
#include "net/divide.h"
#include "net/port_range.h"

enum { DRAWS_BEFORE_WALK = 8 };

typedef struct {
    port_span span;
    quern_port_filter filter;
    void *filter_arg;
} port_choice;

static bool offer(const port_choice *choice, uint16_t *out, size_t index, uint32_t offset) {
    out[index] = (uint16_t)(choice->span.first + offset);
    return !choice->filter || choice->filter(choice->filter_arg, index, out[index]);
}

static bool coprime(uint32_t a, uint32_t b) {
    while (b) {
        uint32_t rest = remainder32(a, b);
        a = b;
        b = rest;
    }
    return a == 1;
}

/* Offers every port once. A stride of 1 would favour the ports that follow a run of taken ones. */
static int walk(quern_rng *rng, const port_choice *choice, uint16_t *out, size_t index,
                uint32_t offset) {
    uint32_t count = choice->span.count;
    uint32_t stride;
    do {
        int error = quern_random_below(rng, &stride, 1, count);
        if (error) {
            return error;
        }
    } while (!coprime(count, stride));
    for (uint32_t step = 0; step < count; step++) {
        offset += stride;
        offset -= offset >= count ? count : 0;
        if (offer(choice, out, index, offset)) {
            return 0;
        }
    }
    return QUERN_ERR_EXHAUSTED;
}

static int choose(quern_rng *rng, const port_choice *choice, uint16_t *out, size_t index) {
    uint32_t offset = 0;
    for (unsigned draws = 0; draws < DRAWS_BEFORE_WALK; draws++) {
        int error = quern_random_below(rng, &offset, 1, choice->span.count);
        if (error || offer(choice, out, index, offset)) {
            return error;
        }
    }
    return walk(rng, choice, out, index, offset);
}

int quern_random_port(quern_rng *rng, uint16_t *out, size_t n, const quern_port_range *range,
                      quern_port_filter filter, void *filter_arg) {
    port_choice choice = {span_of(range), filter, filter_arg};
    int error = choice.span.count ? 0 : QUERN_ERR_RANGE;
    for (size_t i = 0; !error && i < n; i++) {
        error = choose(rng, &choice, out, i);
    }
    return error;
}

int quern_random_id4(quern_rng *rng, uint16_t *out, size_t n, int dont_fragment) {
    for (size_t i = 0; i < n; i += 2) {
        uint32_t two_ids = 0;
        int error = dont_fragment ? 0 : quern_random32(rng, &two_ids, 1);
        if (error) {
            return error;
        }
        out[min_size(i + 1, n - 1)] = (uint16_t)(two_ids >> 16);
        out[i] = (uint16_t)two_ids;
    }
    return 0;
}

int quern_random_id6(quern_rng *rng, uint32_t *out, size_t n) {
    int error = quern_random32(rng, out, n);
    for (size_t i = 0; i < n; i++) {
        while (!error && out[i] == 0) {
            error = quern_random32(rng, &out[i], 1);
        }
    }
    return error;
}
