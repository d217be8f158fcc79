/* The manifest that --update adds to. These functions print the cause when they return false. */
#ifndef QUERN_CLI_SUM_UPDATE_H
#define QUERN_CLI_SUM_UPDATE_H

#include "check/file_set.h"
#include "manifest/reader.h"
#include "sum/settings.h"

struct old_manifest {
    bool exists, has_entries;
    bool any_file_here, any_file_beside; /* in the current folder, and in the manifest's */
    struct stat status;
    struct file_set files;
    struct manifest_traits traits;
    /* New lines follow those of the last file listed. */
    struct digest_list digests;
    bool tagged;
    char mode;
};

/* Reads the manifest, if it exists, and copies its bytes to `draft`. Free `files` afterwards. */
bool old_manifest_copy(struct old_manifest *old, const char *path, FILE *draft);
/* Whether the file needs an entry, which it then counts as having. */
bool old_manifest_lacks(struct old_manifest *old, const char *path);
/* Whether no other program has written it since. */
bool old_manifest_intact(const struct old_manifest *old, const char *path);

#endif
