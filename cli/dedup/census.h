/* Reads files for dedup, and keeps a checksum of every record. */
#ifndef QUERN_CLI_DEDUP_CENSUS_H
#define QUERN_CLI_DEDUP_CENSUS_H

#include "blocks/checksum.h"
#include "dedup/table.h"

struct census_file {
    uint64_t first_block; /* blocks are numbered through all files */
    uint64_t size;
    uint64_t path_offset;
    size_t path_len;
};

/* The caller sets the first two, and zeros the rest. */
struct census {
    struct block_checksum checksum;
    bool wants_files;

    struct table blocks;
    uint64_t block_count;
    struct table digests; /* with wants_files: of each file that was read whole */
    /* Each file that has blocks, if wants_files is set or matches have to be confirmed. */
    struct census_file *files;
    size_t file_count, file_capacity;
    struct spool paths;
    bool failed; /* something could not be read, and that was reported */
};

void census_take(struct census *census, const char *const *paths, size_t count,
                 struct pipeline_options options);
void census_free(struct census *census);

size_t census_file_of_block(const struct census *census, uint64_t block);
/* The caller frees it. */
char *census_path(const struct census *census, size_t file);

#endif
