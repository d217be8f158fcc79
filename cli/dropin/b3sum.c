/* b3sum, with the options of its version 1.8. */
#include "command.h"
#include "dropin/tool.h"
#include "io/pipeline.h"
#include "text/key.h"
#include "text/message.h"
#include "text/options.h"

#include <getopt.h>
#include <string.h>

static const char help[] =
    "Usage: b3sum [OPTION]... [FILE]...\n"
    "Print or check BLAKE3 digests. With no FILE, or when it is -, read standard input.\n"
    "\n"
    "      --keyed               read a key of 32 raw bytes from standard input\n"
    "      --derive-key CONTEXT  derive a key from each FILE\n"
    "  -l, --length BYTES        the output's length (default 32)\n"
    "      --seek BYTES          start the output at this offset\n"
    "      --tag                 print BLAKE3 (NAME) = DIGEST\n"
    "      --no-names            print only the digests\n"
    "      --raw                 write one file's output as bytes, not hex\n"
    "      --num-threads N       use N threads; 0 means all cores\n"
    "      --no-mmap             has no effect\n"
    "  -c, --check               check the files that each FILE lists\n"
    "      --quiet               with --check, print only the failures\n"
    "  -h, --help                print this help\n"
    "  -V, --version             print the version\n"
    "\n"
    "This is Quern, acting as the BLAKE3 authors' tool of this name.\n";

enum {
    OPTION_KEYED = 256,
    OPTION_DERIVE_KEY,
    OPTION_SEEK,
    OPTION_TAG,
    OPTION_NO_NAMES,
    OPTION_RAW,
    OPTION_THREADS,
    OPTION_NO_MMAP,
    OPTION_QUIET
};

static const struct option long_options[] = {
    {"keyed", no_argument, NULL, OPTION_KEYED},
    {"derive-key", required_argument, NULL, OPTION_DERIVE_KEY},
    {"length", required_argument, NULL, 'l'},
    {"seek", required_argument, NULL, OPTION_SEEK},
    {"tag", no_argument, NULL, OPTION_TAG},
    {"no-names", no_argument, NULL, OPTION_NO_NAMES},
    {"raw", no_argument, NULL, OPTION_RAW},
    {"num-threads", required_argument, NULL, OPTION_THREADS},
    {"no-mmap", no_argument, NULL, OPTION_NO_MMAP},
    {"check", no_argument, NULL, 'c'},
    {"quiet", no_argument, NULL, OPTION_QUIET},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {NULL, 0, NULL, 0},
};

enum { B3_KEY_LEN = 32, B3_OUT_LEN = 32 };

struct arguments {
    struct printing printing;
    const char *purpose;
    bool check, quiet;
    bool shapes_output; /* an option was given that --check has no use for */
};

static bool apply_option(struct arguments *arguments, int option) {
    struct printing *printing = &arguments->printing;
    arguments->shapes_output |= option == 'l' || (option >= OPTION_KEYED && option <= OPTION_RAW);
    arguments->check |= option == 'c';
    arguments->quiet |= option == OPTION_QUIET;
    printing->stdin_was_key |= option == OPTION_KEYED;
    printing->no_names |= option == OPTION_NO_NAMES;
    printing->raw |= option == OPTION_RAW;
    switch (option) {
    case OPTION_DERIVE_KEY:
        arguments->purpose = optarg;
        return true;
    case 'l':
        return option_count(&printing->len, "--length", optarg, 0, UINT64_MAX);
    case OPTION_SEEK:
        return option_count(&printing->seek, "--seek", optarg, 0, UINT64_MAX);
    case OPTION_TAG:
        printing->style.tag = "BLAKE3";
        return true;
    case OPTION_THREADS: {
        uint64_t threads = 0;
        bool valid = option_count(&threads, "--num-threads", optarg, 0, UINT64_MAX);
        printing->threads =
            threads < PIPELINE_MAX_THREADS ? (unsigned)threads : PIPELINE_MAX_THREADS;
        return valid;
    }
    case '?':
        usage_hint();
        return false;
    default:
        return true;
    }
}

static const char *find_conflict(const struct arguments *arguments, int operand_count) {
    const struct printing *printing = &arguments->printing;
    if (arguments->check && arguments->shapes_output) {
        return "--check takes no option that keys or shapes the output";
    }
    if (arguments->quiet && !arguments->check) {
        return "--quiet needs --check";
    }
    if (printing->stdin_was_key && arguments->purpose) {
        return "--keyed does not go with --derive-key";
    }
    if (printing->stdin_was_key && operand_count == 0) {
        return "--keyed needs a FILE, as standard input holds the key";
    }
    if (printing->raw && operand_count > 1) {
        return "--raw takes only one FILE";
    }
    return NULL;
}

static bool init_start(struct arguments *arguments) {
    struct printing *printing = &arguments->printing;
    if (arguments->purpose) {
        quern_init_derive_key(&printing->start, arguments->purpose, strlen(arguments->purpose),
                              B3_OUT_LEN);
        return true;
    }
    if (!printing->stdin_was_key) {
        quern_init(&printing->start, quern_alg_find("blake3"), NULL);
        return true;
    }
    struct key key;
    if (!read_key_file(&key, "-", B3_KEY_LEN, B3_KEY_LEN)) {
        return false;
    }
    quern_init(&printing->start, quern_alg_find("blake3"),
               &(quern_params){.key = key.bytes, .key_len = key.len});
    quern_wipe(&key, sizeof key);
    return true;
}

static int verify(const struct arguments *arguments, char *const *operands) {
    struct verifying verifying = {.dialect = DIALECT_B3SUM,
                                  .threads = arguments->printing.threads,
                                  .rule = rule_from_file_name(program_name),
                                  .quiet = arguments->quiet,
                                  .warn = true,
                                  .strict = true};
    return verify_lists(&verifying, operands);
}

int run_b3sum(int argc, char **argv) {
    struct arguments arguments = {.printing = {.dialect = DIALECT_B3SUM, .len = B3_OUT_LEN}};
    for (int option; (option = getopt_long(argc, argv, "l:chV", long_options, NULL)) != -1;) {
        if (option == 'h') {
            fputs(help, stdout);
            return STATUS_OK;
        }
        if (option == 'V') {
            return print_version();
        }
        if (!apply_option(&arguments, option)) {
            return STATUS_FAILED;
        }
    }
    const char *conflict = find_conflict(&arguments, argc - optind);
    if (conflict) {
        usage_error("%s", conflict);
        return STATUS_FAILED;
    }
    if (arguments.check) {
        return verify(&arguments, argv + optind);
    }
    struct printing *printing = &arguments.printing;
    printing->streamed = printing->seek != 0 || printing->len != B3_OUT_LEN;
    int status = init_start(&arguments) ? print_digests(printing, argv + optind) : STATUS_FAILED;
    quern_wipe(&printing->start, sizeof printing->start);
    return status;
}
