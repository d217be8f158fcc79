/* A folder beside its store: walks the two together, and reads files through the pipeline. Paths
 * are relative to the folder. */
#ifndef QUERN_CLI_STORE_TREE_H
#define QUERN_CLI_STORE_TREE_H

#include "blocks/shell.h"
#include "store/catalog.h"
#include "store/findings.h"

/* A file or folder whose records cannot be judged. */
struct obstacle {
    char *path;
    int error;
};

struct tree {
    const char *root;
    char *store_path;
    struct store store;
    struct pipeline *pipeline;
    struct findings findings;

    struct db *scratch;
    char *full_path;
    size_t root_len, full_path_capacity;
    struct obstacle *obstacles;
    size_t obstacle_count, obstacle_capacity;
    char **revisits;
    size_t revisit_count, revisit_capacity;
};

/* `store_path` is NULL for the default. Prints the cause and returns false if `root` is no folder.
 * The caller opens the store, and then calls tree_start. */
bool tree_init(struct tree *tree, const char *root, const char *store_path);
void tree_start(struct tree *tree, const struct shared_options *options);
void tree_close(struct tree *tree);

/* Lasts until the next call on the tree. */
const char *tree_full_path(struct tree *tree, const char *path);
/* A temporary database, for lists that could outgrow memory. */
struct db *tree_scratch(struct tree *tree);
/* Makes the walk report the path, and every record below it, as unreadable. */
void tree_obstruct(struct tree *tree, const char *path, int error);

struct tree_visitor {
    /* Gets each path that has a file or a record; the one that is lacking is NULL. They come in
     * order, but for those that tree_revisit names. */
    void (*visit)(void *user, const char *path, const struct stat *status,
                  const struct record *record);
    /* Is offered most files first, before their stat. True if it took the file. */
    bool (*take_unseen)(void *user, const char *path, const struct record *record);
    void *user;
};

void tree_walk(struct tree *tree, const struct tree_visitor *visitor);
/* Has the walk visit a file without a record that was taken unseen. A reader may call it. */
void tree_revisit(struct tree *tree, const char *path);

struct reading;

struct reader {
    void (*on_blocks)(void *user, const struct reading *reading, const struct block_run *run);
    void (*on_result)(void *user, const char *path, const struct reading *reading,
                      const struct job_result *result);
    void *user;
    /* For an unseen file: see struct job. NULL reads every small file. */
    enum glance (*glance)(const void *user, const struct stat *status);
};

struct reading {
    const struct reader *reader;
    struct record record;
    uint64_t first_block, block_count; /* a count of 0 reads to the end */
    bool refuse_writers;
    bool unseen;       /* a file of several blocks then fails with READ_DECLINED */
    bool known_edited; /* so none of it is read */
    bool more_follows; /* another reading of the same file comes next */
};

/* `status` may be NULL. */
void tree_read(struct tree *tree, const char *path, const struct stat *status,
               const struct reading *reading);

#endif
