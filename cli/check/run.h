/* One run of `quern check`. */
#ifndef QUERN_CLI_CHECK_RUN_H
#define QUERN_CLI_CHECK_RUN_H

#include "check/results.h"
#include "io/shard.h"

struct check_settings {
    char *const *manifests;
    size_t manifest_count;
    const char *expected; /* a pasted digest; the one "manifest" is then the file to check */
    struct algorithm_rule rule;
    struct keying keying;

    const char *directory; /* -C */
    const char **only;
    size_t only_count;
    struct shard shard;
    bool ignore_missing;

    const char *audit_root;
    const char **excludes;
    size_t exclude_count;

    bool json, quiet, status_only, progress;
    unsigned threads;
    enum disk_kind disk;
};

/* Returns the exit status. */
int run_check(const struct check_settings *settings);

#endif
