#include "io/engine/source.h"

#include "io/path.h"
#include "io/pipeline.h"
#include "io/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

int source_adopt(struct source *source, int fd) {
    *source = (struct source){.fd = fd};
    if (fstat(fd, &source->status) != 0) {
        return errno;
    }
    source->regular = S_ISREG(source->status.st_mode);
    return 0;
}

int source_open(struct source *source, int folder, const char *name, bool walked,
                bool regular_only) {
    int flags = O_RDONLY | (walked ? O_NOFOLLOW : 0);
    int fd = path_open(folder, name, flags | (regular_only ? O_NONBLOCK : 0));
    if (fd < 0 && errno == EWOULDBLOCK) {
        fd = path_open(folder, name, flags); /* a file server's lease has to be broken first */
    }
    if (fd < 0) {
        return walked && errno == ELOOP ? READ_REPLACED : errno;
    }
    int error = source_adopt(source, fd);
    if (!error && regular_only && !source->regular) {
        error = READ_REPLACED;
    }
    if (error) {
        close(fd);
    }
    return error;
}

uint64_t source_remaining(const struct source *source) {
    uint64_t size = source->regular ? (uint64_t)source->status.st_size : 0;
    return size > source->offset ? size - source->offset : 0;
}

/* Files in /sys always end before their stated size. They differ from a file that was cut short in
 * that nothing about them has changed. */
static int check_early_end(const struct source *source) {
    struct stat now;
    if (fstat(source->fd, &now) != 0) {
        return errno;
    }
    return same_version(&source->status, &now) ? 0 : READ_SHRANK;
}

static ssize_t read_waiting(struct source *source, uint8_t *buffer, size_t len) {
    if (source->regular) {
        ssize_t got = pread(source->fd, buffer, len, (off_t)source->offset);
        if (got >= 0 || errno != ESPIPE) {
            return got;
        }
        source->regular = false; /* some files of /proc and FUSE cannot seek */
    }
    ssize_t got = read(source->fd, buffer, len);
    if (got < 0 && errno == EAGAIN) { /* the descriptor was inherited non-blocking */
        poll(&(struct pollfd){.fd = source->fd, .events = POLLIN}, 1, -1);
        errno = EINTR;
    }
    return got;
}

int source_read(struct source *source, uint8_t *buffer, size_t len, size_t *got, bool wait) {
    for (*got = 0; *got < len;) {
        size_t wanted = len - *got;
        bool cached_only = !wait && source_remaining(source) > 0;
        if (cached_only && source->blind) {
            return READ_MISSED;
        }
        ssize_t count = cached_only
                            ? system_read_cached(source->fd, buffer + *got, wanted, source->offset)
                            : read_waiting(source, buffer + *got, wanted);
        if (count > 0) {
            *got += (size_t)count;
            source->offset += (size_t)count;
            /* A short read that stops at the stated size is the end, with no call to confirm it. */
            if ((size_t)count < wanted && source->regular &&
                source->offset == (uint64_t)source->status.st_size) {
                break;
            }
        } else if (count < 0 && errno == EINTR) {
            continue;
        } else if (cached_only && (count == 0 || errno == EAGAIN || errno == EOPNOTSUPP)) {
            source->blind = count < 0 && errno == EOPNOTSUPP;
            return READ_MISSED;
        } else if (count < 0) {
            return errno;
        } else {
            return source_remaining(source) > 0 ? check_early_end(source) : 0;
        }
    }
    return 0;
}
