/* What `quern sum` was asked to do. */
#ifndef QUERN_CLI_SUM_SETTINGS_H
#define QUERN_CLI_SUM_SETTINGS_H

#include "io/pipeline.h"
#include "io/shard.h"
#include "manifest/algorithm.h"

struct digest_list {
    struct digest_kind kinds[PIPELINE_MAX_HASHES];
    size_t count;
};

struct sum_settings {
    struct digest_list digests; /* empty if none was named */
    const char *key_file, *purpose;
    bool recursive, tag, zero, json;
    const char *name_list, *output, *update;
    const char **excludes; /* the caller frees the array */
    size_t exclude_count;
    struct shard shard;
    struct pipeline_options pipeline;
    const char *const *operands;
    size_t operand_count;
};

enum { SUM_GO_ON = -1 };

/* Returns SUM_GO_ON, or the exit status after printing the help or an error. */
int sum_parse(struct sum_settings *settings, int argc, char **argv);

/* Passes over a repeat. False if the list is full. */
bool digest_list_add(struct digest_list *list, struct digest_kind kind);

#endif
