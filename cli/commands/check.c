#include "check/run.h"
#include "command.h"
#include "io/memory.h"
#include "text/message.h"
#include "text/options.h"
#include "text/quote.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: quern check [OPTION]... [MANIFEST]...\n"
    "  or:  quern check [OPTION]... --expect=DIGEST FILE\n"
    "Check files against checksum files of any common form. The algorithm comes from\n"
    "each line's tag, the manifest's name or the digest's length. With no MANIFEST,\n"
    "or when it is -, read standard input.\n"
    "\n"
    "      --expect=DIGEST      compare FILE with a pasted digest: hex, base64 or SRI\n"
    "  -a, --algorithm=ALG      the algorithm of digests that have no tag\n"
    "      --key-file=FILE      the digests are keyed with the bytes of FILE\n"
    "      --derive-key=TEXT    the digests are keys that BLAKE3 derived for this context\n"
    "  -C, --directory=DIR      look for the listed files, and --audit's DIR, in DIR\n"
    "      --only=NAME          check just this entry; may be repeated\n"
    "      --ignore-missing     pass over listed files that do not exist\n"
    "      --strict             changes nothing: a malformed line always fails\n"
    "      --audit=DIR          also report files in DIR that were added or moved;\n"
    "                           MANIFEST must be given\n"
    "      --exclude=GLOB       do not report these as added; may be repeated\n"
    "      --shard=K/N          check only the Kth of N shares of the entries; 'auto'\n"
    "                           takes K and N from mpirun or srun\n"
    "  -q, --quiet              print only the failures\n"
    "      --status             print no results; the exit status tells\n"
    "      --json               print JSON Lines\n"
    "  -j, --jobs=N             use N threads (default: one for each CPU)\n"
    "      --disk=auto|hdd|ssd  hdd reads one file at a time, in order\n"
    "      --no-progress        show no progress bar on a terminal\n"
    "  -h, --help               show this help\n"
    "\n"
    "Exit status:\n"
    "0 if every listed file matched, 1 if not or if a line is malformed, 2 for bad usage.\n"
    "\n"
    "Examples:\n"
    "  quern check SHA256SUMS\n"
    "  quern check -C photos photos/SHA256SUMS\n"
    "  quern check --audit photos photos.sums\n";

enum {
    OPTION_EXPECT = 256,
    OPTION_KEY_FILE,
    OPTION_DERIVE_KEY,
    OPTION_ONLY,
    OPTION_IGNORE_MISSING,
    OPTION_STRICT,
    OPTION_AUDIT,
    OPTION_EXCLUDE,
    OPTION_SHARD,
    OPTION_STATUS,
    OPTION_JSON,
    OPTION_NO_PROGRESS,
    OPTION_DISK
};

static const struct option long_options[] = {
    {"expect", required_argument, NULL, OPTION_EXPECT},
    {"algorithm", required_argument, NULL, 'a'},
    {"key-file", required_argument, NULL, OPTION_KEY_FILE},
    {"derive-key", required_argument, NULL, OPTION_DERIVE_KEY},
    {"directory", required_argument, NULL, 'C'},
    {"only", required_argument, NULL, OPTION_ONLY},
    {"ignore-missing", no_argument, NULL, OPTION_IGNORE_MISSING},
    {"strict", no_argument, NULL, OPTION_STRICT},
    {"audit", required_argument, NULL, OPTION_AUDIT},
    {"exclude", required_argument, NULL, OPTION_EXCLUDE},
    {"shard", required_argument, NULL, OPTION_SHARD},
    {"quiet", no_argument, NULL, 'q'},
    {"status", no_argument, NULL, OPTION_STATUS},
    {"json", no_argument, NULL, OPTION_JSON},
    {"no-progress", no_argument, NULL, OPTION_NO_PROGRESS},
    {"jobs", required_argument, NULL, 'j'},
    {"disk", required_argument, NULL, OPTION_DISK},
    {"help", no_argument, NULL, 'h'},
    {NULL, 0, NULL, 0},
};

struct arguments {
    struct check_settings settings;
    const char *key_file;
    bool help;
};

static bool set_once(const char **setting, const char *option) {
    if (*setting) {
        usage_error("%s may be given only once", option);
        return false;
    }
    *setting = optarg;
    return true;
}

static bool refuse_value(const char *option, const char *cause) {
    usage_error("%s %s: %s", option, quoted(optarg), cause);
    return false;
}

static bool apply_option(struct arguments *arguments, int option) {
    struct check_settings *settings = &arguments->settings;
    switch (option) {
    case OPTION_EXPECT:
        return set_once(&settings->expected, "--expect");
    case 'a':
        settings->rule = rule_from_word(optarg, strlen(optarg));
        return settings->rule.type != RULE_NONE ||
               refuse_value("--algorithm", "unknown; 'quern list' shows the names");
    case OPTION_KEY_FILE:
        return set_once(&arguments->key_file, "--key-file");
    case OPTION_DERIVE_KEY:
        return set_once(&settings->keying.purpose, "--derive-key");
    case 'C':
        return set_once(&settings->directory, "-C");
    case OPTION_ONLY:
        settings->only[settings->only_count++] = optarg;
        return true;
    case OPTION_IGNORE_MISSING:
        settings->ignore_missing = true;
        return true;
    case OPTION_STRICT:
        return true;
    case OPTION_AUDIT:
        return set_once(&settings->audit_root, "--audit");
    case OPTION_EXCLUDE:
        settings->excludes[settings->exclude_count++] = optarg;
        return true;
    case OPTION_SHARD: {
        const char *cause = shard_parse(&settings->shard, optarg);
        return !cause || refuse_value("--shard", cause);
    }
    case 'q':
        settings->quiet = true;
        return true;
    case OPTION_STATUS:
        settings->status_only = true;
        settings->progress = false;
        return true;
    case OPTION_JSON:
        settings->json = true;
        return true;
    case OPTION_NO_PROGRESS:
        settings->progress = false;
        return true;
    case 'j':
        return option_jobs(&settings->threads, optarg);
    case OPTION_DISK:
        return option_disk(&settings->disk, optarg);
    case 'h':
        arguments->help = true;
        return true;
    default:
        usage_hint();
        return false;
    }
}

static const char *find_conflict(const struct arguments *arguments) {
    const struct check_settings *settings = &arguments->settings;
    if (settings->expected && settings->manifest_count != 1) {
        return "--expect DIGEST takes one FILE";
    }
    if (settings->expected && (settings->audit_root || settings->only_count)) {
        return "--expect does not go with --audit or --only";
    }
    if (settings->audit_root && settings->only_count) {
        return "--audit does not go with --only";
    }
    if (settings->audit_root && settings->manifest_count == 0) {
        return "--audit DIR needs a MANIFEST, or - for standard input";
    }
    if (settings->exclude_count && !settings->audit_root) {
        return "--exclude needs --audit";
    }
    if (arguments->key_file && settings->keying.purpose) {
        return "--key-file does not go with --derive-key";
    }
    return NULL;
}

static int check_with_key(struct check_settings settings, const char *key_file) {
    struct key key;
    if (!read_key_file(&key, key_file, 1, KEY_MAX)) {
        return STATUS_USAGE;
    }
    settings.keying.key = &key;
    int status = run_check(&settings);
    quern_wipe(&key, sizeof key);
    return status;
}

static int parse_and_check(struct arguments *arguments, int argc, char **argv) {
    struct check_settings *settings = &arguments->settings;
    for (int option; (option = getopt_long(argc, argv, "a:C:qj:h", long_options, NULL)) != -1;) {
        if (!apply_option(arguments, option)) {
            return STATUS_USAGE;
        }
    }
    if (arguments->help) {
        fputs(help, stdout);
        return STATUS_OK;
    }
    settings->manifests = argv + optind;
    settings->manifest_count = (size_t)(argc - optind);
    const char *conflict = find_conflict(arguments);
    if (conflict) {
        return usage_error("%s", conflict);
    }
    if (settings->manifest_count == 0) {
        static char *const standard_input[] = {"-"};
        settings->manifests = standard_input;
        settings->manifest_count = 1;
    }
    return arguments->key_file ? check_with_key(*settings, arguments->key_file)
                               : run_check(settings);
}

static int run(int argc, char **argv) {
    size_t room = (size_t)argc * sizeof(char *);
    struct arguments arguments = {.settings = {.only = must_allocate_zeroed(room),
                                               .excludes = must_allocate_zeroed(room),
                                               .progress = true}};
    int status = parse_and_check(&arguments, argc, argv);
    free(arguments.settings.only);
    free(arguments.settings.excludes);
    return status;
}

const struct command check_command = {"check", "check files against checksum files of any form",
                                      run};
