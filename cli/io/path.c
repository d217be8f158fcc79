#include "io/path.h"

#include "io/system.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Every system's PATH_MAX is at least this. */
enum { LONGEST_STEP = 1024 };

static int open_retrying(int folder, const char *path, int flags) {
    int fd;
    do {
        fd = openat(folder, path, flags | O_CLOEXEC | O_NOCTTY);
    } while (fd < 0 && errno == EINTR);
    return fd;
}

static int stat_retrying(int folder, const char *path, struct stat *status, int flags) {
    int result;
    do {
        result = fstatat(folder, path, status, flags);
    } while (result < 0 && errno == EINTR);
    return result;
}

static void close_keeping_errno(int fd) {
    int error = errno;
    close(fd);
    errno = error;
}

/* Opens leading folders until the rest of `*path` is short. Returns the last one, or -1. */
static int descend(int start, const char **path) {
    int folder = -1;
    errno = ENAMETOOLONG;
    while (strnlen(*path, LONGEST_STEP) == LONGEST_STEP) {
        size_t len = LONGEST_STEP - 1;
        while (len > 0 && (*path)[len - 1] != '/') {
            len--;
        }
        if (len == 0) {
            break;
        }
        char step[LONGEST_STEP];
        memcpy(step, *path, len);
        step[len] = '\0';
        int next = open_retrying(folder < 0 ? start : folder, step, system_search_flags);
        if (folder >= 0) {
            close_keeping_errno(folder);
        }
        if (next < 0) {
            return -1;
        }
        folder = next;
        *path += len + strspn(*path + len, "/");
    }
    if (**path == '\0') {
        *path = ".";
    }
    return folder;
}

int path_open(int folder, const char *path, int flags) {
    int fd = open_retrying(folder, path, flags);
    if (fd < 0 && errno == ENAMETOOLONG && (folder = descend(folder, &path)) >= 0) {
        fd = open_retrying(folder, path, flags);
        close_keeping_errno(folder);
    }
    return fd;
}

int path_stat(int folder, const char *path, struct stat *status, int flags) {
    int result = stat_retrying(folder, path, status, flags);
    if (result < 0 && errno == ENAMETOOLONG && (folder = descend(folder, &path)) >= 0) {
        result = stat_retrying(folder, path, status, flags);
        close_keeping_errno(folder);
    }
    return result;
}

static bool same_time(struct timespec a, struct timespec b) {
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

bool same_version(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           same_time(a->st_mtim, b->st_mtim) && same_time(a->st_ctim, b->st_ctim);
}

const char *without_dot_slash(const char *path) {
    while (path[0] == '.' && path[1] == '/') {
        path += 1 + strspn(path + 1, "/");
    }
    return path;
}

bool names_descriptor(const char *path) {
    return strncmp(path, "/dev/std", 8) == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
           strncmp(path, "/proc/self/fd/", 14) == 0;
}
