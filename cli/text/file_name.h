#ifndef QUERN_CLI_TEXT_FILE_NAME_H
#define QUERN_CLI_TEXT_FILE_NAME_H

#include <string.h>

/* Up to and including the last slash. */
static inline size_t folder_part_len(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static inline const char *last_component(const char *path) { return path + folder_part_len(path); }

#endif
