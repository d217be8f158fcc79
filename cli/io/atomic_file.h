/* Replaces a file all at once. Until the commit, exit and fatal signals leave the old file as it
 * was and no new one. One may be open at a time. A device or pipe is written directly. */
#ifndef QUERN_CLI_IO_ATOMIC_FILE_H
#define QUERN_CLI_IO_ATOMIC_FILE_H

#include <stdio.h>

/* NULL with errno on failure. */
FILE *atomic_file_open(const char *path);
/* Syncs, closes and renames. Returns 0, or an errno value with the old file kept. */
int atomic_file_commit(FILE *file);
void atomic_file_discard(FILE *file);

#endif
