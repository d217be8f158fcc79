#include "command.h"
#include "manifest/algorithm.h"
#include "text/json.h"
#include "text/message.h"
#include "text/quote.h"

#include <getopt.h>
#include <quern/quern.h>
#include <string.h>

static const char help[] =
    "Usage: quern list [OPTION]... [ALG]...\n"
    "List the algorithms, each with its digest's length, its standing, and the kernels that\n"
    "hash one file and many files on this CPU.\n"
    "\n"
    "  -k, --kernels  list every kernel, with its lanes and the CPU features that it needs\n"
    "      --json     write JSON Lines, kernels included\n"
    "  -h, --help     show this help\n"
    "\n"
    "Environment:\n"
    "  QUERN_CPU  the CPU features that every command may use: a list such as 'ssse3,avx2',\n"
    "             all but some ('-avx512'), or 'none'\n";

static const char *const standings[] = {
    [QUERN_RECOMMENDED] = "recommended",
    [QUERN_BROKEN] = "broken for collisions",
    [QUERN_LOW_MARGIN] = "low margin",
    [QUERN_KEYED_ONLY] = "keyed only",
};

enum { FEATURES_SIZE = 128 };

static const char *name_features(char text[FEATURES_SIZE], unsigned features) {
    int len = 0;
    for (unsigned bit = 1; bit != 0 && len < FEATURES_SIZE; bit <<= 1) {
        const char *name = features & bit ? quern_cpu_feature_name(bit) : NULL;
        if (name) {
            len +=
                snprintf(text + len, (size_t)(FEATURES_SIZE - len), "%s%s", len ? "," : "", name);
        }
    }
    return len ? text : "none";
}

static bool is_available(const quern_kernel *kernel) {
    return (kernel->features & ~quern_cpu_features()) == 0;
}

static void print_summary(const quern_alg *alg) {
    const quern_alg_info *info = quern_alg_describe(alg);
    const quern_kernel *many = quern_kernel_for(alg, SIZE_MAX);
    printf("%-14s %4zu  %-22s %-14s %-14s %5u\n", info->name, 8 * info->out_len,
           standings[info->standing], quern_kernel_for(alg, 1)->name, many->name, many->lanes);
}

static void print_kernels(const quern_alg *alg) {
    const quern_kernel *kernel;
    for (size_t i = 0; (kernel = quern_kernel_at(alg, i)); i++) {
        char features[FEATURES_SIZE];
        printf("%-14s %-14s %5u  %-9s  %s\n", quern_alg_describe(alg)->name, kernel->name,
               kernel->lanes, is_available(kernel) ? "yes" : "no",
               name_features(features, kernel->features));
    }
}

static void print_json(const quern_alg *alg) {
    const quern_alg_info *info = quern_alg_describe(alg);
    struct json json = json_begin(stdout);
    json_string(&json, "algorithm", info->name);
    json_uint(&json, "bits", 8 * (uint64_t)info->out_len);
    json_string(&json, "standing", standings[info->standing]);
    json_string(&json, "one_file", quern_kernel_for(alg, 1)->name);
    json_string(&json, "many_files", quern_kernel_for(alg, SIZE_MAX)->name);
    json_open(&json, "kernels", '[');
    const quern_kernel *kernel;
    for (size_t i = 0; (kernel = quern_kernel_at(alg, i)); i++) {
        char features[FEATURES_SIZE];
        json_open(&json, NULL, '{');
        json_string(&json, "name", kernel->name);
        json_uint(&json, "lanes", kernel->lanes);
        json_string(&json, "needs", name_features(features, kernel->features));
        json_bool(&json, "available", is_available(kernel));
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_end(&json);
}

static const quern_alg *find_algorithm(const char *name) {
    return rule_from_word(name, strlen(name)).kind.alg;
}

static void print_list(void (*print)(const quern_alg *), char **names) {
    if (print == print_summary) {
        printf("%-14s %4s  %-22s %-14s %-14s %5s\n", "ALGORITHM", "BITS", "STANDING", "ONE FILE",
               "MANY FILES", "LANES");
    } else if (print == print_kernels) {
        printf("%-14s %-14s %5s  %-9s  %s\n", "ALGORITHM", "KERNEL", "LANES", "AVAILABLE", "NEEDS");
    }
    for (size_t i = 0; names[0] ? names[i] != NULL : quern_alg_at(i) != NULL; i++) {
        print(names[0] ? find_algorithm(names[i]) : quern_alg_at(i));
    }
    if (print != print_json) {
        char features[FEATURES_SIZE];
        printf("\nCPU features in use: %s\n", name_features(features, quern_cpu_features()));
    }
}

static int run_list(int argc, char **argv) {
    static const struct option options[] = {{"kernels", no_argument, NULL, 'k'},
                                            {"json", no_argument, NULL, 'J'},
                                            {"help", no_argument, NULL, 'h'},
                                            {NULL, 0, NULL, 0}};
    bool kernels = false, json = false;
    for (int option; (option = getopt_long(argc, argv, "kh", options, NULL)) != -1;) {
        if (option == 'h') {
            fputs(help, stdout);
            return STATUS_OK;
        }
        if (option == '?') {
            return usage_hint();
        }
        kernels |= option == 'k';
        json |= option == 'J';
    }
    for (int i = optind; i < argc; i++) {
        if (!find_algorithm(argv[i])) {
            return usage_error("unknown algorithm %s", quoted(argv[i]));
        }
    }
    print_list(json ? print_json : kernels ? print_kernels : print_summary, argv + optind);
    return STATUS_OK;
}

const struct command list_command = {"list", "list the algorithms and the kernels in use",
                                     run_list};
