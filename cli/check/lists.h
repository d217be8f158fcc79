/* Finding the manifests of a run, and the size of what they list. */
#ifndef QUERN_CLI_CHECK_LISTS_H
#define QUERN_CLI_CHECK_LISTS_H

#include "check/run.h"

#include <stdatomic.h>

struct list_source {
    const struct check_settings *settings;
    int origin; /* the folder before -C, or AT_FDCWD */
};

/* Describes manifest `index` in `list`, and opens it. NULL with errno on failure. */
FILE *open_list(const struct list_source *source, size_t index, struct check_list *list);

/* A survey_fn for a list_source. It reads the manifests again, so it gives 0 for a pipe. */
uint64_t add_up_lists(void *user, const atomic_bool *stopping);

#endif
