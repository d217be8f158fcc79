/* ZFS's Fletcher sums of n blocks. `swap` says that their words are not in the host's order. */
#ifndef QUERN_ZFS_FLETCHER_H
#define QUERN_ZFS_FLETCHER_H

#include <quern/zfs.h>
#include <stdbool.h>

void quern_fletcher2(quern_zfs_sum *out, const quern_buf *blocks, size_t n, bool swap);
void quern_fletcher4(quern_zfs_sum *out, const quern_buf *blocks, size_t n, bool swap);

#endif
