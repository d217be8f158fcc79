#include <inttypes.h>

#include "blocks/shell.h"
#include "command.h"
#include "dedup/confirm.h"
#include "dedup/histogram.h"
#include "dedup/identical.h"
#include "text/message.h"

static const char help[] =
    "Usage: quern dedup [OPTION]... PATH...\n"
    "Show what ZFS deduplication would save on these files and folders, as zdb -S\n"
    "does for a pool. Hard links count once. Nothing is changed.\n"
    "\n"
    "  -a, --algorithm=ALG      blake3 (default), skein, edonr or a name from\n"
    "                           'quern list'; matches under edonr, or any that is\n"
    "                           not recommended, are confirmed byte for byte\n"
    "      --record-size=SIZE   a power of two from 512 to 16M (default 128K)\n"
    "      --files              first list the sets of identical files\n" SHARED_HELP "\n"
    "Exit status:\n"
    "0 on success, 1 if something could not be read, 2 on wrong usage.\n"
    "\n"
    "Environment:\n"
    "  TMPDIR                   where a large table goes (default /var/tmp)\n"
    "\n"
    "Examples:\n"
    "  quern dedup --record-size 16K /srv/images\n"
    "  quern dedup --files ~/photos /media/old-disk\n";

static int print_findings(struct census *census, bool json) {
    struct block_set unconfirmed = {0};
    if (!census->checksum.trust_matches) {
        confirm_matches(census, &unconfirmed);
    }
    if (unconfirmed.count) {
        report("matches that their bytes did not confirm, and that count as unique: %" PRIu64,
               unconfirmed.count);
    }
    if (census->wants_files) {
        print_identical_files(census, &unconfirmed, json);
    }
    print_histogram(&census->blocks, &unconfirmed, json);
    block_set_free(&unconfirmed);
    return census->failed ? STATUS_FAILED : STATUS_OK;
}

static int run_dedup(int argc, char **argv) {
    enum { RECORD_SIZE = FIRST_OWN_OPTION, FILES };
    static const struct option options[] = {{"algorithm", required_argument, NULL, 'a'},
                                            {"record-size", required_argument, NULL, RECORD_SIZE},
                                            {"files", no_argument, NULL, FILES},
                                            SHARED_OPTIONS};
    struct shared_options shared = SHARED_DEFAULTS;
    struct census census = {0};
    const char *algorithm = DEFAULT_CHECKSUM;
    size_t record_len = DEFAULT_BLOCK_LEN;
    for (int option; (option = getopt_long(argc, argv, "a:hj:", options, NULL)) != -1;) {
        bool valid = true;
        switch (option) {
        case 'a':
            valid = option_checksum(&algorithm, optarg);
            break;
        case RECORD_SIZE:
            valid = option_block_len(&record_len, "--record-size", optarg);
            break;
        case FILES:
            census.wants_files = true;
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
    if (optind == argc) {
        return usage_error("name a file or folder");
    }
    if (!block_checksum_init_random(&census.checksum, algorithm, record_len)) {
        return STATUS_FAILED;
    }
    census_take(&census, (const char *const *)argv + optind, (size_t)(argc - optind),
                shared.pipeline);
    int status = print_findings(&census, shared.json);
    census_free(&census);
    return status;
}

const struct command dedup_command = {"dedup", "show what block deduplication would save",
                                      run_dedup};
