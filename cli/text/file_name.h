#ifndef QUERN_CLI_TEXT_FILE_NAME_H
#define QUERN_CLI_TEXT_FILE_NAME_H

#include <string.h>

/* What follows the last slash. */
static inline const char *last_component(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

#endif
