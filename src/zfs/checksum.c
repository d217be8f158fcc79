#include <quern/zfs.h>

#include "base/bytes.h"
#include "hash/stream.h"
#include "zfs/fletcher.h"

enum { EDONR_DIGEST = 64, EDONR_BATCH = 64 };

static const quern_zfs_info algorithms[] = {
    {"fletcher2", QUERN_ZFS_FLETCHER2, 0, 16}, {"fletcher4", QUERN_ZFS_FLETCHER4, 0, 4},
    {"sha256", QUERN_ZFS_SHA256, 0, 1},        {"sha512", QUERN_ZFS_SHA512, 0, 1},
    {"skein", QUERN_ZFS_SKEIN, 1, 1},          {"edonr", QUERN_ZFS_EDONR, 1, 1},
    {"blake3", QUERN_ZFS_BLAKE3, 1, 1},
};

const quern_zfs_info *quern_zfs_at(size_t index) {
    return index < COUNT_OF(algorithms) ? &algorithms[index] : NULL;
}

const quern_zfs_info *quern_zfs_find(const char *name) {
    for (size_t i = 0; name && i < COUNT_OF(algorithms); i++) {
        for (size_t at = 0; name[at] == algorithms[i].name[at]; at++) {
            if (name[at] == '\0') {
                return &algorithms[i];
            }
        }
    }
    return NULL;
}

size_t quern_zfs_size(void) { return sizeof(quern_zfs); }

static int init_keyed(quern_ctx *start, const char *name, const uint8_t *salt) {
    quern_params params = {
        .key = salt, .key_len = QUERN_ZFS_SALT_LEN, .out_len = sizeof(quern_zfs_sum)};
    return quern_init(start, quern_alg_find(name), &params);
}

/* Edon-R has no keyed mode. ZFS stretches the salt into one block that goes before the data. */
static int init_edonr(quern_ctx *start, const uint8_t *salt) {
    const quern_alg *edonr = quern_alg_find("edonr512");
    int error = quern_init(start, edonr, NULL);
    if (error) {
        return error;
    }
    uint8_t prefix[2 * EDONR_DIGEST];
    quern_hash(edonr, prefix, salt, QUERN_ZFS_SALT_LEN);
    quern_hash(edonr, prefix + EDONR_DIGEST, prefix, EDONR_DIGEST);
    quern_update(start, prefix, sizeof prefix);
    quern_compress_buffered((stream *)start);
    wipe_bytes(prefix, sizeof prefix);
    return 0;
}

int quern_zfs_init(quern_zfs *zfs, quern_zfs_alg alg, const uint8_t salt[QUERN_ZFS_SALT_LEN]) {
    quern_ctx *start = &zfs->opaque_start;
    zfs->opaque_alg = (uint64_t)alg;
    switch (alg) {
    case QUERN_ZFS_FLETCHER2:
    case QUERN_ZFS_FLETCHER4:
        return 0;
    case QUERN_ZFS_SHA256:
        return quern_init(start, quern_alg_find("sha256"), NULL);
    case QUERN_ZFS_SHA512:
        return quern_init(start, quern_alg_find("sha512-256"), NULL);
    case QUERN_ZFS_SKEIN:
        return salt ? init_keyed(start, "skein512", salt) : QUERN_ERR_KEY;
    case QUERN_ZFS_EDONR:
        return salt ? init_edonr(start, salt) : QUERN_ERR_KEY;
    case QUERN_ZFS_BLAKE3:
        return salt ? init_keyed(start, "blake3", salt) : QUERN_ERR_KEY;
    }
    return QUERN_ERR_ALG;
}

static bool lengths_divide(const quern_buf *blocks, size_t n, size_t power_of_two) {
    size_t bits = 0;
    for (size_t i = 0; i < n; i++) {
        bits |= blocks[i].len;
    }
    return bits % power_of_two == 0;
}

static void truncated_edonr(const quern_ctx *start, quern_zfs_sum *out, const quern_buf *blocks,
                            size_t n) {
    uint8_t digests[EDONR_BATCH][EDONR_DIGEST];
    for (size_t done = 0; done < n; done += EDONR_BATCH) {
        size_t count = min_size(n - done, EDONR_BATCH);
        quern_batch(start, digests, blocks + done, count);
        for (size_t i = 0; i < count; i++) {
            copy_bytes(&out[done + i], digests[i], sizeof *out);
        }
    }
}

static void swap_words(quern_zfs_sum *sums, size_t n) {
    for (size_t i = 0; i < n; i++) {
        for (size_t w = 0; w < COUNT_OF(sums[i].word); w++) {
            sums[i].word[w] = __builtin_bswap64(sums[i].word[w]);
        }
    }
}

int quern_zfs_checksum(const quern_zfs *zfs, quern_zfs_sum *out, const quern_buf *blocks, size_t n,
                       quern_zfs_order order) {
    if (order != QUERN_ZFS_LITTLE_ENDIAN && order != QUERN_ZFS_BIG_ENDIAN) {
        return QUERN_ERR_RANGE;
    }
    /* SHA-256 alone has big-endian words, whoever wrote the block. */
    bool big_endian = order == QUERN_ZFS_BIG_ENDIAN || zfs->opaque_alg == QUERN_ZFS_SHA256;
    bool swap = big_endian != HOST_IS_BIG_ENDIAN;
    switch (zfs->opaque_alg) {
    case QUERN_ZFS_FLETCHER2:
        if (!lengths_divide(blocks, n, 16)) {
            return QUERN_ERR_RANGE;
        }
        quern_fletcher2(out, blocks, n, swap);
        return 0;
    case QUERN_ZFS_FLETCHER4:
        if (!lengths_divide(blocks, n, 4)) {
            return QUERN_ERR_RANGE;
        }
        quern_fletcher4(out, blocks, n, swap);
        return 0;
    case QUERN_ZFS_EDONR:
        truncated_edonr(&zfs->opaque_start, out, blocks, n);
        break;
    default:
        quern_batch(&zfs->opaque_start, out, blocks, n);
    }
    if (swap) {
        swap_words(out, n);
    }
    return 0;
}
