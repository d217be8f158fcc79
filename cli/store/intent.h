/* A repair's writes change the file's time, and a crash may keep it from being put back. So a
 * repair first records that time, and each damaged block's sectors before and after. The next run
 * can then tell the repair's own writes from an edit that came later. */
#ifndef QUERN_CLI_STORE_INTENT_H
#define QUERN_CLI_STORE_INTENT_H

#include "store/tree.h"

/* `found` is NULL if the block cannot be read, and `good` if it will not be written. */
void intent_add(struct store *store, const char *path, struct mtime mtime, uint64_t block,
                const uint8_t *found, const uint8_t *good, size_t len);
void intent_clear(struct store *store, const char *path);

/* Gives files that an interrupted repair wrote to their time back. Call it before tree_walk. */
void intents_recover(struct tree *tree);

#endif
