/* sha3sum, as in Perl's Digest::SHA3. */
#include "command.h"
#include "dropin/tool.h"
#include "text/message.h"
#include "text/options.h"

#include <getopt.h>
#include <string.h>

static const char help[] =
    "Usage: sha3sum [OPTION]... [FILE]...\n"
    "Print or check SHA-3 digests. With no FILE, or when it is -, read standard input.\n"
    "\n"
    "  -a, --algorithm N     224 (the default), 256, 384 or 512; 128000 or 256000 for SHAKE\n"
    "  -b, --binary          put * before each name; the digest is the same\n"
    "  -t, --text            put a space there (the default)\n"
    "  -U, --UNIVERSAL       read a text file's CR LF and CR as LF\n"
    "  -0, --01              read each character 0 or 1 as a bit, and ignore the rest\n"
    "      --tag             print TAG (NAME) = DIGEST\n"
    "  -c, --check           check the files that each FILE lists\n"
    "  -h, --help            print this help\n"
    "  -v, --version         print the version\n"
    "\n"
    "With --check, which takes the algorithm from each line:\n"
    "      --ignore-missing  pass over listed files that do not exist\n"
    "  -q, --quiet           print only the failures\n"
    "  -s, --status          print no results; the exit status tells\n"
    "      --strict          fail if a line is malformed\n"
    "  -w, --warn            report each malformed line\n"
    "\n"
    "This is Quern, acting as the Perl tool of this name.\n";

enum { OPTION_TAG = 256, OPTION_STRICT, OPTION_IGNORE_MISSING };

static const struct option long_options[] = {
    {"algorithm", required_argument, NULL, 'a'},
    {"binary", no_argument, NULL, 'b'},
    {"text", no_argument, NULL, 't'},
    {"UNIVERSAL", no_argument, NULL, 'U'},
    {"universal", no_argument, NULL, 'U'},
    {"01", no_argument, NULL, '0'},
    {"tag", no_argument, NULL, OPTION_TAG},
    {"check", no_argument, NULL, 'c'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},
    {"ignore-missing", no_argument, NULL, OPTION_IGNORE_MISSING},
    {"quiet", no_argument, NULL, 'q'},
    {"status", no_argument, NULL, 's'},
    {"strict", no_argument, NULL, OPTION_STRICT},
    {"warn", no_argument, NULL, 'w'},
    {NULL, 0, NULL, 0},
};

static const struct variant {
    uint64_t number;
    const char *name;
    size_t len;
} variants[] = {
    {224, "sha3-224", 28}, {256, "sha3-256", 32},     {384, "sha3-384", 48},
    {512, "sha3-512", 64}, {128000, "shake128", 168}, {256000, "shake256", 136},
};

struct arguments {
    struct verifying verifying;
    uint64_t number;
    char mode;
    bool several_modes, check, tagged, help, version;
};

static int refuse(void) {
    fputs("Type sha3sum -h for help\n", stderr);
    return STATUS_FAILED;
}

static void set_mode(struct arguments *arguments, char mode) {
    arguments->several_modes |= arguments->mode && arguments->mode != mode;
    arguments->mode = mode;
}

static void report_bad_option(int option, const char *word) {
    char letter[] = {(char)optopt, '\0'};
    const char *name = strncmp(word, "--", 2) == 0 ? word + 2 : letter;
    if (option == ':') {
        fprintf(stderr, "Option %s requires an argument\n", name);
    } else {
        fprintf(stderr, "Unknown option: %.*s\n", (int)strcspn(name, "="), name);
    }
}

/* `word` is the argument that getopt_long has just left. */
static bool apply_option(struct arguments *arguments, int option, const char *word) {
    struct verifying *verifying = &arguments->verifying;
    arguments->tagged |= option == OPTION_TAG;
    arguments->check |= option == 'c';
    arguments->help |= option == 'h';
    arguments->version |= option == 'v';
    verifying->ignore_missing |= option == OPTION_IGNORE_MISSING;
    verifying->quiet |= option == 'q';
    verifying->status_only |= option == 's';
    verifying->strict |= option == OPTION_STRICT;
    verifying->warn |= option == 'w';
    switch (option) {
    case 'a':
        if (!parse_count(&arguments->number, optarg)) {
            fprintf(stderr, "Value \"%s\" invalid for option a (number expected)\n", optarg);
            return false;
        }
        return true;
    case 'b':
        set_mode(arguments, '*');
        return true;
    case 't':
        set_mode(arguments, ' ');
        return true;
    case 'U':
        set_mode(arguments, 'U');
        return true;
    case '0':
        set_mode(arguments, '^');
        return true;
    case ':':
    case '?':
        report_bad_option(option, word);
        return false;
    default:
        return true;
    }
}

static bool are_consistent(const struct arguments *arguments) {
    const char *misplaced = arguments->check ? NULL : verifying_option(&arguments->verifying);
    if (arguments->several_modes) {
        report("Ambiguous file mode");
    } else if (misplaced) {
        report("%s option used only when verifying checksums", misplaced);
    } else if (arguments->tagged && arguments->mode == ' ') {
        report("--tag does not support --text mode");
    } else if (arguments->tagged && arguments->mode && arguments->mode != '*') {
        report("--tag does not support %s mode",
               arguments->mode == 'U' ? "Universal Newlines" : "BITS");
    } else {
        return true;
    }
    return false;
}

static const struct variant *find_variant(uint64_t number) {
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
        if (variants[i].number == number) {
            return &variants[i];
        }
    }
    report("Unrecognized algorithm");
    return NULL;
}

static int print(const struct arguments *arguments, const struct variant *variant,
                 char *const *operands) {
    const quern_alg *alg = quern_alg_find(variant->name);
    char tag[TAG_SIZE];
    digest_tag(tag, (struct digest_kind){alg, 0});
    struct printing printing = {
        .dialect = DIALECT_SHA3SUM,
        .style = {.tag = arguments->tagged ? tag : NULL, .mode = arguments->mode, .raw_cr = true}};
    quern_init(&printing.start, alg, &(quern_params){.out_len = variant->len});
    return print_digests(&printing, operands);
}

int run_sha3sum(int argc, char **argv) {
    struct arguments arguments = {
        .verifying = {.dialect = DIALECT_SHA3SUM, .rule.type = RULE_SHA3SUM}, .number = 224};
    bool valid = true;
    for (int option;
         (option = getopt_long(argc, argv, ":a:btU0chvqsw", long_options, NULL)) != -1;) {
        valid &= apply_option(&arguments, option, argv[optind - 1]);
    }
    if (valid && arguments.help) {
        fputs(help, stdout);
        return STATUS_OK;
    }
    const struct variant *variant =
        valid && are_consistent(&arguments) ? find_variant(arguments.number) : NULL;
    if (!variant) {
        return refuse();
    }
    if (arguments.version) {
        return print_version();
    }
    return arguments.check ? verify_lists(&arguments.verifying, argv + optind)
                           : print(&arguments, variant, argv + optind);
}
