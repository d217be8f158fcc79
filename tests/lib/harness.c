#include "lib/harness.h"

#include <fnmatch.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/hex.h"

bool full_run;
seeded rng;

static const char *kernel_pattern = "*";
static char backend_text[96];
static uint64_t kernels_run; /* a bit for each index of quern_kernel_at */
static size_t most_masks_run;

static bool matches(const char *pattern, const char *name) { return !fnmatch(pattern, name, 0); }

const char *backend_name(void) { return backend_text; }

static bool name_backend(const backend *way, const char *name) {
    snprintf(backend_text, sizeof backend_text, "%s on %s", quern_alg_describe(way->alg)->name,
             name);
    check_case("%s", backend_text);
    return matches(kernel_pattern, name);
}

static size_t count_kernels(const quern_alg *alg) {
    size_t count = 0;
    while (quern_kernel_at(alg, count)) {
        count++;
    }
    return count;
}

static bool pin_kernel(const backend *way, size_t index) {
    const quern_kernel *kernel = quern_kernel_at(way->alg, index);
    if (!name_backend(way, kernel->name)) {
        return false;
    }
    if (kernel->features & ~quern_cpu_features()) {
        CHECK_EQUAL(quern_kernel_pin(way->alg, kernel), QUERN_ERR_UNSUPPORTED);
        return false;
    }
    CHECK_EQUAL(quern_kernel_pin(way->alg, kernel), 0);
    CHECK(quern_kernel_for(way->alg, 1) == kernel);
    CHECK(quern_kernel_for(way->alg, SIZE_MAX) == kernel);
    kernels_run |= UINT64_C(1) << index;
    return true;
}

/* Whether the kernels now chosen, over all numbers of messages, are a set not met before. */
static bool choice_is_new(backend *way) {
    uint64_t choice = 0;
    for (size_t messages = 1; messages <= 128; messages++) {
        const quern_kernel *kernel = quern_kernel_for(way->alg, messages);
        CHECK_EQUAL(kernel->features & ~quern_cpu_features(), 0);
        choice = choice * 1000003 + (uintptr_t)kernel;
    }
    for (size_t i = 0; i < way->choices_seen; i++) {
        if (way->choices[i] == choice) {
            return false;
        }
    }
    REQUIRE(way->choices_seen < LENGTH_OF(way->choices));
    way->choices[way->choices_seen++] = choice;
    return true;
}

/* Counts up through the subsets of the CPU's features, ending before the whole set. */
static bool next_mask(backend *way) {
    unsigned all = quern_cpu_features();
    while (way->next_mask != all) {
        unsigned mask = way->next_mask;
        way->next_mask = (mask - all) & all;
        char name[32];
        snprintf(name, sizeof name, "mask-%x", mask);
        bool wanted = name_backend(way, name);
        quern_cpu_allow(mask);
        CHECK_EQUAL(quern_cpu_features(), mask);
        if (choice_is_new(way) && wanted) {
            if (way->choices_seen - 1 > most_masks_run) {
                most_masks_run = way->choices_seen - 1;
            }
            return true;
        }
    }
    quern_cpu_allow(~0U);
    return false;
}

bool next_backend(backend *way) {
    quern_cpu_allow(~0U);
    if (way->turn == 0) {
        way->turn++;
        choice_is_new(way);
        if (name_backend(way, "default")) {
            return true;
        }
    }
    while (way->turn <= count_kernels(way->alg)) {
        if (pin_kernel(way, way->turn++ - 1)) {
            return true;
        }
    }
    way->masked = true;
    return !way->skip_masks && next_mask(way);
}

size_t live_lanes(const quern_alg *alg) { return quern_kernel_for(alg, SIZE_MAX)->lanes; }

quern_params usual_params(const quern_alg *alg, bool keyed) {
    static uint8_t key[32];
    fill_pattern(key, sizeof key);
    const quern_alg_info *info = quern_alg_describe(alg);
    if (!info->max_key_len || !(keyed || info->standing == QUERN_KEYED_ONLY)) {
        return (quern_params){0};
    }
    return (quern_params){.key = key, .key_len = smaller(sizeof key, info->max_key_len)};
}

size_t unit_len(const quern_alg *alg) {
    const quern_alg_info *info = quern_alg_describe(alg);
    if (info->flags & QUERN_ALG_SUBTREES) {
        return 1024;
    }
    return matches("blake2?p", info->name) ? 512 : info->block_len;
}

static void print_kernels(const quern_alg *alg, const char *heading, uint64_t set) {
    for (size_t i = 0; quern_kernel_at(alg, i); i++) {
        if (set >> i & 1) {
            printf("%s %s", heading, quern_kernel_at(alg, i)->name);
            heading = ",";
        }
    }
}

static void run_algorithm(const quern_alg *alg, const suite *suites, size_t count, uint64_t chosen,
                          uint64_t seed) {
    kernels_run = 0;
    most_masks_run = 0;
    for (size_t i = 0; i < count; i++) {
        if (chosen >> i & 1 && suites[i].per_algorithm) {
            rng = (seeded){seed};
            check_case("%s, suite %s", quern_alg_describe(alg)->name, suites[i].name);
            suites[i].per_algorithm(alg);
        }
    }
    if (kernels_run) {
        printf("%-11s", quern_alg_describe(alg)->name);
        print_kernels(alg, "ran", kernels_run);
        if (most_masks_run) {
            printf(", and %zu feature masks", most_masks_run);
        }
        print_kernels(alg, "; skipped", ~kernels_run);
        putchar('\n');
    }
}

static int usage(const char *program, const suite *suites, size_t count) {
    fprintf(stderr, "usage: %s [--full] [-a ALG_GLOB] [-k KERNEL_GLOB] [--seed N] [SUITE...]\n",
            program);
    fputs("suites:", stderr);
    for (size_t i = 0; i < count; i++) {
        fprintf(stderr, " %s", suites[i].name);
    }
    fputc('\n', stderr);
    return 2;
}

int run_suites(int argc, char **argv, const suite *suites, size_t count) {
    static const struct option options[] = {
        {"full", no_argument, NULL, 'f'}, {"seed", required_argument, NULL, 's'}, {0}};
    const char *algorithm_pattern = "*";
    uint64_t seed = 1;
    for (int option; (option = getopt_long(argc, argv, "a:k:", options, NULL)) != -1;) {
        if (option == 'a') {
            algorithm_pattern = optarg;
        } else if (option == 'k') {
            kernel_pattern = optarg;
        } else if (option == 'f') {
            full_run = true;
        } else if (option == 's') {
            seed = strtoull(optarg, NULL, 0);
        } else {
            return usage(argv[0], suites, count);
        }
    }
    uint64_t chosen = optind == argc ? UINT64_MAX : 0;
    for (int arg = optind; arg < argc; arg++) {
        size_t i = 0;
        while (i < count && strcmp(suites[i].name, argv[arg]) != 0) {
            i++;
        }
        if (i == count) {
            return usage(argv[0], suites, count);
        }
        chosen |= UINT64_C(1) << i;
    }

    setvbuf(stdout, NULL, _IOLBF, 0);
    check_report_crashes();
    for (size_t i = 0; i < count; i++) {
        if (chosen >> i & 1 && suites[i].once && strcmp(algorithm_pattern, "*") == 0) {
            rng = (seeded){seed};
            check_case("suite %s", suites[i].name);
            suites[i].once();
        }
    }
    for (size_t i = 0; quern_alg_at(i); i++) {
        if (matches(algorithm_pattern, quern_alg_describe(quern_alg_at(i))->name)) {
            run_algorithm(quern_alg_at(i), suites, count, chosen, seed);
        }
    }
    return check_finish();
}
