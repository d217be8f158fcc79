#include "dedup/spool.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "blocks/exact_io.h"
#include "command.h"
#include "io/memory.h"
#include "io/pipeline.h"
#include "text/message.h"

enum { TAIL_LIMIT = 4 << 20 };

/* /tmp is often held in memory. */
static const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/var/tmp";
}

static void require(int error) {
    if (error) {
        report_name(temporary_folder(), "cannot keep a temporary file here: %s; set TMPDIR",
                    pipeline_strerror(error));
        exit(STATUS_FAILED);
    }
}

static int create_nameless(void) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/quern-XXXXXX", temporary_folder());
    int fd = mkstemp(path);
    require(fd < 0 ? errno : 0);
    unlink(path);
    return fd;
}

uint64_t spool_append(struct spool *spool, const void *bytes, size_t len) {
    if (spool->tail_len >= TAIL_LIMIT) {
        if (spool->on_disk == 0) {
            spool->fd = create_nameless();
        }
        require(write_exactly(spool->fd, spool->tail, spool->tail_len, spool->on_disk));
        spool->on_disk += spool->tail_len;
        spool->tail_len = 0;
    }
    uint64_t offset = spool->on_disk + spool->tail_len;
    spool->tail = must_reserve(spool->tail, &spool->tail_capacity, spool->tail_len + len, 1);
    memcpy(spool->tail + spool->tail_len, bytes, len);
    spool->tail_len += len;
    return offset;
}

void spool_read(const struct spool *spool, void *out, size_t len, uint64_t offset) {
    if (offset < spool->on_disk) {
        require(read_exactly(spool->fd, out, len, offset));
    } else {
        memcpy(out, spool->tail + (offset - spool->on_disk), len);
    }
}

void spool_free(struct spool *spool) {
    if (spool->on_disk) {
        close(spool->fd);
    }
    free(spool->tail);
}
