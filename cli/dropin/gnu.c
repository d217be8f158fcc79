/* md5sum, sha1sum, the SHA-2 names and b2sum, as in GNU coreutils. b2sum also takes the -a of the
 * BLAKE2 authors' tool. */
#include "command.h"
#include "dropin/tool.h"
#include "text/message.h"
#include "text/options.h"
#include "text/quote.h"

#include <errno.h>
#include <getopt.h>
#include <string.h>

enum {
    OPTION_IGNORE_MISSING = 256,
    OPTION_QUIET,
    OPTION_STATUS,
    OPTION_STRICT,
    OPTION_TAG,
    OPTION_HELP,
    OPTION_VERSION
};

/* Only b2sum has the first. The order shows in the message about an ambiguous abbreviation. */
static const struct option long_options[] = {
    {"length", required_argument, NULL, 'l'},
    {"check", no_argument, NULL, 'c'},
    {"ignore-missing", no_argument, NULL, OPTION_IGNORE_MISSING},
    {"quiet", no_argument, NULL, OPTION_QUIET},
    {"status", no_argument, NULL, OPTION_STATUS},
    {"warn", no_argument, NULL, 'w'},
    {"strict", no_argument, NULL, OPTION_STRICT},
    {"tag", no_argument, NULL, OPTION_TAG},
    {"zero", no_argument, NULL, 'z'},
    {"binary", no_argument, NULL, 'b'},
    {"text", no_argument, NULL, 't'},
    {"help", no_argument, NULL, OPTION_HELP},
    {"version", no_argument, NULL, OPTION_VERSION},
    {NULL, 0, NULL, 0},
};

struct arguments {
    struct verifying verifying;
    bool is_b2sum, check, tagged, zero;
    char mode; /* 0 until one is chosen */
    const char *length_text;
    uint64_t bits;
};

static void print_help(const struct arguments *arguments) {
    char tag[TAG_SIZE];
    rule_name(tag, arguments->verifying.rule);
    printf("Usage: %s [OPTION]... [FILE]...\n"
           "Print or check %s digests. With no FILE, or when it is -, read standard input.\n\n",
           program_name, tag);
    if (arguments->is_b2sum) {
        fputs("  -a ALG                blake2b (the default), blake2s, blake2bp or blake2sp\n"
              "  -l, --length BITS     the digest's length, a multiple of 8\n",
              stdout);
    }
    fputs("  -b, --binary          put * before each name; the digest is the same\n"
          "  -t, --text            put a space there (the default)\n"
          "      --tag             print TAG (NAME) = DIGEST\n"
          "  -z, --zero            end lines with NUL, and do not escape names\n"
          "  -c, --check           check the files that each FILE lists\n"
          "      --help            print this help\n"
          "      --version         print the version\n"
          "\nWith --check:\n"
          "      --ignore-missing  pass over listed files that do not exist\n"
          "      --quiet           print only the failures\n"
          "      --status          print no results; the exit status tells\n"
          "      --strict          fail if a line is malformed\n"
          "  -w, --warn            report each malformed line\n"
          "\nThis is Quern, acting as the GNU tool of this name.\n",
          stdout);
}

static bool set_length(struct arguments *arguments) {
    const char *digits = optarg + strspn(optarg, " \t");
    digits += *digits == '+';
    arguments->length_text = optarg;
    if (!parse_count(&arguments->bits, digits)) {
        bool too_large = *digits && digits[strspn(digits, "0123456789")] == '\0';
        report("invalid length: %s%s%s", quoted(optarg), too_large ? ": " : "",
               too_large ? strerror(EOVERFLOW) : "");
        return false;
    }
    if (arguments->bits % 8 != 0) {
        report("invalid length: %s", quoted(optarg));
        report("length is not a multiple of 8");
        return false;
    }
    return true;
}

static bool set_algorithm(struct arguments *arguments) {
    arguments->verifying.rule = rule_from_word(optarg, strlen(optarg));
    if (arguments->verifying.rule.type != RULE_ANY_SIZE) {
        usage_error("invalid algorithm %s: use blake2b, blake2s, blake2bp or blake2sp",
                    quoted(optarg));
        return false;
    }
    return true;
}

static bool apply_option(struct arguments *arguments, int option) {
    struct verifying *verifying = &arguments->verifying;
    switch (option) {
    case 'a':
        return set_algorithm(arguments);
    case 'l':
        return set_length(arguments);
    case 'c':
        arguments->check = true;
        return true;
    case OPTION_IGNORE_MISSING:
        verifying->ignore_missing = true;
        return true;
    case OPTION_QUIET:
    case OPTION_STATUS:
    case 'w': /* the last of these three wins */
        verifying->quiet = option == OPTION_QUIET;
        verifying->status_only = option == OPTION_STATUS;
        verifying->warn = option == 'w';
        return true;
    case OPTION_STRICT:
        verifying->strict = true;
        return true;
    case OPTION_TAG:
        arguments->tagged = true;
        arguments->mode = '*';
        return true;
    case 'z':
        arguments->zero = true;
        return true;
    case 'b':
    case 't':
        arguments->mode = option == 'b' ? '*' : ' ';
        return true;
    default:
        usage_hint();
        return false;
    }
}

static bool is_length_allowed(const struct arguments *arguments) {
    struct algorithm_rule rule = arguments->verifying.rule;
    size_t most_bits = 8 * quern_alg_describe(rule.kind.alg)->max_out_len;
    if (arguments->bits <= most_bits) {
        return true;
    }
    char tag[TAG_SIZE];
    rule_name(tag, rule);
    report("invalid length: %s", quoted(arguments->length_text));
    report("maximum digest length for '%s' is %zu bits", tag, most_bits);
    return false;
}

static const char *find_conflict(const struct arguments *arguments) {
    if (arguments->tagged && arguments->mode == ' ') {
        return "--tag does not support --text mode";
    }
    if (arguments->check && arguments->zero) {
        return "the --zero option is not supported when verifying checksums";
    }
    if (arguments->check && arguments->tagged) {
        return "the --tag option is meaningless when verifying checksums";
    }
    if (arguments->check && arguments->mode) {
        return "the --binary and --text options are meaningless when verifying checksums";
    }
    return NULL;
}

static int print(const struct arguments *arguments, char *const *operands) {
    struct digest_kind kind = {arguments->verifying.rule.kind.alg, (size_t)(arguments->bits / 8)};
    char tag[TAG_SIZE];
    struct printing printing = {.style = {.mode = arguments->mode, .zero = arguments->zero}};
    if (arguments->tagged) {
        digest_tag(tag, kind);
        printing.style.tag = tag;
    }
    quern_init(&printing.start, kind.alg, &(quern_params){.out_len = kind.len});
    return print_digests(&printing, operands);
}

int run_gnu_sum(int argc, char **argv) {
    struct arguments arguments = {.verifying.rule = rule_from_file_name(program_name),
                                  .is_b2sum = strcmp(program_name, "b2sum") == 0};
    const char *short_options = arguments.is_b2sum ? "a:l:bctwz" : "bctwz";
    const struct option *options = long_options + !arguments.is_b2sum;
    for (int option; (option = getopt_long(argc, argv, short_options, options, NULL)) != -1;) {
        if (option == OPTION_HELP) {
            print_help(&arguments);
            return STATUS_OK;
        }
        if (option == OPTION_VERSION) {
            return print_version();
        }
        if (!apply_option(&arguments, option)) {
            return STATUS_FAILED;
        }
    }
    if (!is_length_allowed(&arguments)) {
        return STATUS_FAILED;
    }
    const char *conflict = find_conflict(&arguments);
    if (conflict) {
        usage_error("%s", conflict);
        return STATUS_FAILED;
    }
    if (arguments.check) {
        return verify_lists(&arguments.verifying, argv + optind);
    }
    const char *misplaced = verifying_option(&arguments.verifying);
    if (misplaced) {
        usage_error("the %s option is meaningful only when verifying checksums", misplaced);
        return STATUS_FAILED;
    }
    return print(&arguments, argv + optind);
}
