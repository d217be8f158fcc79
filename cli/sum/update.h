/* The manifest that --update adds to. These functions print the cause when they return false. */
#ifndef QUERN_CLI_SUM_UPDATE_H
#define QUERN_CLI_SUM_UPDATE_H

#include "manifest/reader.h"
#include "sum/name_set.h"
#include "sum/settings.h"

struct old_manifest {
    bool exists, has_entries;
    struct stat status;
    struct name_set names;
    struct manifest_traits traits;
    /* New lines follow those of the last file listed. */
    struct digest_list digests;
    bool tagged;
    char mode;
};

/* Reads the manifest, if it exists, and copies its bytes to `draft`. Free `names` afterwards. */
bool old_manifest_copy(struct old_manifest *old, const char *path, FILE *draft);
/* Whether no other program has written it since. */
bool old_manifest_intact(const struct old_manifest *old, const char *path);

#endif
