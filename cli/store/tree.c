#include "store/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/memory.h"
#include "io/path.h"
#include "io/walk.h"
#include "text/message.h"

bool tree_init(struct tree *tree, const char *root, const char *store_path) {
    int folder = path_open(AT_FDCWD, root, O_RDONLY | O_DIRECTORY);
    if (folder < 0) {
        report_errno(root, errno);
        return false;
    }
    close(folder);
    size_t len = strlen(root);
    *tree = (struct tree){.root = root, .root_len = len + (root[len - 1] != '/')};
    tree->full_path = must_reserve(NULL, &tree->full_path_capacity, tree->root_len + 1, 1);
    memcpy(tree->full_path, root, len + 1);
    tree->full_path[tree->root_len - 1] = '/';
    tree->store_path =
        must_have(strdup(store_path ? store_path : tree_full_path(tree, STORE_NAME)));
    return true;
}

static void pass_blocks(void *user, const struct block_run *run) {
    (void)user;
    const struct reading *reading = run->payload;
    reading->reader->on_blocks(reading->reader->user, reading, run);
}

static void pass_result(void *user, const struct job_result *result) {
    const struct tree *tree = user;
    const struct reading *reading = result->payload;
    reading->reader->on_result(reading->reader->user, result->path + tree->root_len, reading,
                               result);
}

void tree_start(struct tree *tree, const struct shared_options *options) {
    struct pipeline_options pipeline = options->pipeline;
    pipeline.on_blocks = pass_blocks;
    pipeline.on_result = pass_result;
    pipeline.user = tree;
    tree->pipeline = pipeline_open(&pipeline);
    tree->findings.json = options->json;
}

void tree_close(struct tree *tree) {
    if (tree->pipeline) {
        pipeline_close(tree->pipeline);
    }
    if (tree->store.db) {
        store_close(&tree->store);
    }
    if (tree->scratch) {
        db_close(tree->scratch);
    }
    for (size_t i = 0; i < tree->obstacle_count; i++) {
        free(tree->obstacles[i].path);
    }
    free(tree->obstacles);
    free(tree->full_path);
    free(tree->store_path);
}

const char *tree_full_path(struct tree *tree, const char *path) {
    size_t size = strlen(path) + 1;
    tree->full_path =
        must_reserve(tree->full_path, &tree->full_path_capacity, tree->root_len + size, 1);
    memcpy(tree->full_path + tree->root_len, path, size);
    return tree->full_path;
}

struct db *tree_scratch(struct tree *tree) {
    if (!tree->scratch) {
        tree->scratch = db_open("", "temporary file");
        db_script(tree->scratch,
                  "PRAGMA journal_mode = OFF; PRAGMA cache_size = -32768; BEGIN;"
                  "CREATE TABLE missing(path, name, digest, size, seconds, record);"
                  "CREATE TABLE added(path, digest, size, seconds, nanos);"
                  "CREATE TABLE marks(path, failed);"
                  "CREATE TABLE damaged(path, sealed_path, record, status, bad, finding)");
    }
    return tree->scratch;
}

void tree_read(struct tree *tree, const char *path, const struct stat *status,
               const struct reading *reading) {
    pipeline_submit(tree->pipeline, &(struct job){.path = tree_full_path(tree, path),
                                                  .walked = true,
                                                  .blocks = &tree->store.checksum.plan,
                                                  .known = status,
                                                  .first_block = reading->first_block,
                                                  .block_count = reading->block_count,
                                                  .refuse_writers = reading->refuse_writers,
                                                  .payload = reading,
                                                  .payload_len = sizeof *reading});
}

void tree_obstruct(struct tree *tree, const char *path, int error) {
    char *copy = must_have(strdup(path));
    size_t len = strlen(copy);
    if (len > 0 && copy[len - 1] == '/') {
        copy[len - 1] = '\0';
    }
    tree->obstacles = must_reserve(tree->obstacles, &tree->obstacle_capacity,
                                   tree->obstacle_count + 1, sizeof *tree->obstacles);
    tree->obstacles[tree->obstacle_count++] = (struct obstacle){copy, error};
}

/* The obstacle at or above the path, if any. Paths come in order, so passed ones are dropped. */
static const struct obstacle *find_obstacle(struct tree *tree, const char *path) {
    for (size_t i = 0; i < tree->obstacle_count;) {
        struct obstacle *obstacle = &tree->obstacles[i];
        size_t len = strlen(obstacle->path);
        int order = strncmp(path, obstacle->path, len);
        if (len == 0 || (order == 0 && (path[len] == '\0' || path[len] == '/'))) {
            return obstacle;
        }
        if (order > 0) {
            free(obstacle->path);
            *obstacle = tree->obstacles[--tree->obstacle_count];
        } else {
            i++;
        }
    }
    return NULL;
}

struct merge {
    struct tree *tree;
    tree_visitor *visit;
    void *user;
    struct catalog_cursor cursor;
    bool has_record;
};

static void report_unreadable(struct tree *tree, const char *path, int error) {
    pipeline_drain(tree->pipeline);
    findings_add(&tree->findings, FOUND_UNREADABLE, *path ? path : ".",
                 &(struct details){.cause = pipeline_strerror(error)});
}

/* Takes the cursor's record. It moves on first, since the visitor may replace that record. */
static void visit_record(struct merge *merge, const struct stat *status) {
    struct tree *tree = merge->tree;
    struct record record = merge->cursor.record;
    merge->has_record = catalog_next(&merge->cursor);
    const char *path = merge->cursor.previous_path;
    const struct obstacle *obstacle = find_obstacle(tree, path);
    /* A folder that could be listed only in part still yields some files. */
    if (obstacle && (!status || strcmp(path, obstacle->path) == 0)) {
        report_unreadable(tree, path, obstacle->error);
    } else {
        merge->visit(merge->user, path, status, &record);
    }
}

static bool visit_entry(void *user, const struct walk_entry *entry) {
    struct merge *merge = user;
    struct tree *tree = merge->tree;
    const char *path = entry->relative;
    if (!entry->error &&
        (store_has_default_name(path) || store_owns(&tree->store, entry->path, entry->stat))) {
        return true;
    }
    int order = 1;
    while (merge->has_record && (order = strcmp(merge->cursor.path, path)) < 0) {
        visit_record(merge, NULL);
    }
    bool has_record = merge->has_record && order == 0;
    if (!entry->error && has_record) {
        visit_record(merge, entry->stat);
    } else if (!entry->error) {
        merge->visit(merge->user, path, entry->stat, NULL);
    } else if (entry->error != ENOENT || !*path) {
        tree_obstruct(tree, path, entry->error);
        /* Only root may look into this one, and it is at the top of many disks. */
        bool expected = entry->error == EACCES && strcmp(path, "lost+found") == 0;
        if (!has_record && !expected) {
            report_unreadable(tree, path, entry->error);
        }
    }
    return true;
}

void tree_walk(struct tree *tree, tree_visitor *visit, void *user) {
    struct merge merge = {tree, visit, user, catalog_begin(&tree->store), false};
    merge.has_record = catalog_next(&merge.cursor);
    walk_tree(tree->root,
              &(struct walk_options){.want_stat = true, .visit = visit_entry, .user = &merge});
    while (merge.has_record) {
        visit_record(&merge, NULL);
    }
    catalog_end(&merge.cursor);
    pipeline_drain(tree->pipeline);
}
