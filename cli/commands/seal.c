#include "store/seal.h"
#include "command.h"
#include "text/message.h"

static const char help[] =
    "Usage: quern seal [OPTION]... DIR\n"
    "Record a salted checksum of each block of each file under DIR, so that\n"
    "'quern scrub' can find and repair damage. Sealing again reads only new and\n"
    "edited files, follows moved ones and resumes an interrupted run. It never\n"
    "replaces the checksums of a file whose size and time are unchanged.\n"
    "\n"
    "  -a, --algorithm=ALG      for a new store: blake3 (default), skein, edonr or\n"
    "                           a name from 'quern list'\n"
    "      --block-size=SIZE    for a new store: a power of two from 512 to 16M\n"
    "                           (default 128K)\n"
    "      --store=FILE         use FILE and not DIR/" STORE_NAME "\n"
    "      --prune              forget files that are missing\n" SHARED_HELP "\n"
    "Exit status:\n"
    "0 if every file is sealed, 1 if one was unreadable, being written, or moved and\n"
    "damaged, 2 if the store or the usage is wrong.\n"
    "\n"
    "Examples:\n"
    "  quern seal ~/photos\n"
    "  quern seal --store ~/dvd.db /media/dvd\n";

struct settings {
    const char *algorithm; /* NULL and 0 accept what the store has */
    size_t block_len;
};

static bool suits_store(const struct tree *tree, const struct settings *settings) {
    const struct block_checksum *checksum = &tree->store.checksum;
    if (!db_is_writable(tree->store.db)) {
        report_name(tree->store_path, "the store is read-only");
        return false;
    }
    if ((settings->algorithm && strcmp(settings->algorithm, checksum->name) != 0) ||
        (settings->block_len && settings->block_len != checksum->plan.block_len)) {
        report_name(tree->store_path,
                    "the store has %s checksums of %s blocks; others need a new store",
                    checksum->name, shorten(checksum->plan.block_len, true).text);
        return false;
    }
    return true;
}

static int run_seal(int argc, char **argv) {
    enum { BLOCK_SIZE = FIRST_OWN_OPTION, STORE, PRUNE };
    static const struct option options[] = {{"algorithm", required_argument, NULL, 'a'},
                                            {"block-size", required_argument, NULL, BLOCK_SIZE},
                                            {"store", required_argument, NULL, STORE},
                                            {"prune", no_argument, NULL, PRUNE},
                                            SHARED_OPTIONS};
    struct shared_options shared = SHARED_DEFAULTS;
    struct settings settings = {0};
    const char *store_path = NULL;
    bool prune = false;
    for (int option; (option = getopt_long(argc, argv, "a:hj:", options, NULL)) != -1;) {
        bool valid = true;
        switch (option) {
        case 'a':
            valid = option_checksum(&settings.algorithm, optarg);
            break;
        case BLOCK_SIZE:
            valid = option_block_len(&settings.block_len, "--block-size", optarg);
            break;
        case STORE:
            store_path = optarg;
            break;
        case PRUNE:
            prune = true;
            break;
        case 'h':
            fputs(help, stdout);
            return STATUS_OK;
        default:
            valid = shared_option(&shared, option);
        }
        if (!valid) {
            return STATUS_USAGE;
        }
    }
    if (argc - optind != 1) {
        return usage_error("name one folder");
    }
    struct tree tree;
    if (!tree_init(&tree, argv[optind], store_path)) {
        return STATUS_USAGE;
    }
    store_create(tree.store_path, settings.algorithm ? settings.algorithm : DEFAULT_CHECKSUM,
                 settings.block_len ? settings.block_len : DEFAULT_BLOCK_LEN);
    store_open(&tree.store, tree.store_path);
    int status = STATUS_USAGE;
    if (suits_store(&tree, &settings)) {
        tree_start(&tree, &shared);
        status = seal_tree(&tree, prune);
    }
    tree_close(&tree);
    return status;
}

const struct command seal_command = {"seal", "record block checksums of a folder", run_seal};
