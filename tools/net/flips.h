/* How often each output bit of a function flips when one input bit does. */
#ifndef QUERN_TOOLS_NET_FLIPS_H
#define QUERN_TOOLS_NET_FLIPS_H

#include <stddef.h>
#include <stdint.h>

enum { MAX_INPUT_WORDS = 20, MAX_OUTPUT_WORDS = 6 };

struct experiment {
    void (*function)(uint32_t *out, const uint32_t *in, const void *arg);
    const void *arg;
    size_t input_words, output_words;
    size_t first_flipped, flipped_words; /* the other input words are only random */
    unsigned samples;
    uint64_t seed;
};

/* A pair of an input and an output bit deviates by |flips - non-flips|: by 0 if the output flips
 * half of the time, and by `samples` if it always or never does. */
struct deviation {
    unsigned worst[MAX_OUTPUT_WORDS];
    uint64_t sum_of_squares;
};

struct deviation count_flips(const struct experiment *experiment);

#endif
