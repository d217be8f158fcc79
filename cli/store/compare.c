#include "store/compare.h"

#include <errno.h>
#include <fcntl.h>

#include "io/path.h"

void compare_blocks(struct comparison *comparison, struct store *store, const struct record *record,
                    const struct block_run *run) {
    uint64_t blocks = record_blocks(store, record);
    for (size_t i = 0; i < run->count && run->first + i < blocks; i++) {
        const uint8_t *sealed = record_sum(store, record, run->first + i, &comparison->run);
        if (run->error) {
            comparison->block_error = run->error;
            comparison->unread++;
        }
        if (run->error || memcmp(sealed, run->digests + i * SUM_LEN, SUM_LEN) != 0) {
            block_set_add(&comparison->bad, run->first + i);
        }
    }
}

void compare_result(struct comparison *comparison, const struct store *store,
                    const struct reading *reading, const struct job_result *result) {
    uint64_t end = reading->block_count ? record_offset(store, &reading->record,
                                                        reading->first_block + reading->block_count)
                                        : reading->record.size;
    const struct stat *before = result->before;
    const struct stat *after = result->after;
    /* The pipeline may spare sound files a last look. One that is about to be blamed gets it. */
    struct stat now;
    if (comparison->bad.count &&
        path_stat(AT_FDCWD, result->path, &now, AT_SYMLINK_NOFOLLOW) == 0) {
        after = &now;
    }
    /* A new change time alone, as from chmod or link, must not excuse damage. */
    if (result->error == READ_REPLACED || result->error == READ_DECLINED ||
        (before && after &&
         (before->st_size != after->st_size || !mtime_equal(mtime_of(before), mtime_of(after))))) {
        comparison->written_to = true;
    } else if (result->error) {
        comparison->error = result->error;
    } else if (after && (uint64_t)after->st_size == reading->record.size && result->size < end) {
        /* The file ends before its stated size, and blocks that nobody saw must not pass. */
        comparison->error = EIO;
    }
}

void compare_reset(struct comparison *comparison) {
    block_set_clear(&comparison->bad);
    comparison->unread = 0;
    comparison->block_error = comparison->error = 0;
    comparison->written_to = false;
}

struct whole_file {
    struct comparison *comparison;
    struct store *store;
};

static void on_blocks(void *user, const struct reading *reading, const struct block_run *run) {
    const struct whole_file *file = user;
    compare_blocks(file->comparison, file->store, &reading->record, run);
}

static void on_result(void *user, const char *path, const struct reading *reading,
                      const struct job_result *result) {
    (void)path;
    const struct whole_file *file = user;
    compare_result(file->comparison, file->store, reading, result);
}

void compare_file(struct comparison *comparison, struct tree *tree, const char *path,
                  const struct stat *status, const struct record *record) {
    compare_reset(comparison);
    struct reader reader = {on_blocks, on_result, &(struct whole_file){comparison, &tree->store},
                            NULL};
    tree_read(tree, path, status, &(struct reading){.reader = &reader, .record = *record});
    pipeline_drain(tree->pipeline);
}

struct details details_of_blocks(const struct store *store, const struct record *record,
                                 const struct block_set *blocks) {
    return (struct details){
        .blocks = blocks, .block_len = store->checksum.plan.block_len, .file_size = record->size};
}
