/* Splits files among the nodes of a cluster by name alone, so that no node needs another. */
#ifndef QUERN_CLI_IO_SHARD_H
#define QUERN_CLI_IO_SHARD_H

#include <stdbool.h>
#include <stdint.h>

/* Shard `index` of `count`, from 1. All zeros owns every file. */
struct shard {
    uint32_t index, count;
    bool from_launcher; /* every rank has the same command line */
};

/* Reads "K/N" or "auto". Returns NULL, or what is wrong as a phrase. */
const char *shard_parse(struct shard *shard, const char *text);

/* `name` is the name as a manifest lists it, unescaped. A leading "./" makes no difference. */
uint32_t shard_of(const char *name, uint32_t count);
bool shard_owns(const struct shard *shard, const char *name);

#endif
