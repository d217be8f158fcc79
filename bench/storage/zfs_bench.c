/* Times <quern/zfs.h> on one core, a block a call and in batches. A batch must not lose to a loop.
 */
#include <quern/zfs.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cell.h"
#include "measure/race.h"

enum { BLOCKS = 16, LARGEST = 128 << 10 };

struct work {
    const quern_zfs *zfs;
    const quern_buf *blocks;
    size_t per_call;
    quern_zfs_sum sums[BLOCKS];
};

static void checksum_blocks(void *state, size_t calls) {
    struct work *work = state;
    for (; calls > 0; calls--) {
        for (size_t i = 0; i < BLOCKS; i += work->per_call) {
            quern_zfs_checksum(work->zfs, work->sums + i, work->blocks + i, work->per_call,
                               QUERN_ZFS_LITTLE_ENDIAN);
        }
    }
}

static bool measure(const quern_zfs_info *info, const uint8_t *data, size_t len) {
    quern_zfs zfs;
    quern_zfs_init(&zfs, info->alg, data);
    quern_buf blocks[BLOCKS];
    for (size_t i = 0; i < BLOCKS; i++) {
        blocks[i] = (quern_buf){data + i * len, len};
    }
    struct work single = {.zfs = &zfs, .blocks = blocks, .per_call = 1};
    struct work batch = {.zfs = &zfs, .blocks = blocks, .per_call = BLOCKS};
    struct runner runners[] = {{.run = checksum_blocks, .state = &single},
                               {.run = checksum_blocks, .state = &batch}};
    race(runners, 2, 3e7, NULL);

    char size[32];
    snprintf(size, sizeof size, "%zu KiB", len >> 10);
    double bytes = (double)(BLOCKS * len);
    cell_print(
        &(struct cell){.suite = "storage",
                       .labels = {{"case", "checksums"}, {"alg", info->name}, {"size", size}},
                       .unit = "GB/s",
                       .ours = bytes / runners[1].ns_per_call,
                       .peer = "a block a call",
                       .theirs = bytes / runners[0].ns_per_call,
                       .target = 0.97});
    return memcmp(single.sums, batch.sums, sizeof batch.sums) == 0;
}

int main(void) {
    static _Alignas(64) uint8_t data[BLOCKS * LARGEST];
    for (size_t i = 0; i < sizeof data; i++) {
        data[i] = (uint8_t)(i % 251);
    }
    static const size_t lens[] = {4 << 10, 16 << 10, LARGEST};
    for (size_t alg = 0; quern_zfs_at(alg); alg++) {
        for (size_t i = 0; i < sizeof lens / sizeof *lens; i++) {
            if (!measure(quern_zfs_at(alg), data, lens[i])) {
                fprintf(stderr, "%s: a batch and a loop differ\n", quern_zfs_at(alg)->name);
                return EXIT_FAILURE;
            }
        }
    }
    return EXIT_SUCCESS;
}
