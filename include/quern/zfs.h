/* Block checksums that equal ZFS's bit for bit. The rules at the top of <quern/quern.h> apply. */
#ifndef QUERN_ZFS_H
#define QUERN_ZFS_H

#include <quern/quern.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The values are those in a block pointer. */
typedef enum {
    QUERN_ZFS_FLETCHER2 = 6,
    QUERN_ZFS_FLETCHER4 = 7,
    QUERN_ZFS_SHA256 = 8,
    QUERN_ZFS_SHA512 = 11, /* SHA-512/256 */
    QUERN_ZFS_SKEIN = 12,
    QUERN_ZFS_EDONR = 13,
    QUERN_ZFS_BLAKE3 = 14
} quern_zfs_alg;

/* The byte order of the host that wrote a block. Results do not depend on the running host. */
typedef enum { QUERN_ZFS_LITTLE_ENDIAN, QUERN_ZFS_BIG_ENDIAN } quern_zfs_order;

#define QUERN_ZFS_SALT_LEN 32

typedef struct {
    const char *name; /* as in `zfs set checksum=` */
    quern_zfs_alg alg;
    int salted;
    size_t len_multiple; /* of every block: 16 for fletcher2, 4 for fletcher4, else 1 */
} quern_zfs_info;

QUERN_API const quern_zfs_info *quern_zfs_find(const char *name); /* NULL if unknown */
QUERN_API const quern_zfs_info *quern_zfs_at(size_t index);       /* NULL past the last */

/* W0 to W3, as zdb prints them and as zio_cksum_t holds them. */
typedef struct {
    uint64_t word[4];
} quern_zfs_sum;

/* An algorithm with its salt absorbed. It can live anywhere, and is as secret as the salt. */
typedef struct {
    quern_ctx opaque_start;
    uint64_t opaque_alg;
} quern_zfs;
QUERN_API size_t quern_zfs_size(void);

/* An unsalted algorithm ignores `salt`, which may then be NULL. */
QUERN_API int quern_zfs_init(quern_zfs *zfs, quern_zfs_alg alg,
                             const uint8_t salt[QUERN_ZFS_SALT_LEN]);

/* One checksum for each of n blocks of any sizes. A block is its physical bytes, padding included.
 * Gives QUERN_ERR_RANGE, and writes nothing, if a length is not a multiple of `len_multiple`. */
QUERN_API int quern_zfs_checksum(const quern_zfs *zfs, quern_zfs_sum *out, const quern_buf *blocks,
                                 size_t n, quern_zfs_order order);

#ifdef __cplusplus
}
#endif

#endif
