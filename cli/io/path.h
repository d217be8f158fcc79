/* open and stat for paths of any length. Both retry on EINTR, and fail with -1 and errno. */
#ifndef QUERN_CLI_IO_PATH_H
#define QUERN_CLI_IO_PATH_H

#include <stdbool.h>
#include <sys/stat.h>

/* `folder` is a descriptor or AT_FDCWD. O_CLOEXEC and O_NOCTTY are added to the flags. */
int path_open(int folder, const char *path, int flags);
/* The flags are fstatat's. */
int path_stat(int folder, const char *path, struct stat *status, int flags);

const char *without_dot_slash(const char *path);

/* Such as /dev/stdin or /dev/fd/3. */
bool names_descriptor(const char *path);

/* The same file, with the same size and times. */
bool same_version(const struct stat *a, const struct stat *b);

#endif
