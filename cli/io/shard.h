/* Splits files among the nodes of a cluster by name alone, so that no node needs another. */
#ifndef QUERN_CLI_IO_SHARD_H
#define QUERN_CLI_IO_SHARD_H

#include <stdbool.h>
#include <stdint.h>

/* Shard `index` of `count`, from 1. All zeros owns every file. */
struct shard {
    uint32_t index, count;
};

/* Reads "K/N" or "auto". Returns NULL, or what is wrong as a phrase. */
const char *shard_parse(struct shard *shard, const char *text);

/* `name` is the name as a manifest lists it, unescaped. A leading "./" makes no difference. */
bool shard_owns(const struct shard *shard, const char *name);

#endif
