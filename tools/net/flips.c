#include "flips.h"

#include <stdlib.h>

#include "support/seeded.h"

enum { BYTE_COUNTER_LIMIT = 255 };

struct sample {
    uint32_t in[MAX_INPUT_WORDS], out[MAX_OUTPUT_WORDS];
};

/* Each addition counts four bits of a word at once, in the four bytes of a counter. */
static void count_batch(const struct experiment *e, struct sample *samples, size_t count,
                        size_t bit, unsigned flips[][32]) {
    uint32_t counters[8][MAX_OUTPUT_WORDS + 2] = {{0}};
    for (struct sample *sample = samples; sample < samples + count; sample++) {
        uint32_t *word = &sample->in[e->first_flipped + bit / 32];
        uint32_t out[MAX_OUTPUT_WORDS];
        *word ^= 1U << bit % 32;
        e->function(out, sample->in, e->arg);
        *word ^= 1U << bit % 32;
        for (size_t i = 0; i < e->output_words; i++) {
            for (unsigned shift = 0; shift < 8; shift++) {
                counters[shift][i] += (out[i] ^ sample->out[i]) >> shift & 0x01010101;
            }
        }
    }
    for (size_t i = 0; i < 32 * e->output_words; i++) {
        flips[i / 32][i % 32] += counters[i % 8][i / 32] >> (i % 32 / 8 * 8) & 0xff;
    }
}

struct deviation count_flips(const struct experiment *e) {
    struct sample *samples = calloc(e->samples, sizeof *samples);
    if (!samples) {
        abort();
    }
    seeded rng = {e->seed};
    for (size_t i = 0; i < e->samples; i++) {
        for (size_t word = 0; word < e->input_words; word++) {
            samples[i].in[word] = (uint32_t)seeded_next(&rng);
        }
        e->function(samples[i].out, samples[i].in, e->arg);
    }
    struct deviation result = {{0}, 0};
    for (size_t bit = 0; bit < 32 * e->flipped_words; bit++) {
        unsigned flips[MAX_OUTPUT_WORDS][32] = {{0}};
        for (size_t first = 0; first < e->samples; first += BYTE_COUNTER_LIMIT) {
            size_t left = e->samples - first;
            count_batch(e, samples + first, left < BYTE_COUNTER_LIMIT ? left : BYTE_COUNTER_LIMIT,
                        bit, flips);
        }
        for (size_t i = 0; i < 32 * e->output_words; i++) {
            unsigned deviation = (unsigned)abs(2 * (int)flips[i / 32][i % 32] - (int)e->samples);
            result.sum_of_squares += (uint64_t)deviation * deviation;
            if (deviation > result.worst[i / 32]) {
                result.worst[i / 32] = deviation;
            }
        }
    }
    free(samples);
    return result;
}
