#include "blocks/checksum.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "text/message.h"

enum { BATCH = 64 };

bool is_block_len(uint64_t len) {
    return len >= SECTOR_LEN && len <= PIPELINE_MAX_BLOCK && (len & (len - 1)) == 0;
}

static size_t batch_len(size_t left) { return left < BATCH ? left : BATCH; }

static void hash_as_zfs(const void *zfs, void *out, const quern_buf *blocks, size_t n) {
    uint8_t *next = out;
    quern_zfs_sum sums[BATCH];
    for (size_t done = 0; done < n; done += BATCH) {
        size_t count = batch_len(n - done);
        quern_zfs_checksum(zfs, sums, blocks + done, count, QUERN_ZFS_LITTLE_ENDIAN);
        for (size_t word = 0; word < 4 * count; word++, next += 8) {
            put_le64(next, sums[word / 4].word[word % 4]);
        }
    }
}

/* Cuts each digest to SUM_LEN bytes, or fills it with zeros. */
static void hash_and_fit(const void *start, void *out, const quern_buf *blocks, size_t n) {
    size_t len = quern_out_len(start);
    uint8_t(*sums)[SUM_LEN] = memset(out, 0, n * SUM_LEN);
    uint8_t digests[BATCH * QUERN_MAX_DIGEST];
    for (size_t done = 0; done < n; done += BATCH) {
        size_t count = batch_len(n - done);
        quern_batch(start, digests, blocks + done, count);
        for (size_t i = 0; i < count; i++) {
            memcpy(sums[done + i], digests + i * len, len < SUM_LEN ? len : SUM_LEN);
        }
    }
}

static void absorb_salt(struct block_checksum *checksum, const quern_alg *alg) {
    const quern_alg_info *info = quern_alg_describe(alg);
    quern_params params = {0};
    if (info->min_out_len <= SUM_LEN && SUM_LEN <= info->max_out_len) {
        params.out_len = SUM_LEN;
    }
    if (info->max_key_len && !(info->flags & QUERN_ALG_HMAC)) {
        params.key = checksum->salt;
        params.key_len = info->max_key_len < SALT_LEN ? info->max_key_len : SALT_LEN;
    }
    quern_init(&checksum->start, alg, &params);
    if (!params.key) {
        quern_update(&checksum->start, checksum->salt, SALT_LEN);
        for (size_t len = SALT_LEN; len % info->block_len; len++) {
            quern_update(&checksum->start, "", 1);
        }
    }
}

/* ZFS's "skein" is what absorb_salt makes of skein512. */
static const quern_alg *table_algorithm(const char *name) {
    return quern_alg_find(strcmp(name, "skein") == 0 ? "skein512" : name);
}

bool block_checksum_exists(const char *name) {
    return table_algorithm(name) || strcmp(name, "edonr") == 0;
}

bool block_checksum_init(struct block_checksum *checksum, const char *name, size_t block_len,
                         const uint8_t salt[SALT_LEN]) {
    if (!block_checksum_exists(name)) {
        return false;
    }
    memcpy(checksum->salt, salt, SALT_LEN);
    struct block_plan *plan = &checksum->plan;
    *plan = (struct block_plan){.block_len = block_len, .digest_len = SUM_LEN};

    const quern_alg *alg = table_algorithm(name);
    const quern_zfs_info *zfs = quern_zfs_find(name);
    checksum->name = zfs ? zfs->name : quern_alg_describe(alg)->name;
    checksum->trust_matches = alg && quern_alg_describe(alg)->standing == QUERN_RECOMMENDED;
    if (!alg) {
        quern_zfs_init(&checksum->zfs, QUERN_ZFS_EDONR, salt);
        plan->block_hasher = hash_as_zfs;
        plan->arg = &checksum->zfs;
        return true;
    }
    absorb_salt(checksum, alg);
    if (quern_out_len(&checksum->start) == SUM_LEN) {
        plan->start = &checksum->start;
    } else {
        plan->block_hasher = hash_and_fit;
        plan->arg = &checksum->start;
    }
    return true;
}

bool block_checksum_init_random(struct block_checksum *checksum, const char *name,
                                size_t block_len) {
    uint8_t salt[SALT_LEN];
    if (getentropy(salt, sizeof salt) != 0) {
        report("cannot get a random salt: %s", strerror(errno));
        return false;
    }
    bool known = block_checksum_init(checksum, name, block_len, salt);
    quern_wipe(salt, sizeof salt);
    return known;
}

void block_checksum_one(const struct block_checksum *checksum, uint8_t sum[SUM_LEN],
                        const void *block, size_t len) {
    const struct block_plan *plan = &checksum->plan;
    if (plan->start) {
        quern_batch(plan->start, sum, &(quern_buf){block, len}, 1);
    } else {
        plan->block_hasher(plan->arg, sum, &(quern_buf){block, len}, 1);
    }
}

void file_digest_add(struct file_digest *digest, const uint8_t *sums, size_t count) {
    if (digest->blocks == 0 && count > 0) {
        memcpy(digest->first, sums, SUM_LEN);
        digest->blocks = 1;
        sums += SUM_LEN;
        count--;
    }
    if (count == 0) {
        return;
    }
    if (digest->blocks == 1) {
        quern_init(&digest->all, quern_alg_find("blake3"), NULL);
        quern_update(&digest->all, digest->first, SUM_LEN);
    }
    quern_update(&digest->all, sums, count * SUM_LEN);
    digest->blocks += count;
}

void file_digest_take(struct file_digest *digest, uint8_t out[SUM_LEN]) {
    if (digest->blocks == 0) {
        memset(out, 0, SUM_LEN);
    } else if (digest->blocks == 1) {
        memcpy(out, digest->first, SUM_LEN);
    } else {
        quern_final(&digest->all, out);
    }
    digest->blocks = 0;
}
