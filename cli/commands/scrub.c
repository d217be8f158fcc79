#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "command.h"
#include "io/memory.h"
#include "io/path.h"
#include "io/system.h"
#include "store/scrub.h"
#include "text/message.h"
#include "text/options.h"
#include "text/quote.h"

static const char help[] =
    "Usage: quern scrub [OPTION]... DIR\n"
    "Read the files that 'quern seal' recorded, and tell damage (the contents\n"
    "changed, but the size and time did not) from edited, new, moved, missing and\n"
    "unreadable files.\n"
    "\n"
    "      --store=FILE         use FILE and not DIR/" STORE_NAME "\n"
    "      --percent=N          read only the N percent checked longest ago\n"
    "      --repair-from=DIR    rewrite damaged blocks with bytes from this copy of\n"
    "                           the folder, where they match the recorded checksums;\n"
    "                           may be given more than once\n"
    "      --strict             fail if a file was edited\n"
    "      --drop-cache         read from the disk even what is cached in memory\n" SHARED_HELP "\n"
    "Exit status:\n"
    "0 if nothing is left damaged, missing or unreadable, 1 if something is, 2 if the\n"
    "store or the usage is wrong.\n"
    "\n"
    "Examples:\n"
    "  quern scrub --percent 10 ~/photos\n"
    "  quern scrub --repair-from /media/backup/photos ~/photos\n";

/* Not strtod, which would follow the locale. */
static bool option_percent(double *percent, const char *text) {
    uint64_t whole = 0;
    const char *rest = *text == '.' ? text : parse_digits(&whole, text);
    *percent = (double)whole;
    if (rest && *rest == '.') {
        double place = 1;
        while (*++rest >= '0' && *rest <= '9') {
            place /= 10;
            *percent += place * (*rest - '0');
        }
    }
    if (!rest || (*rest && strcmp(rest, "%") != 0) || *percent <= 0 || *percent > 100) {
        usage_error("--percent takes a number above 0 and up to 100, not %s", quoted(text));
        return false;
    }
    return true;
}

static bool is_folder(const char *path) {
    struct stat status;
    int error = path_stat(AT_FDCWD, path, &status, 0) != 0 ? errno : 0;
    if (error || !S_ISDIR(status.st_mode)) {
        report_errno(path, error ? error : ENOTDIR);
        return false;
    }
    return true;
}

/* Advice to seal a part of a sealed folder would record its damage as good. */
static bool report_sealed_parent(const char *root) {
    char *folder = realpath(root, NULL);
    bool found = false;
    for (char *slash; folder && !found && (slash = strrchr(folder, '/'));) {
        slash[1] = '\0';
        struct stat status;
        int fd = path_open(AT_FDCWD, folder, system_search_flags);
        found = fd >= 0 && path_stat(fd, STORE_NAME, &status, 0) == 0;
        if (found) {
            report_name(root,
                        "it has no store of its own, but lies in the sealed folder %s; scrub that",
                        quoted(folder));
        }
        if (fd >= 0) {
            close(fd);
        }
        *slash = '\0';
    }
    free(folder);
    return found;
}

static int scrub_folder(const char *root, const char *store_path,
                        const struct shared_options *shared, const struct scrub_options *options) {
    struct tree tree;
    if (!tree_init(&tree, root, store_path)) {
        return STATUS_USAGE;
    }
    if (!store_path && access(tree.store_path, F_OK) != 0 && report_sealed_parent(root)) {
        tree_close(&tree);
        return STATUS_USAGE;
    }
    store_open(&tree.store, tree.store_path);
    int status = STATUS_USAGE;
    if ((options->copy_count || options->percent < 100) && !db_is_writable(tree.store.db)) {
        report_name(tree.store_path, "%s must write to the store; give --store a writable copy",
                    options->copy_count ? "--repair-from" : "--percent");
    } else {
        tree_start(&tree, shared);
        status = scrub_tree(&tree, options);
    }
    tree_close(&tree);
    return status;
}

static int parse_and_scrub(int argc, char **argv, struct scrub_options *scrub) {
    enum { STORE = FIRST_OWN_OPTION, PERCENT, REPAIR_FROM, STRICT, DROP_CACHE };
    static const struct option options[] = {{"store", required_argument, NULL, STORE},
                                            {"percent", required_argument, NULL, PERCENT},
                                            {"repair-from", required_argument, NULL, REPAIR_FROM},
                                            {"strict", no_argument, NULL, STRICT},
                                            {"drop-cache", no_argument, NULL, DROP_CACHE},
                                            SHARED_OPTIONS};
    struct shared_options shared = SHARED_DEFAULTS;
    const char *store_path = NULL;
    for (int option; (option = getopt_long(argc, argv, "hj:", options, NULL)) != -1;) {
        bool valid = true;
        switch (option) {
        case STORE:
            store_path = optarg;
            break;
        case PERCENT:
            valid = option_percent(&scrub->percent, optarg);
            break;
        case REPAIR_FROM:
            valid = is_folder(optarg);
            scrub->copies[scrub->copy_count++] = optarg;
            break;
        case STRICT:
            scrub->strict = true;
            break;
        case DROP_CACHE:
            scrub->drop_cache = true;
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
    return scrub_folder(argv[optind], store_path, &shared, scrub);
}

static int run_scrub(int argc, char **argv) {
    struct scrub_options scrub = {.percent = 100,
                                  .copies = must_allocate((size_t)argc * sizeof *scrub.copies)};
    int status = parse_and_scrub(argc, argv, &scrub);
    free(scrub.copies);
    return status;
}

const struct command scrub_command = {"scrub", "find and repair damage in a sealed folder",
                                      run_scrub};
