/* Lists the regular files under a folder in byte order of their paths. Symbolic links, FIFOs,
 * sockets and devices are passed over. Depth and path length have no limit, and at most two
 * descriptors are open. */
#ifndef QUERN_CLI_IO_WALK_H
#define QUERN_CLI_IO_WALK_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

struct walk_entry {
    const char *path;        /* the root as given, a slash if it lacks one, then `relative` */
    const char *relative;    /* empty for an error at the root */
    int error;               /* errno, if this folder or file could not be examined */
    const struct stat *stat; /* with want_stat and no error */
    int folder;              /* with `name`, the shortest way to a file */
    const char *name;
};

struct walk_options {
    /* A glob with no slash matches a file's or folder's own name. One with a slash matches its
     * relative or whole path. A final slash matches folders only. */
    const char *const *excludes;
    size_t exclude_count;
    const struct stat *skip; /* files to leave out, by device and inode */
    size_t skip_count;
    bool want_stat;
    /* Returning false ends the walk. */
    bool (*visit)(void *user, const struct walk_entry *entry);
    void *user;
};

/* `root` may be a link to a folder. Returns false if `visit` ended the walk. */
bool walk_tree(const char *root, const struct walk_options *options);

/* Whether the options' globs leave out a file that was named and not walked to. */
bool walk_excludes(const struct walk_options *options, const char *path);

#endif
