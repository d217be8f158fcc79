/* The salted block checksums of seal, scrub and dedup. docs/store-format.md defines them. */
#ifndef QUERN_CLI_BLOCKS_CHECKSUM_H
#define QUERN_CLI_BLOCKS_CHECKSUM_H

#include <quern/zfs.h>

#include "io/pipeline.h"

#define DEFAULT_CHECKSUM "blake3"

enum {
    SUM_LEN = 32,
    SALT_LEN = QUERN_ZFS_SALT_LEN,
    SECTOR_LEN = 512,
    DEFAULT_BLOCK_LEN = 128 << 10
};

/* The plan points into the struct, which therefore must not move. */
struct block_checksum {
    const char *name;
    uint8_t salt[SALT_LEN];
    bool trust_matches; /* equal checksums prove that blocks are equal */
    struct block_plan plan;
    quern_ctx start;
    quern_zfs zfs;
};

/* A power of two that ZFS allows as a record size. */
bool is_block_len(uint64_t len);
bool block_checksum_exists(const char *name);

/* False if there is no such algorithm. */
bool block_checksum_init(struct block_checksum *checksum, const char *name, size_t block_len,
                         const uint8_t salt[SALT_LEN]);
/* With a salt from the system. Prints the cause of a failure. */
bool block_checksum_init_random(struct block_checksum *checksum, const char *name,
                                size_t block_len);
void block_checksum_one(const struct block_checksum *checksum, uint8_t sum[SUM_LEN],
                        const void *block, size_t len);

/* Stands for a whole file: zeros if it has no block, the checksum of its only block, or else
 * BLAKE3 of all its checksums. Set `blocks` to 0 to begin. */
struct file_digest {
    uint64_t blocks;
    uint8_t first[SUM_LEN];
    quern_ctx all;
};

void file_digest_add(struct file_digest *digest, const uint8_t *sums, size_t count);
/* Also begins the next file. */
void file_digest_take(struct file_digest *digest, uint8_t out[SUM_LEN]);

static inline void put_le64(uint8_t *out, uint64_t value) {
    for (int i = 0; i < 8; i++) {
        out[i] = (uint8_t)(value >> 8 * i);
    }
}

#endif
