/* Prints ZFS's checksum of each 4 KiB block on standard input, many blocks to a call.
 *
 *     zfs_blocks edonr salt.bin < disk.img
 */
#include <inttypes.h>
#include <quern/zfs.h>
#include <stdio.h>

enum { BLOCK = 4096, BATCH = 64 };

static int read_salt(uint8_t salt[QUERN_ZFS_SALT_LEN], const char *name) {
    FILE *file = fopen(name, "rb");
    if (file == NULL) {
        return 0;
    }
    int whole = fread(salt, QUERN_ZFS_SALT_LEN, 1, file) == 1 && getc(file) == EOF;
    fclose(file);
    return whole;
}

int main(int argc, char **argv) {
    const quern_zfs_info *info = argc == 3 ? quern_zfs_find(argv[1]) : NULL;
    uint8_t salt[QUERN_ZFS_SALT_LEN];
    quern_zfs zfs;
    if (info == NULL || !read_salt(salt, argv[2]) || quern_zfs_init(&zfs, info->alg, salt) != 0) {
        fputs("usage: zfs_blocks sha256|skein|edonr|... FILE_OF_32_SALT_BYTES < DATA\n", stderr);
        return 2;
    }
    quern_wipe(salt, sizeof salt);

    static uint8_t data[BATCH * BLOCK];
    int error = 0;
    for (size_t len; error == 0 && (len = fread(data, 1, sizeof data, stdin)) > 0;) {
        quern_buf blocks[BATCH];
        quern_zfs_sum sums[BATCH];
        size_t count = 0;
        for (size_t at = 0; at < len; at += BLOCK) {
            blocks[count++] = (quern_buf){data + at, len - at < BLOCK ? len - at : BLOCK};
        }
        error = quern_zfs_checksum(&zfs, sums, blocks, count, QUERN_ZFS_LITTLE_ENDIAN);
        for (size_t i = 0; error == 0 && i < count; i++) {
            const uint64_t *w = sums[i].word;
            printf("%016" PRIx64 ":%016" PRIx64 ":%016" PRIx64 ":%016" PRIx64 "\n", w[0], w[1],
                   w[2], w[3]);
        }
    }
    quern_wipe(&zfs, sizeof zfs);
    if (error != 0 || ferror(stdin)) {
        fprintf(stderr, "zfs_blocks: %s\n", error != 0 ? quern_strerror(error) : "read error");
        return 1;
    }
    return 0;
}
