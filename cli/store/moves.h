/* Pairs records that have lost their file with files that have appeared. */
#ifndef QUERN_CLI_STORE_MOVES_H
#define QUERN_CLI_STORE_MOVES_H

#include "store/compare.h"

/* Exactly one of these is called for each path noted. */
struct move_handler {
    void (*moved)(void *user, const char *path, const char *from, const struct record *record);
    void (*moved_and_damaged)(void *user, const char *path, const char *from,
                              const struct record *record, const struct stat *status,
                              const struct comparison *comparison);
    void (*missing)(void *user, const char *path, const struct record *record);
    void (*added)(void *user, const char *path); /* may be NULL */
    void *user;
};

void moves_note_missing(struct tree *tree, const char *path, const struct record *record);
/* If `digest` is NULL, the file is read when a missing record has its size. */
void moves_note_added(struct tree *tree, const char *path, uint64_t size, struct mtime mtime,
                      const uint8_t *digest);
bool moves_is_missing(struct tree *tree, const char *path);

/* Call it after the last missing record is noted, and before moves_is_missing or moves_resolve. */
void moves_index(struct tree *tree);
void moves_resolve(struct tree *tree, const struct move_handler *handler);

#endif
