/* An open file, and the rules for where its data ends. */
#ifndef QUERN_CLI_IO_ENGINE_SOURCE_H
#define QUERN_CLI_IO_ENGINE_SOURCE_H

#include <quern/quern.h>
#include <stdbool.h>
#include <sys/stat.h>

/* Beside errno values and the pipeline's own errors: the data is not in the cache. */
enum { READ_MISSED = -100 };

struct source {
    int fd;
    bool regular;       /* read at `offset`; anything else is read where it stands */
    bool blind;         /* its file system cannot tell what is cached */
    uint64_t offset;    /* of the next byte */
    struct stat status; /* from before the first read */
};

/* Opens `name` in `folder`. With `regular_only` it never waits for a FIFO's writer. These return 0
 * or an error. */
int source_open(struct source *source, int folder, const char *name, bool walked,
                bool regular_only);
int source_adopt(struct source *source, int fd);

/* Fills the buffer unless the data ends first. `*got` counts the bytes even after an error. Unless
 * it may `wait`, it stops with READ_MISSED at bytes that would come from the disk. */
int source_read(struct source *source, uint8_t *buffer, size_t len, size_t *got, bool wait);

/* What is left by the size that the file had when it was opened. */
uint64_t source_remaining(const struct source *source);

#endif
