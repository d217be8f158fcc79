/* The options and output that zfs, seal, scrub and dedup share. */
#ifndef QUERN_CLI_BLOCKS_SHELL_H
#define QUERN_CLI_BLOCKS_SHELL_H

#include <getopt.h>
#include <stdio.h>

#include "io/pipeline.h"

enum { OPTION_DISK = 256, OPTION_NO_PROGRESS, OPTION_JSON, FIRST_OWN_OPTION };

/* clang-format off */
/* Ends a getopt_long table. The short options must include "hj:". */
#define SHARED_OPTIONS \
    {"jobs", required_argument, NULL, 'j'}, \
    {"disk", required_argument, NULL, OPTION_DISK}, \
    {"no-progress", no_argument, NULL, OPTION_NO_PROGRESS}, \
    {"json", no_argument, NULL, OPTION_JSON}, \
    {"help", no_argument, NULL, 'h'}, \
    {NULL, 0, NULL, 0}
/* clang-format on */

#define SHARED_HELP                                                                                \
    "      --json               print JSON Lines\n"                                                \
    "  -j, --jobs=N             use N threads (default: one for each CPU)\n"                       \
    "      --disk=auto|hdd|ssd  read as suits this kind of disk\n"                                 \
    "      --no-progress        show no progress bar on a terminal\n"                              \
    "  -h, --help               show this help\n"

struct shared_options {
    struct pipeline_options pipeline;
    bool json;
};

#define SHARED_DEFAULTS                                                                            \
    {                                                                                              \
        .pipeline = {.progress = true }                                                            \
    }

/* These print the cause of a failure. */

/* Takes whatever getopt_long returned that is neither the command's own nor 'h'. */
bool shared_option(struct shared_options *options, int option);
bool option_block_len(size_t *len, const char *option, const char *text);
bool option_checksum(const char **name, const char *text);

/* To standard output, quoted if it could break a line or act on a terminal. */
void print_path(const char *path);

/* As zdb shortens a number to five characters. */
struct short_number {
    char text[24];
};
struct short_number shorten(uint64_t number, bool is_size);

#endif
