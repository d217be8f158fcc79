#include "dedup/confirm.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "blocks/exact_io.h"
#include "io/memory.h"
#include "io/path.h"
#include "text/message.h"

#define NONE UINT64_MAX

/* One side of the comparison. It keeps its last file open and its last block in memory. */
struct side {
    uint64_t file, block;
    char *path;
    int fd, error;
    uint8_t *bytes;
};

struct confirmer {
    struct census *census;
    struct block_set *unconfirmed;
    struct table pairs; /* key: the repeat, then the first, so that repeats are read in order */
    struct side repeat, first;
};

static void add_pair(void *user, uint64_t first, const struct entry *repeat) {
    struct confirmer *confirmer = user;
    table_add_sorted(&confirmer->pairs,
                     &(struct entry){.key = {repeat->number, first}, .len = repeat->len},
                     confirmer->census->block_count);
}

static void close_side(struct side *side) {
    if (side->fd >= 0) {
        close(side->fd);
    }
    free(side->path);
}

static bool load(struct census *census, struct side *side, uint64_t block, size_t len) {
    if (side->block == block) {
        return !side->error;
    }
    size_t file = census_file_of_block(census, block);
    if (side->file == file && side->error) {
        return false;
    }
    if (side->file != file) {
        close_side(side);
        side->file = file;
        side->path = census_path(census, file);
        side->fd = path_open(AT_FDCWD, side->path, O_RDONLY | O_NONBLOCK);
        side->error = side->fd < 0 ? errno : 0;
    }
    uint64_t offset = (block - census->files[file].first_block) * census->checksum.plan.block_len;
    uint64_t left = census->files[file].size - offset;
    size_t stored = left < len ? (size_t)left : len;
    memset(side->bytes + stored, 0, len - stored);
    side->block = block;
    if (side->error || (side->error = read_exactly(side->fd, side->bytes, stored, offset))) {
        report_name(side->path, "cannot confirm a match: %s", pipeline_strerror(side->error));
        census->failed = true;
    }
    return !side->error;
}

static void compare_pair(void *user, const struct entry *pair) {
    struct confirmer *confirmer = user;
    size_t len = (size_t)pair->len;
    if (!load(confirmer->census, &confirmer->repeat, pair->key[0], len) ||
        !load(confirmer->census, &confirmer->first, pair->key[1], len) ||
        memcmp(confirmer->repeat.bytes, confirmer->first.bytes, len) != 0) {
        block_set_add(confirmer->unconfirmed, pair->key[0]);
    }
}

void confirm_matches(struct census *census, struct block_set *unconfirmed) {
    size_t block_len = census->checksum.plan.block_len;
    struct confirmer confirmer = {
        .census = census,
        .unconfirmed = unconfirmed,
        .repeat = {.file = NONE, .block = NONE, .fd = -1, .bytes = must_allocate(block_len)},
        .first = {.file = NONE, .block = NONE, .fd = -1, .bytes = must_allocate(block_len)}};
    table_group(&census->blocks, &(struct grouping){.on_repeat = add_pair, .user = &confirmer});
    table_visit_sorted(&confirmer.pairs, compare_pair, &confirmer);
    table_free(&confirmer.pairs);
    close_side(&confirmer.repeat);
    close_side(&confirmer.first);
    free(confirmer.repeat.bytes);
    free(confirmer.first.bytes);
}
