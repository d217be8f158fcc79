/* Prints, as Markdown, the worst avalanche bias of MD5 and arx192 by round and output word. */
#include <stdio.h>
#include <string.h>

#include "candidates/arx192.h"
#include "candidates/md5_step.h"
#include "flips.h"

enum { SAMPLES = 2040, SEED = 2011 };

/* The input is the state and then the block. */
static void md5_reduced(uint32_t *out, const uint32_t *in, const void *steps) {
    uint32_t v[4] = {in[0], in[1], in[2], in[3]};
    UNROLL
    for (unsigned step = 0; step < MD5_STEPS; step++) {
        if (step < *(const unsigned *)steps) {
            md5_step(v, step, in[4 + md5_word_index(step)] + md5_constants[step]);
        }
    }
    for (size_t i = 0; i < 4; i++) {
        out[i] = in[i] + v[i];
    }
}

/* The input is the state, the key and the tweak. */
static void arx192_reduced(uint32_t *out, const uint32_t *in, const void *rounds) {
    arx192_schedule schedule = arx192_expand(in + ARX_WORDS, in[12], in[13]);
    uint32_t x[ARX_WORDS];
    memcpy(x, in, sizeof x);
    for (unsigned round = 0; round < *(const unsigned *)rounds; round++) {
        arx192_keyed_round(x, &schedule, round);
    }
    memcpy(out, x, sizeof x);
}

/* `lengths` ends with 0. */
static void print_table(const char *title, struct experiment e, const unsigned *lengths) {
    printf("| %s |", title);
    for (size_t word = 0; word < e.output_words; word++) {
        printf(" Word %zu |", word);
    }
    printf("\n| --- |");
    for (size_t word = 0; word < e.output_words; word++) {
        printf(" ---: |");
    }
    for (; *lengths; lengths++) {
        e.arg = lengths;
        struct deviation deviation = count_flips(&e);
        printf("\n| %u |", *lengths);
        for (size_t word = 0; word < e.output_words; word++) {
            printf(" %.2f |", (double)deviation.worst[word] / SAMPLES);
        }
    }
    printf("\n\n");
}

int main(void) {
    print_table("MD5 steps, flipping the state",
                (struct experiment){md5_reduced, NULL, 20, 4, 0, 4, SAMPLES, SEED},
                (const unsigned[]){4, 8, 12, 16, 20, 64, 0});
    print_table("MD5 steps, flipping the block",
                (struct experiment){md5_reduced, NULL, 20, 4, 4, 16, SAMPLES, SEED},
                (const unsigned[]){16, 20, 24, 28, 32, 64, 0});
    print_table("arx192 rounds, flipping the state",
                (struct experiment){arx192_reduced, NULL, 14, ARX_WORDS, 0, 6, SAMPLES, SEED},
                (const unsigned[]){6, 7, 8, 9, 10, 11, 12, ARX_ROUNDS, 0});
    return 0;
}
