/* Where the digests of `quern sum` go, and in what form. */
#ifndef QUERN_CLI_SUM_OUTPUT_H
#define QUERN_CLI_SUM_OUTPUT_H

#include "manifest/writer.h"
#include "sum/update.h"

struct sum_output {
    FILE *file;
    char *path; /* NULL for standard output */
    bool json, updating;
    struct old_manifest old;
    struct digest_list digests;
    struct line_style style;
    char tags[PIPELINE_MAX_HASHES][TAG_SIZE];
    struct stat own_files[3]; /* which must not be listed */
    size_t own_count;
    uint64_t files;
    int error;
};

/* Also settles which digests to make. Prints the cause of a failure. */
bool output_open(struct sum_output *output, const struct sum_settings *settings);
/* False once a write has failed. */
bool output_result(struct sum_output *output, const char *path, int error, uint64_t size,
                   const uint8_t *digests);
/* Replaces the file if `keep`. Prints the cause of a failure. */
bool output_close(struct sum_output *output, bool keep);

#endif
