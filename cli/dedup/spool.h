/* Bytes that are appended and read back. All but the last few MiB go to a nameless file in $TMPDIR
 * or /var/tmp. A failure is reported and ends the process. All zeros is an empty spool. */
#ifndef QUERN_CLI_DEDUP_SPOOL_H
#define QUERN_CLI_DEDUP_SPOOL_H

#include <stddef.h>
#include <stdint.h>

struct spool {
    int fd;
    uint64_t on_disk;
    uint8_t *tail;
    size_t tail_len, tail_capacity;
};

/* Returns the offset. */
uint64_t spool_append(struct spool *spool, const void *bytes, size_t len);
/* Reads what one append wrote. */
void spool_read(const struct spool *spool, void *out, size_t len, uint64_t offset);
void spool_free(struct spool *spool);

#endif
