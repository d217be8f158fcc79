/* Finds arx192's rotation constants by a seeded evolutionary search, and prints them.
 *
 * A set's cost is its squared avalanche deviation after six rounds, just short of where
 * good sets saturate, starting from each of the two places where a subkey enters the cycle of
 * eight. All arithmetic is on integers, so every machine finds the same set. */
#include <stdio.h>
#include <string.h>

#include "candidates/arx192.h"
#include "flips.h"
#include "support/seeded.h"

enum { SEED = 192, POPULATION = 24, CHILDREN = 2000, SAMPLES = 48, MEASURED_ROUNDS = 6 };

struct genome {
    uint8_t rotations[ARX_PERIOD][ARX_MIXES];
    unsigned first_round;
    uint64_t cost;
};

static void unkeyed_rounds(uint32_t *out, const uint32_t *in, const void *arg) {
    const struct genome *genome = arg;
    uint32_t x[ARX_WORDS];
    memcpy(x, in, sizeof x);
    for (unsigned round = 0; round < MEASURED_ROUNDS; round++) {
        arx192_round(x, genome->rotations[(genome->first_round + round) % ARX_PERIOD]);
    }
    memcpy(out, x, sizeof x);
}

static uint64_t cost_of(struct genome genome, unsigned samples, uint64_t seed) {
    struct experiment e = {unkeyed_rounds, &genome, ARX_WORDS, ARX_WORDS, 0,
                           ARX_WORDS,      samples, seed};
    uint64_t cost = 0;
    for (unsigned first = 0; first < ARX_PERIOD; first += ARX_ROUNDS_PER_KEY) {
        genome.first_round = first;
        cost += count_flips(&e).sum_of_squares;
    }
    return cost;
}

static uint8_t random_rotation(seeded *rng) { return (uint8_t)(1 + seeded_below(rng, 31)); }

static const struct genome *fitter_of_two(const struct genome *population, seeded *rng) {
    const struct genome *a = &population[seeded_below(rng, POPULATION)];
    const struct genome *b = &population[seeded_below(rng, POPULATION)];
    return a->cost <= b->cost ? a : b;
}

/* Whole rounds are inherited, and then one or two constants mutate. */
static struct genome breed(const struct genome *population, seeded *rng) {
    struct genome child = *fitter_of_two(population, rng);
    const struct genome *other = fitter_of_two(population, rng);
    for (size_t round = seeded_below(rng, ARX_PERIOD + 1); round < ARX_PERIOD; round++) {
        memcpy(child.rotations[round], other->rotations[round], ARX_MIXES);
    }
    for (size_t left = 1 + seeded_below(rng, 2); left > 0; left--) {
        size_t place = seeded_below(rng, sizeof child.rotations);
        child.rotations[place / ARX_MIXES][place % ARX_MIXES] = random_rotation(rng);
    }
    child.cost = cost_of(child, SAMPLES, SEED);
    return child;
}

static struct genome *extreme(struct genome *population, bool worst) {
    struct genome *found = population;
    for (struct genome *next = population; next < population + POPULATION; next++) {
        if (worst ? next->cost > found->cost : next->cost < found->cost) {
            found = next;
        }
    }
    return found;
}

/* On fresh inputs, so that fitting the search's own samples does not count. */
static void report(const char *when, const struct genome *genome) {
    const unsigned samples = 1020;
    double pairs = 2.0 * 192 * 192;
    printf("mean squared bias of the best set %s: %.4f\n", when,
           (double)cost_of(*genome, samples, SEED + 1) / pairs / samples / samples);
}

int main(void) {
    seeded rng = {SEED};
    struct genome population[POPULATION] = {0};
    for (struct genome *genome = population; genome < population + POPULATION; genome++) {
        for (size_t i = 0; i < sizeof genome->rotations; i++) {
            genome->rotations[i / ARX_MIXES][i % ARX_MIXES] = random_rotation(&rng);
        }
        genome->cost = cost_of(*genome, SAMPLES, SEED);
    }
    report("at the start", extreme(population, false));
    for (unsigned born = 0; born < CHILDREN; born++) {
        struct genome child = breed(population, &rng);
        struct genome *worst = extreme(population, true);
        if (child.cost < worst->cost) {
            *worst = child;
        }
    }
    const struct genome *best = extreme(population, false);
    report("at the end", best);
    for (size_t round = 0; round < ARX_PERIOD; round++) {
        const uint8_t *r = best->rotations[round];
        printf("{%d, %d, %d}%s", r[0], r[1], r[2], round + 1 < ARX_PERIOD ? ", " : "\n");
    }
    if (memcmp(best->rotations, arx192_rotations, sizeof arx192_rotations) != 0) {
        fputs("these are not the constants in cli/candidates/arx192.h\n", stderr);
        return 1;
    }
    return 0;
}
