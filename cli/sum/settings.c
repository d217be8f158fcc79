#include "sum/settings.h"

#include "command.h"
#include "io/memory.h"
#include "io/path.h"
#include "text/message.h"
#include "text/options.h"
#include "text/quote.h"

#include <getopt.h>
#include <string.h>

enum { LONGEST_DIGEST = 1 << 16 }; /* its line stays well within what `quern check` reads */

static const char help[] =
    "Usage: quern sum [OPTION]... [PATH]...\n"
    "Print the digest of each file, in the order given. With no PATH, or when PATH is -,\n"
    "read standard input. 'quern check' verifies the output, in any form but JSON.\n"
    "\n"
    "  -a, --algorithm=ALG      sha256 by default; 'quern list' names the others. Several,\n"
    "                           joined by commas, cost one read. ALG-BITS sets the length\n"
    "  -r, --recursive          hash the regular files under each folder (. by default),\n"
    "                           in byte order of their paths, following no symbolic link\n"
    "      --exclude=GLOB       leave out the files and folders that match; may be repeated\n"
    "      --files0-from=FILE   take the paths, each ended by NUL, from FILE\n"
    "      --shard=K/N          hash only the Kth of N shares of the files; 'auto' takes K\n"
    "                           and N from mpirun or srun\n"
    "  -o, --output=FILE        replace FILE once the output is complete; with --shard,\n"
    "                           {} in the name stands for K\n"
    "      --update=FILE        add the files that the manifest FILE does not list yet\n"
    "      --tag                write lines such as 'SHA256 (NAME) = DIGEST'\n"
    "  -z, --zero               end each line with NUL, and do not escape names\n"
    "      --json               write JSON Lines\n"
    "      --key-file=FILE      use every byte of FILE as the key, for HMAC or the\n"
    "                           algorithm's own keyed mode\n"
    "      --derive-key=TEXT    use BLAKE3's key derivation, with TEXT as the context\n"
    "  -j, --jobs=N             use N threads, not one for each CPU\n"
    "      --disk=auto|hdd|ssd  hdd reads one file at a time; auto does so where the disk spins\n"
    "      --no-progress        show no progress bar on a terminal\n"
    "  -h, --help               show this help\n"
    "\n"
    "Exit status:\n"
    "  0 if every file was hashed, 1 if a read or write failed, 2 for bad usage.\n"
    "\n"
    "Examples:\n"
    "  quern sum -r -o SHA256SUMS photos\n"
    "  quern sum -r --update SHA256SUMS photos\n"
    "  quern sum -a md5,blake2b-256 disk.img\n";

enum {
    OPTION_EXCLUDE = 256,
    OPTION_NAME_LIST,
    OPTION_SHARD,
    OPTION_UPDATE,
    OPTION_TAG,
    OPTION_JSON,
    OPTION_KEY_FILE,
    OPTION_DERIVE_KEY,
    OPTION_DISK,
    OPTION_NO_PROGRESS
};

static const struct option options[] = {
    {"algorithm", required_argument, NULL, 'a'},
    {"recursive", no_argument, NULL, 'r'},
    {"exclude", required_argument, NULL, OPTION_EXCLUDE},
    {"files0-from", required_argument, NULL, OPTION_NAME_LIST},
    {"shard", required_argument, NULL, OPTION_SHARD},
    {"output", required_argument, NULL, 'o'},
    {"update", required_argument, NULL, OPTION_UPDATE},
    {"tag", no_argument, NULL, OPTION_TAG},
    {"zero", no_argument, NULL, 'z'},
    {"json", no_argument, NULL, OPTION_JSON},
    {"key-file", required_argument, NULL, OPTION_KEY_FILE},
    {"derive-key", required_argument, NULL, OPTION_DERIVE_KEY},
    {"jobs", required_argument, NULL, 'j'},
    {"disk", required_argument, NULL, OPTION_DISK},
    {"no-progress", no_argument, NULL, OPTION_NO_PROGRESS},
    {"check", no_argument, NULL, 'c'},
    {"help", no_argument, NULL, 'h'},
    {NULL, 0, NULL, 0},
};

bool digest_list_add(struct digest_list *list, struct digest_kind kind) {
    kind.len = kind.len ? kind.len : quern_alg_describe(kind.alg)->out_len;
    for (size_t i = 0; i < list->count; i++) {
        if (same_kind(list->kinds[i], kind)) {
            return true;
        }
    }
    if (list->count == PIPELINE_MAX_HASHES) {
        return false;
    }
    list->kinds[list->count++] = kind;
    return true;
}

static int add_algorithm(struct digest_list *list, const char *word, size_t len) {
    char name[TAG_SIZE + 1];
    snprintf(name, sizeof name, "%.*s", (int)(len < TAG_SIZE ? len : TAG_SIZE), word);
    struct digest_kind kind = rule_from_word(word, len).kind;
    if (!kind.alg) {
        return usage_error("unknown algorithm or length %s; 'quern list' shows the choices",
                           quoted(name));
    }
    if (kind.len > LONGEST_DIGEST) {
        return usage_error("%s is longer than the limit of %d bits", quoted(name),
                           8 * LONGEST_DIGEST);
    }
    if (kind.len && !apply_rule((struct algorithm_rule){RULE_EXACT, kind}, kind.len)) {
        return usage_error("%s is too short for a checksum file", quoted(name));
    }
    if (!digest_list_add(list, kind)) {
        return usage_error("more than %d algorithms", PIPELINE_MAX_HASHES);
    }
    return SUM_GO_ON;
}

static int add_algorithms(struct digest_list *list, const char *text) {
    for (;; text++) {
        size_t len = strcspn(text, ",");
        int status = add_algorithm(list, text, len);
        text += len;
        if (status != SUM_GO_ON || *text == '\0') {
            return status;
        }
    }
}

static int apply_option(struct sum_settings *settings, int option, const char *value) {
    const char *problem;
    switch (option) {
    case 'a':
        return add_algorithms(&settings->digests, value);
    case 'r':
        settings->recursive = true;
        break;
    case OPTION_EXCLUDE:
        settings->excludes[settings->exclude_count++] = value;
        break;
    case OPTION_NAME_LIST:
        settings->name_list = value;
        break;
    case OPTION_SHARD:
        if ((problem = shard_parse(&settings->shard, value))) {
            return usage_error("--shard %s: %s", quoted(value), problem);
        }
        break;
    case 'o':
        settings->output = value;
        break;
    case OPTION_UPDATE:
        settings->update = value;
        break;
    case OPTION_TAG:
        settings->tag = true;
        break;
    case 'z':
        settings->zero = true;
        break;
    case OPTION_JSON:
        settings->json = true;
        break;
    case OPTION_KEY_FILE:
        settings->key_file = value;
        break;
    case OPTION_DERIVE_KEY:
        settings->purpose = value;
        break;
    case 'j':
        return option_jobs(&settings->pipeline.threads, value) ? SUM_GO_ON : STATUS_USAGE;
    case OPTION_DISK:
        return option_disk(&settings->pipeline.disk, value) ? SUM_GO_ON : STATUS_USAGE;
    case OPTION_NO_PROGRESS:
        settings->pipeline.progress = false;
        break;
    case 'c':
        return usage_error("to verify files, run 'quern check MANIFEST'");
    case 'h':
        fputs(help, stdout);
        return STATUS_OK;
    default:
        return usage_hint();
    }
    return SUM_GO_ON;
}

static bool is_dash(const char *path) { return path && strcmp(path, "-") == 0; }

static bool is_own_stream(const char *path) {
    return is_dash(path) || (path && names_descriptor(path));
}

/* A launcher gives standard input to one rank, and an empty one to the others. */
static const char *find_rank_conflict(const struct sum_settings *settings) {
    bool reads_stream = is_own_stream(settings->name_list) || is_own_stream(settings->key_file);
    for (size_t i = 0; i < settings->operand_count; i++) {
        reads_stream |= is_own_stream(settings->operands[i]);
    }
    if (reads_stream) {
        return "--shard auto needs named files: only one rank receives standard input";
    }
    const char *file = settings->update ? settings->update : settings->output;
    return file && !strstr(file, "{}") ? "every rank would write the same file: put {} in its name"
                                       : NULL;
}

static const char *find_conflict(const struct sum_settings *settings) {
    bool reads_stdin = is_dash(settings->name_list);
    for (size_t i = 0; i < settings->operand_count; i++) {
        reads_stdin |= is_dash(settings->operands[i]);
    }
    if (settings->name_list && settings->operand_count > 0) {
        return "--files0-from takes the place of the operands";
    }
    if (settings->json && (settings->tag || settings->zero || settings->update)) {
        return "--json does not go with --tag, --zero or --update";
    }
    if (settings->update && (settings->output || is_dash(settings->update))) {
        return "--update needs a file, and writes that file only";
    }
    if (settings->update && reads_stdin && !settings->name_list) {
        return "--update needs the paths of the files to add";
    }
    if (settings->key_file && settings->purpose) {
        return "--key-file does not go with --derive-key";
    }
    if (is_dash(settings->key_file) && reads_stdin) {
        return "standard input cannot be both the key and the input";
    }
    return settings->shard.from_launcher && settings->shard.count > 1 ? find_rank_conflict(settings)
                                                                      : NULL;
}

int sum_parse(struct sum_settings *settings, int argc, char **argv) {
    *settings = (struct sum_settings){
        .excludes = must_allocate((size_t)argc * sizeof(const char *)),
        .pipeline.progress = true,
    };
    for (int option; (option = getopt_long(argc, argv, "a:ro:zj:ch", options, NULL)) != -1;) {
        int status = apply_option(settings, option, optarg);
        if (status != SUM_GO_ON) {
            return status;
        }
    }
    settings->operands = (const char *const *)argv + optind;
    settings->operand_count = (size_t)(argc - optind);
    if (settings->operand_count == 0 && !settings->name_list) {
        static const char *const defaults[] = {"-", "."};
        settings->operands = &defaults[settings->recursive];
        settings->operand_count = 1;
    }
    if (is_dash(settings->output) && !settings->update) {
        settings->output = NULL;
    }
    const char *conflict = find_conflict(settings);
    return conflict ? usage_error("%s", conflict) : SUM_GO_ON;
}
