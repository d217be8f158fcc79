#include "store/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/memory.h"
#include "io/path.h"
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
    free(tree->revisits);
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

static enum glance pass_glance(const void *payload, const struct stat *status) {
    const struct reader *reader = ((const struct reading *)payload)->reader;
    return reader->glance ? reader->glance(reader->user, status) : GLANCE_READ;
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
                                                  .glance = reading->unseen ? pass_glance : NULL,
                                                  .payload = reading,
                                                  .payload_len = sizeof *reading});
}
