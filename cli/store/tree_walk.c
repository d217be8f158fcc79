/* Walks a folder and its store's records together. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include "io/memory.h"
#include "io/path.h"
#include "io/walk.h"
#include "store/tree.h"
#include "text/file_name.h"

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
    struct tree_visitor visitor;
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
        merge->visitor.visit(merge->visitor.user, path, status, &record);
    }
}

static void visit_error(struct merge *merge, const char *path, int error, bool has_record) {
    if (error == ENOENT && *path) {
        return;
    }
    tree_obstruct(merge->tree, path, error);
    /* Only root may look into this one, and it is at the top of many disks. */
    bool expected = error == EACCES && strcmp(path, "lost+found") == 0;
    if (!has_record && !expected) {
        report_unreadable(merge->tree, path, error);
    }
}

static void visit_file(struct merge *merge, const struct walk_entry *entry, bool has_record) {
    struct stat status;
    if (path_stat(entry->folder, entry->name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        visit_error(merge, entry->relative, errno, has_record);
    } else if (!S_ISREG(status.st_mode) || store_owns(&merge->tree->store, entry->path, &status)) {
        return;
    } else if (has_record) {
        visit_record(merge, &status);
    } else {
        merge->visitor.visit(merge->visitor.user, entry->relative, &status, NULL);
    }
}

void tree_revisit(struct tree *tree, const char *path) {
    tree->revisits = must_reserve(tree->revisits, &tree->revisit_capacity, tree->revisit_count + 1,
                                  sizeof *tree->revisits);
    tree->revisits[tree->revisit_count++] = must_have(strdup(path));
}

/* The list may grow meanwhile. */
static void revisit_files(struct merge *merge) {
    struct tree *tree = merge->tree;
    for (size_t i = 0; i < tree->revisit_count; i++) {
        char *relative = tree->revisits[i];
        const char *path = tree_full_path(tree, relative);
        visit_file(merge,
                   &(struct walk_entry){
                       .path = path, .relative = relative, .folder = AT_FDCWD, .name = path},
                   false);
        free(relative);
    }
    tree->revisit_count = 0;
}

/* A file taken unseen is opened before anything is known of it, and to close the store would drop
 * its lock. The walk leaves the store out by number; this covers a file system that lists others.
 */
static bool may_go_unseen(const struct tree *tree, const char *path) {
    return !store_has_side_suffix(path) &&
           strcmp(last_component(path), last_component(tree->store_path)) != 0;
}

static bool visit_entry(void *user, const struct walk_entry *entry) {
    struct merge *merge = user;
    const char *path = entry->relative;
    if (!entry->error && store_has_default_name(path)) {
        return true;
    }
    int order = 1;
    while (merge->has_record && (order = strcmp(merge->cursor.path, path)) < 0) {
        visit_record(merge, NULL);
    }
    bool has_record = merge->has_record && order == 0;
    if (entry->error) {
        visit_error(merge, path, entry->error, has_record);
    } else if (!may_go_unseen(merge->tree, path) ||
               !merge->visitor.take_unseen(merge->visitor.user, path,
                                           has_record ? &merge->cursor.record : NULL)) {
        visit_file(merge, entry, has_record);
    } else if (has_record) {
        merge->has_record = catalog_next(&merge->cursor);
    }
    revisit_files(merge);
    return true;
}

void tree_walk(struct tree *tree, const struct tree_visitor *visitor) {
    struct merge merge = {tree, *visitor, catalog_begin(&tree->store), false};
    merge.has_record = catalog_next(&merge.cursor);
    walk_tree(tree->root, &(struct walk_options){.skip = &tree->store.identity,
                                                 .skip_count = 1,
                                                 .visit = visit_entry,
                                                 .user = &merge});
    while (merge.has_record) {
        visit_record(&merge, NULL);
    }
    catalog_end(&merge.cursor);
    do {
        revisit_files(&merge);
        pipeline_drain(tree->pipeline);
    } while (tree->revisit_count > 0);
}
