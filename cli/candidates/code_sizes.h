#ifndef QUERN_CLI_CANDIDATES_CODE_SIZES_H
#define QUERN_CLI_CANDIDATES_CODE_SIZES_H

struct code_size {
    const char *file; /* without its folder or ".c" */
    const char *function;
    unsigned bytes;
};

/* Made by code_sizes.cmake. The last entry's `file` is NULL. */
extern const struct code_size code_sizes[];

#endif
