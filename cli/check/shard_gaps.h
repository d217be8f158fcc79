/* Tells when an audit's unlisted files are those of a shard whose list was left out. Lists carry no
 * mark of their shard, so it is inferred from how their names divide. */
#ifndef QUERN_CLI_CHECK_SHARD_GAPS_H
#define QUERN_CLI_CHECK_SHARD_GAPS_H

#include <stddef.h>

struct shard_gaps;

struct shard_gaps *shard_gaps_open(size_t list_count);
/* Every listed name comes before the first unlisted one. */
void shard_gaps_listed(struct shard_gaps *gaps, size_t list, const char *name);
void shard_gaps_unlisted(struct shard_gaps *gaps, const char *name);
/* Names each absent shard on standard error. */
void shard_gaps_report(const struct shard_gaps *gaps);
void shard_gaps_close(struct shard_gaps *gaps);

#endif
