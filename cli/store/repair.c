#include "store/repair.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "blocks/exact_io.h"
#include "io/memory.h"
#include "io/path.h"
#include "io/system.h"
#include "store/intent.h"

static const char no_good_copy[] = "no copy has the sealed bytes";
static const char no_copy[] = "no copy has a readable file at this path";
static const char changed_meanwhile[] = "it changed during the repair";

enum { PERMISSIONS = 07777 };

struct repair {
    struct tree *tree;
    struct store *store;
    struct damaged_file *file;
    const char *const *copies;
    size_t copy_count;
    bool any_copy_opened;

    int fd;
    struct stat expected; /* any other state shows that someone else has been at the file */
    struct run run;
    uint64_t offset; /* of the block at hand */
    size_t len;
    uint8_t *found, *good;
};

static void locate(struct repair *repair, uint64_t block) {
    const struct record *record = &repair->file->record;
    repair->offset = record_offset(repair->store, record, block);
    repair->len = (size_t)(record_offset(repair->store, record, block + 1) - repair->offset);
}

static bool is_sealed(struct repair *repair, uint64_t block, const uint8_t *bytes) {
    uint8_t sum[SUM_LEN];
    block_checksum_one(&repair->store->checksum, sum, bytes, repair->len);
    const uint8_t *sealed = record_sum(repair->store, &repair->file->record, block, &repair->run);
    return memcmp(sum, sealed, SUM_LEN) == 0;
}

static bool fetch_from(struct repair *repair, uint64_t block, const char *copy, const char *path) {
    int folder = path_open(AT_FDCWD, copy, system_search_flags);
    if (folder < 0) {
        return false;
    }
    int fd = path_open(folder, path, O_RDONLY | O_NONBLOCK);
    close(folder);
    if (fd < 0) {
        return false;
    }
    repair->any_copy_opened = true;
    int error = read_exactly(fd, repair->good, repair->len, repair->offset);
    close(fd);
    return !error && is_sealed(repair, block, repair->good);
}

/* Fills `good` with bytes that match the recorded checksum, if any copy has them. */
static bool fetch(struct repair *repair, uint64_t block) {
    const struct damaged_file *file = repair->file;
    bool moved = strcmp(file->path, file->sealed_path) != 0;
    for (size_t i = 0; i < repair->copy_count; i++) {
        if (fetch_from(repair, block, repair->copies[i], file->path) ||
            (moved && fetch_from(repair, block, repair->copies[i], file->sealed_path))) {
            return true;
        }
    }
    return false;
}

static bool is_as_scrubbed(const struct repair *repair) {
    const struct stat *then = &repair->file->status;
    const struct stat *now = &repair->expected;
    return now->st_dev == then->st_dev && now->st_ino == then->st_ino &&
           now->st_size == then->st_size && mtime_equal(mtime_of(now), mtime_of(then));
}

static const char *open_to_read(struct repair *repair) {
    repair->fd = path_open(AT_FDCWD, tree_full_path(repair->tree, repair->file->path),
                           O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    if (repair->fd < 0 || fstat(repair->fd, &repair->expected) != 0) {
        return strerror(errno);
    }
    return is_as_scrubbed(repair) ? NULL : changed_meanwhile;
}

/* Archives are often read-only, so the owner's write permission is lent for the one call. */
static const char *reopen_to_write(struct repair *repair) {
    if (system_has_writers(repair->fd)) {
        return pipeline_strerror(READ_BUSY);
    }
    const char *path = tree_full_path(repair->tree, repair->file->path);
    const int flags = O_RDWR | O_NOFOLLOW | O_NONBLOCK;
    mode_t mode = repair->expected.st_mode & PERMISSIONS;
    int fd = path_open(AT_FDCWD, path, flags);
    int error = errno;
    if (fd < 0 && error == EACCES && fchmod(repair->fd, mode | S_IWUSR) == 0) {
        fd = path_open(AT_FDCWD, path, flags);
        error = errno;
        fchmod(repair->fd, mode);
    }
    if (fd < 0) {
        return strerror(error);
    }
    close(repair->fd);
    repair->fd = fd;
    if (fstat(fd, &repair->expected) != 0 || !is_as_scrubbed(repair)) {
        return changed_meanwhile;
    }
    /* Nothing may be written unless the time can be put back. */
    error = mtime_set(fd, mtime_of(&repair->expected));
    return error || fstat(fd, &repair->expected) != 0 ? strerror(error ? error : errno) : NULL;
}

/* Sorts the bad blocks into those to write and those already right, as another link's are. */
static void plan_writes(struct repair *repair, struct block_set *to_write,
                        struct block_set *right) {
    const struct damaged_file *file = repair->file;
    for (uint64_t block = 0; block_set_find(&file->bad, &block); block++) {
        locate(repair, block);
        bool readable = read_exactly(repair->fd, repair->found, repair->len, repair->offset) == 0;
        if (readable && is_sealed(repair, block, repair->found)) {
            block_set_add(right, block);
            continue;
        }
        bool fetched = fetch(repair, block);
        if (fetched) {
            block_set_add(to_write, block);
        }
        intent_add(repair->store, file->path, mtime_of(&file->status), block,
                   readable ? repair->found : NULL, fetched ? repair->good : NULL, repair->len);
    }
}

/* The time goes back after every write, so that even programs that know nothing of the store
 * rarely see the wrong one. A write also clears the set-user-ID bit. */
static int restore_status(struct repair *repair) {
    mode_t mode = repair->expected.st_mode;
    if (mode & (S_ISUID | S_ISGID)) {
        fchmod(repair->fd, mode & PERMISSIONS);
    }
    int error = mtime_set(repair->fd, mtime_of(&repair->file->status));
    return error || fstat(repair->fd, &repair->expected) == 0 ? error : errno;
}

static bool is_undisturbed(const struct repair *repair) {
    struct stat now;
    return fstat(repair->fd, &now) == 0 && same_version(&now, &repair->expected);
}

/* The intent is cleared only once the file's bytes and time are known to be on the disk. */
static const char *write_blocks(struct repair *repair, const struct block_set *to_write,
                                struct block_set *repaired) {
    int write_error = 0;
    int error = 0;
    struct block_set written = {0};
    for (uint64_t block = 0; !write_error && !error && block_set_find(to_write, &block); block++) {
        locate(repair, block);
        if (!fetch(repair, block)) {
            continue;
        }
        if (!is_undisturbed(repair)) {
            block_set_free(&written);
            return changed_meanwhile;
        }
        write_error = write_exactly(repair->fd, repair->good, repair->len, repair->offset);
        error = restore_status(repair);
        if (!write_error) {
            block_set_add(&written, block);
        }
    }
    if (!error && fsync(repair->fd) != 0) {
        error = errno;
    }
    /* Some file systems stamp a file when its data arrives. So might an edit have during the wait,
     * and the next run can tell which it was. */
    if (!error && !is_undisturbed(repair)) {
        block_set_free(&written);
        return changed_meanwhile;
    }
    for (uint64_t block = 0; !error && block_set_find(&written, &block); block++) {
        block_set_add(repaired, block);
    }
    block_set_free(&written);
    if (!error) {
        intent_clear(repair->store, repair->file->path);
    }
    return error || write_error ? strerror(write_error ? write_error : error) : NULL;
}

static const char *run_repair(struct repair *repair, struct block_set *repaired) {
    const struct damaged_file *file = repair->file;
    const char *cause = open_to_read(repair);
    if (cause) {
        return cause;
    }
    if (strcmp(file->path, file->sealed_path) != 0) {
        record_rename(repair->store, file->sealed_path, file->path, &file->record);
    }
    struct block_set to_write = {0};
    plan_writes(repair, &to_write, repaired);
    if (to_write.count == 0 || (cause = reopen_to_write(repair))) {
        intent_clear(repair->store, file->path);
    } else {
        store_commit(repair->store);
        cause = write_blocks(repair, &to_write, repaired);
    }
    store_commit(repair->store);
    block_set_free(&to_write);
    return cause;
}

const char *repair_file(struct tree *tree, struct damaged_file *file, const char *const *copies,
                        size_t copy_count, struct block_set *repaired) {
    size_t block_len = tree->store.checksum.plan.block_len;
    struct repair repair = {.tree = tree,
                            .store = &tree->store,
                            .file = file,
                            .copies = copies,
                            .copy_count = copy_count,
                            .found = must_allocate(block_len),
                            .good = must_allocate(block_len)};
    const char *cause = run_repair(&repair, repaired);
    if (repair.fd >= 0) {
        close(repair.fd);
    }
    free(repair.found);
    free(repair.good);
    for (uint64_t block = 0; block_set_find(repaired, &block); block++) {
        block_set_remove(&file->bad, block);
    }
    if (file->bad.count == 0) {
        return NULL;
    }
    if (cause) {
        return cause;
    }
    return repair.any_copy_opened ? no_good_copy : no_copy;
}
