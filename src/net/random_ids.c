/* Ports and fragment IDs drawn at random. */
#include "net/port_range.h"
#include "net/random.h"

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
static NOINLINE int walk(rng_state *rng, const port_choice *choice, uint16_t *out, size_t index,
                         uint32_t offset) {
    uint32_t count = choice->span.count;
    uint32_t stride;
    do {
        if (!next_below(rng, &stride, count)) {
            return QUERN_ERR_ENTROPY;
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

static int choose(rng_state *rng, const port_choice *choice, uint16_t *out, size_t index) {
    uint32_t offset = 0;
    for (unsigned draws = 0; draws < DRAWS_BEFORE_WALK; draws++) {
        if (!next_below(rng, &offset, choice->span.count)) {
            return QUERN_ERR_ENTROPY;
        }
        if (offer(choice, out, index, offset)) {
            return 0;
        }
    }
    return walk(rng, choice, out, index, offset);
}

int quern_random_port(quern_rng *rng, uint16_t *out, size_t n, const quern_port_range *range,
                      quern_port_filter filter, void *filter_arg) {
    port_choice choice = {span_of(range), filter, filter_arg};
    int error = choice.span.count ? 0 : QUERN_ERR_RANGE;
    for (size_t i = 0; !error && i < n; i++) {
        error = choose(rng_of(rng), &choice, out, i);
    }
    return error;
}

int quern_random_id4(quern_rng *rng, uint16_t *out, size_t n, int dont_fragment) {
    for (size_t i = 0; i < n; i += 2) {
        uint32_t two_ids = 0;
        if (!dont_fragment && !next_word(rng_of(rng), &two_ids)) {
            return QUERN_ERR_ENTROPY;
        }
        out[min_size(i + 1, n - 1)] = (uint16_t)(two_ids >> 16);
        out[i] = (uint16_t)two_ids;
    }
    return 0;
}

int quern_random_id6(quern_rng *rng, uint32_t *out, size_t n) {
    for (size_t i = 0; i < n; i++) {
        do {
            if (!next_word(rng_of(rng), &out[i])) {
                return QUERN_ERR_ENTROPY;
            }
        } while (out[i] == 0);
    }
    return 0;
}
