#include "blocks/exact_io.h"

#include <errno.h>
#include <unistd.h>

#include "io/pipeline.h"

int read_exactly(int fd, void *out, size_t len, uint64_t offset) {
    for (size_t done = 0; done < len;) {
        ssize_t got = pread(fd, (uint8_t *)out + done, len - done, (off_t)(offset + done));
        if (got == 0) {
            return READ_SHRANK;
        }
        if (got < 0 && errno != EINTR) {
            return errno;
        }
        done += got > 0 ? (size_t)got : 0;
    }
    return 0;
}

int write_exactly(int fd, const void *in, size_t len, uint64_t offset) {
    for (size_t done = 0; done < len;) {
        ssize_t put = pwrite(fd, (const uint8_t *)in + done, len - done, (off_t)(offset + done));
        if (put < 0 && errno != EINTR) {
            return errno;
        }
        done += put > 0 ? (size_t)put : 0;
    }
    return 0;
}
