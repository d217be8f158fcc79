#include "dedup/census.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "io/memory.h"
#include "io/path.h"
#include "io/survey.h"
#include "store/store.h"
#include "text/message.h"

struct identity {
    uint64_t device, inode;
};

/* An open hash table. A slot of zeros is free, so devices are stored plus one. */
struct identity_set {
    struct identity *slots;
    size_t capacity, count;
};

struct taker {
    struct census *census;
    struct pipeline *pipeline;
    struct identity_set seen;
    bool paths_may_overlap;

    /* The file being delivered. */
    struct file_digest digest;
    uint64_t first_block, bytes;
};

static struct identity *find_identity(const struct identity_set *set, struct identity identity) {
    uint64_t hash = (identity.inode + (identity.device << 20)) * UINT64_C(0x9e3779b97f4a7c15);
    for (size_t at = (size_t)(hash >> 32);; at++) {
        struct identity *slot = &set->slots[at & (set->capacity - 1)];
        if (!slot->device || (slot->device == identity.device && slot->inode == identity.inode)) {
            return slot;
        }
    }
}

static bool is_first_sight(struct identity_set *set, const struct stat *status) {
    if (set->count >= set->capacity / 4 * 3) {
        struct identity_set old = *set;
        set->capacity = old.capacity ? 2 * old.capacity : 256;
        set->slots = must_allocate_zeroed(set->capacity * sizeof *set->slots);
        for (size_t i = 0; i < old.capacity; i++) {
            if (old.slots[i].device) {
                *find_identity(set, old.slots[i]) = old.slots[i];
            }
        }
        free(old.slots);
    }
    struct identity identity = {(uint64_t)status->st_dev + 1, status->st_ino};
    struct identity *slot = find_identity(set, identity);
    if (slot->device) {
        return false;
    }
    *slot = identity;
    set->count++;
    return true;
}

static void on_blocks(void *user, const struct block_run *run) {
    struct taker *taker = user;
    struct census *census = taker->census;
    uint64_t len = census->checksum.plan.block_len;
    if (run->first == 0 && run->bytes < len) {
        len = (run->bytes + SECTOR_LEN - 1) / SECTOR_LEN * SECTOR_LEN;
    }
    for (size_t i = 0; i < run->count; i++) {
        table_add_sum(&census->blocks, run->digests + i * SUM_LEN, len, census->block_count++);
    }
    taker->bytes += run->bytes;
    if (census->wants_files) {
        file_digest_add(&taker->digest, run->digests, run->count);
    }
}

static void fail(struct census *census, const char *path, const char *cause) {
    report_name(path, "%s", cause);
    census->failed = true;
}

static void on_result(void *user, const struct job_result *result) {
    struct taker *taker = user;
    struct census *census = taker->census;
    if (result->error || result->changed) {
        fail(census, result->path,
             result->error ? pipeline_strerror(result->error) : "it changed while it was read");
    }
    uint8_t digest[SUM_LEN];
    file_digest_take(&taker->digest, digest);
    if (taker->bytes > 0 && census->wants_files && !result->error && !result->changed) {
        table_add_sum(&census->digests, digest, taker->bytes, census->file_count);
    }
    if (taker->bytes > 0 && (census->wants_files || !census->checksum.trust_matches)) {
        size_t len = strlen(result->path);
        census->files = must_reserve(census->files, &census->file_capacity, census->file_count + 1,
                                     sizeof *census->files);
        census->files[census->file_count++] = (struct census_file){
            taker->first_block, taker->bytes, spool_append(&census->paths, result->path, len), len};
    }
    taker->first_block = census->block_count;
    taker->bytes = 0;
}

static void submit(struct taker *taker, const char *path, const struct stat *status, bool walked) {
    if ((status->st_nlink > 1 || taker->paths_may_overlap) &&
        !is_first_sight(&taker->seen, status)) {
        return;
    }
    pipeline_submit(taker->pipeline, &(struct job){.path = path,
                                                   .walked = walked,
                                                   .blocks = &taker->census->checksum.plan,
                                                   .known = status});
}

static bool visit(void *user, const struct walk_entry *entry) {
    struct taker *taker = user;
    if (entry->error) {
        fail(taker->census, entry->path, strerror(entry->error));
    } else if (!store_has_default_name(entry->relative)) {
        submit(taker, entry->path, entry->stat, true);
    }
    return true;
}

void census_take(struct census *census, const char *const *paths, size_t count,
                 struct pipeline_options options) {
    struct taker taker = {.census = census, .paths_may_overlap = count > 1};
    census->checksum.plan.pad_to = SECTOR_LEN;
    /* A file that changes hardly moves the histogram, but must not be called another's twin. */
    census->checksum.plan.skip_final_stat = !census->wants_files;
    options.on_blocks = on_blocks;
    options.on_result = on_result;
    options.user = &taker;
    taker.pipeline = pipeline_open(&options);
    struct walk_options walk = {.want_stat = true, .visit = visit, .user = &taker};
    struct survey *survey = survey_start(paths, count, &walk, (struct shard){0});
    for (size_t i = 0; i < count; i++) {
        struct stat status;
        if (path_stat(AT_FDCWD, paths[i], &status, 0) != 0) {
            fail(census, paths[i], strerror(errno));
        } else if (S_ISDIR(status.st_mode)) {
            walk_tree(paths[i], &walk);
        } else if (S_ISREG(status.st_mode) || S_ISBLK(status.st_mode)) {
            submit(&taker, paths[i], &status, false);
        } else {
            fail(census, paths[i], "not a file, a folder or a disk");
        }
    }
    survey_stop(survey);
    pipeline_close(taker.pipeline);
    free(taker.seen.slots);
}

void census_free(struct census *census) {
    table_free(&census->blocks);
    table_free(&census->digests);
    spool_free(&census->paths);
    free(census->files);
}

char *census_path(const struct census *census, size_t file) {
    const struct census_file *entry = &census->files[file];
    char *path = must_allocate_zeroed(entry->path_len + 1);
    spool_read(&census->paths, path, entry->path_len, entry->path_offset);
    return path;
}

size_t census_file_of_block(const struct census *census, uint64_t block) {
    size_t low = 0;
    for (size_t high = census->file_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(census->files[middle].first_block <= block ? &low : &high) = middle;
    }
    return low;
}
