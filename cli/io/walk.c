#include "io/walk.h"

#include "io/memory.h"
#include "io/path.h"
#include "text/file_name.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A folder's names, read whole so that its descriptor can close. A subfolder's name ends in a
 * slash, which makes the order of names the order of paths. */
struct listing {
    char *text;
    char **names;
    size_t count, next;
    size_t path_len;
};

struct walk {
    const struct walk_options *options;
    char *path;
    size_t path_capacity, root_len;
    struct listing *stack;
    size_t depth, stack_capacity;
    DIR *folder; /* the innermost listing's, or NULL once a subfolder has taken its place */
};

static bool glob_matches(const char *glob, const char *path, const char *relative, bool is_folder) {
    size_t len = strlen(glob);
    if (len > 1 && glob[len - 1] == '/') {
        if (!is_folder) {
            return false;
        }
        char *bare = memcpy(must_allocate(len), glob, len);
        bare[len - 1] = '\0';
        bool matches = glob_matches(bare, path, relative, true);
        free(bare);
        return matches;
    }
    if (!strchr(glob, '/')) {
        return fnmatch(glob, last_component(path), 0) == 0;
    }
    return fnmatch(glob, path, 0) == 0 || fnmatch(without_dot_slash(glob), relative, 0) == 0;
}

static bool excluded(const struct walk_options *options, const char *path, const char *relative,
                     bool is_folder) {
    for (size_t i = 0; i < options->exclude_count; i++) {
        if (glob_matches(options->excludes[i], path, relative, is_folder)) {
            return true;
        }
    }
    return false;
}

bool walk_excludes(const struct walk_options *options, const char *path) {
    return excluded(options, path, without_dot_slash(path), false);
}

/* Without `status`, whether any device has a file to skip with that number. */
static bool skipped(const struct walk_options *options, ino_t inode, const struct stat *status) {
    for (size_t i = 0; i < options->skip_count; i++) {
        if (options->skip[i].st_ino == inode &&
            (!status || options->skip[i].st_dev == status->st_dev)) {
            return true;
        }
    }
    return false;
}

enum entry_kind { ENTRY_FILE, ENTRY_FOLDER, ENTRY_OTHER };

static enum entry_kind classify(const struct walk *walk, const struct dirent *entry) {
    if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) {
        return ENTRY_OTHER;
    }
#ifdef DT_UNKNOWN
    if (entry->d_type != DT_UNKNOWN && !skipped(walk->options, entry->d_ino, NULL)) {
        return entry->d_type == DT_REG   ? ENTRY_FILE
               : entry->d_type == DT_DIR ? ENTRY_FOLDER
                                         : ENTRY_OTHER;
    }
#endif
    struct stat status;
    if (path_stat(dirfd(walk->folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        return ENTRY_FILE; /* whoever opens it reports the cause */
    }
    if (S_ISDIR(status.st_mode)) {
        return ENTRY_FOLDER;
    }
    return S_ISREG(status.st_mode) && !skipped(walk->options, status.st_ino, &status) ? ENTRY_FILE
                                                                                      : ENTRY_OTHER;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void sort_listing(struct listing *listing) {
    listing->names = must_allocate((listing->count + 1) * sizeof *listing->names);
    char *name = listing->text;
    for (size_t i = 0; i < listing->count; i++) {
        listing->names[i] = name;
        name += strlen(name) + 1;
    }
    qsort(listing->names, listing->count, sizeof *listing->names, compare_names);
}

/* Returns errno. After a failure the names read so far are still listed. */
static int read_listing(const struct walk *walk, struct listing *listing) {
    size_t used = 0, capacity = 0;
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(walk->folder);
        if (!entry) {
            int error = errno;
            sort_listing(listing);
            return error;
        }
        enum entry_kind kind = classify(walk, entry);
        if (kind != ENTRY_OTHER) {
            listing->text =
                must_reserve(listing->text, &capacity, used + strlen(entry->d_name) + 2, 1);
            char *end = stpcpy(stpcpy(listing->text + used, entry->d_name),
                               kind == ENTRY_FOLDER ? "/" : "");
            used = (size_t)(end + 1 - listing->text);
            listing->count++;
        }
    }
}

static void set_path(struct walk *walk, size_t keep, const char *name, size_t len) {
    walk->path = must_reserve(walk->path, &walk->path_capacity, keep + len + 2, 1);
    memcpy(walk->path + keep, name, len);
    walk->path[keep + len] = '\0';
}

static struct walk_entry entry_at(const struct walk *walk) {
    return (struct walk_entry){.path = walk->path,
                               .relative = walk->depth ? walk->path + walk->root_len : "",
                               .folder = AT_FDCWD,
                               .name = walk->path};
}

static bool visit_error(const struct walk *walk, int error) {
    struct walk_entry entry = entry_at(walk);
    entry.error = error;
    return walk->options->visit(walk->options->user, &entry);
}

static void close_folder(struct walk *walk) {
    if (walk->folder) {
        closedir(walk->folder);
        walk->folder = NULL;
    }
}

static int open_folder(struct walk *walk) {
    close_folder(walk);
    int fd =
        path_open(AT_FDCWD, walk->path, O_RDONLY | O_DIRECTORY | (walk->depth ? O_NOFOLLOW : 0));
    if (fd < 0) {
        return errno;
    }
    walk->folder = fdopendir(fd);
    int error = errno;
    if (!walk->folder) {
        close(fd);
        return error;
    }
    return 0;
}

/* Pushes the listing of the folder at walk->path. */
static bool enter_folder(struct walk *walk) {
    struct listing listing = {.path_len = strlen(walk->path)};
    int error = open_folder(walk);
    if (walk->folder) {
        error = read_listing(walk, &listing);
    }
    bool go_on = !error || visit_error(walk, error);
    if (listing.path_len > 0 && walk->path[listing.path_len - 1] != '/') {
        set_path(walk, listing.path_len++, "/", 1);
    }
    if (walk->depth == 0) {
        walk->root_len = listing.path_len;
    }
    walk->stack = must_reserve(walk->stack, &walk->stack_capacity, walk->depth + 1, sizeof listing);
    walk->stack[walk->depth++] = listing;
    return go_on;
}

static void leave_folder(struct walk *walk) {
    close_folder(walk);
    walk->depth--;
    free(walk->stack[walk->depth].names);
    free(walk->stack[walk->depth].text);
}

static bool visit_file(const struct walk *walk, const char *name) {
    struct walk_entry entry = entry_at(walk);
    struct stat status;
    if (walk->folder) {
        entry.folder = dirfd(walk->folder);
        entry.name = name;
    }
    if (walk->options->want_stat) {
        if (path_stat(entry.folder, entry.name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
            return visit_error(walk, errno);
        }
        if (!S_ISREG(status.st_mode)) {
            return true;
        }
        entry.stat = &status;
    }
    return walk->options->visit(walk->options->user, &entry);
}

static bool step(struct walk *walk) {
    struct listing *listing = &walk->stack[walk->depth - 1];
    if (listing->next == listing->count) {
        leave_folder(walk);
        return true;
    }
    const char *name = listing->names[listing->next++];
    size_t len = strlen(name);
    bool is_folder = name[len - 1] == '/';
    set_path(walk, listing->path_len, name, len - is_folder);
    if (excluded(walk->options, walk->path, walk->path + walk->root_len, is_folder)) {
        return true;
    }
    return is_folder ? enter_folder(walk) : visit_file(walk, name);
}

bool walk_tree(const char *root, const struct walk_options *options) {
    struct walk walk = {.options = options};
    set_path(&walk, 0, root, strlen(root));
    bool go_on = enter_folder(&walk);
    while (walk.depth > 0) {
        if (go_on) {
            go_on = step(&walk);
        } else {
            leave_folder(&walk);
        }
    }
    free(walk.stack);
    free(walk.path);
    return go_on;
}
