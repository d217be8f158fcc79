/* The table of zdb -S. Nothing here is compressed or stored twice, so its three sizes are equal. */
#ifndef QUERN_CLI_DEDUP_HISTOGRAM_H
#define QUERN_CLI_DEDUP_HISTOGRAM_H

#include "dedup/table.h"

/* Groups the blocks, and prints how often they are referred to. */
void print_histogram(const struct table *blocks, const struct block_set *unconfirmed, bool json);

#endif
