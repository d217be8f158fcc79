/* <quern/zfs.h>: known answers, and every call shape against the definitions. */
#include <quern/zfs.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/guard.h"
#include "support/hex.h"
#include "support/seeded.h"
#include "support/shared.h"

enum { LARGEST_BLOCK = 16 << 20 };

static const unsigned feature_masks[] = {0, QUERN_CPU_SSSE3, ~(unsigned)QUERN_CPU_AVX512, ~0U};
static const uint8_t any_salt[QUERN_ZFS_SALT_LEN] = {1, 2, 3};

static uint8_t *read_block(const char *field, size_t *len) {
    if (strncmp(field, "file:", 5) != 0) {
        return vector_bytes(field, len);
    }
    char path[300];
    snprintf(path, sizeof path, "vectors/%s", field + 5);
    FILE *file = shared_open(path);
    uint8_t *block = malloc(LARGEST_BLOCK);
    REQUIRE(file && block);
    *len = fread(block, 1, LARGEST_BLOCK, file);
    fclose(file);
    return block;
}

static void check_answer(const char *line) {
    char name[16], salt_hex[65], order[16], data[200], want[80], got[80];
    REQUIRE(sscanf(line, "%15s %64s %15s %199s %79s", name, salt_hex, order, data, want) == 5);
    check_case("%s %s %s", name, order, data);
    size_t salt_len, len;
    uint8_t *salt = vector_bytes(salt_hex, &salt_len);
    uint8_t *block = read_block(data, &len);
    const quern_zfs_info *info = quern_zfs_find(name);
    quern_zfs zfs;
    REQUIRE(info && quern_zfs_init(&zfs, info->alg, salt) == 0);
    quern_zfs_sum sum;
    CHECK_EQUAL(
        quern_zfs_checksum(&zfs, &sum, &(quern_buf){block, len}, 1,
                           order[0] == 'n' ? QUERN_ZFS_LITTLE_ENDIAN : QUERN_ZFS_BIG_ENDIAN),
        0);
    snprintf(got, sizeof got, "%016" PRIx64 ":%016" PRIx64 ":%016" PRIx64 ":%016" PRIx64,
             sum.word[0], sum.word[1], sum.word[2], sum.word[3]);
    CHECK(strcmp(got, want) == 0);
    free(salt);
    free(block);
}

static void check_answers(FILE *file) {
    char line[512];
    size_t count = 0;
    while (fgets(line, sizeof line, file)) {
        if (line[0] != '#' && line[0] != '\n') {
            check_answer(line);
            count++;
        }
    }
    CHECK(count >= 14);
    fclose(file);
}

static void check_fletcher4_block(const uint8_t *block, size_t len) {
    quern_zfs zfs;
    REQUIRE(quern_zfs_init(&zfs, QUERN_ZFS_FLETCHER4, NULL) == 0);
    for (int big = 0; big < 2; big++) {
        uint64_t want[4] = {0};
        for (size_t at = 0; at < len; at += 4) {
            for (int byte = 0; byte < 4; byte++) {
                want[0] += (uint64_t)block[at + byte] << 8 * (big ? 3 - byte : byte);
            }
            want[1] += want[0];
            want[2] += want[1];
            want[3] += want[2];
        }
        for (size_t i = 0; i < sizeof feature_masks / sizeof *feature_masks; i++) {
            check_case("fletcher4, %zu bytes, order %d, mask %x", len, big, feature_masks[i]);
            quern_cpu_allow(feature_masks[i]);
            quern_zfs_sum got;
            CHECK_EQUAL(quern_zfs_checksum(&zfs, &got, &(quern_buf){block, len}, 1, big), 0);
            CHECK_BYTES(got.word, want, sizeof want);
        }
    }
}

static void check_fletcher4_kernels(void) {
    guarded memory = guarded_alloc(1 << 20);
    size_t size = (size_t)(memory.end - memory.start);
    seeded_fill(&(seeded){4}, memory.start, size);
    for (size_t len = 0; len <= 520; len += 4) {
        check_fletcher4_block(memory.start, len);
        check_fletcher4_block(memory.end - len, len);
        check_fletcher4_block(memory.start + len % 61, len);
    }
    /* The most carries between a pair's words, and sums that wrap. */
    memset(memory.start, 0xff, size);
    check_fletcher4_block(memory.start, size);
    guarded_free(memory);
}

static void check_batches(const quern_zfs_info *info) {
    enum { MOST = 131 };
    static uint8_t data[4096];
    seeded rng = {info->alg};
    seeded_fill(&rng, data, sizeof data);
    quern_zfs zfs;
    REQUIRE(quern_zfs_init(&zfs, info->alg, any_salt) == 0);
    quern_buf blocks[MOST] = {{NULL, 0}};
    for (size_t i = 1; i < MOST; i++) {
        size_t len = seeded_below(&rng, 2100) / info->len_multiple * info->len_multiple;
        blocks[i] = (quern_buf){data + seeded_below(&rng, 1000), len};
    }
    guarded memory = guarded_alloc(MOST * sizeof(quern_zfs_sum));
    static const size_t counts[] = {0, 2, 7, 64, 65, MOST};
    for (size_t c = 0; c < sizeof counts / sizeof *counts; c++) {
        check_case("%s, a batch of %zu", info->name, counts[c]);
        quern_zfs_order order = c % 2 ? QUERN_ZFS_BIG_ENDIAN : QUERN_ZFS_LITTLE_ENDIAN;
        quern_zfs_sum *sums = (quern_zfs_sum *)memory.end - counts[c];
        CHECK_EQUAL(quern_zfs_checksum(&zfs, sums, blocks, counts[c], order), 0);
        for (size_t i = 0; i < counts[c]; i++) {
            quern_zfs_sum alone;
            CHECK_EQUAL(quern_zfs_checksum(&zfs, &alone, &blocks[i], 1, order), 0);
            CHECK_BYTES(&sums[i], &alone, sizeof alone);
        }
    }
    guarded_free(memory);
}

static void check_refusals(const quern_zfs_info *info) {
    check_case("%s, bad arguments", info->name);
    quern_zfs zfs;
    CHECK_EQUAL(quern_zfs_init(&zfs, info->alg, NULL), info->salted ? QUERN_ERR_KEY : 0);
    REQUIRE(quern_zfs_init(&zfs, info->alg, any_salt) == 0);
    CHECK_EQUAL(quern_zfs_checksum(&zfs, NULL, NULL, 0, QUERN_ZFS_BIG_ENDIAN), 0);
    quern_zfs_sum sums[2] = {{{7}}};
    quern_buf blocks[2] = {{any_salt, 32}, {any_salt, 32 - info->len_multiple / 2}};
    CHECK_EQUAL(quern_zfs_checksum(&zfs, sums, blocks, 1, (quern_zfs_order)2), QUERN_ERR_RANGE);
    if (info->len_multiple > 1) {
        CHECK_EQUAL(quern_zfs_checksum(&zfs, sums, blocks, 2, QUERN_ZFS_LITTLE_ENDIAN),
                    QUERN_ERR_RANGE);
    }
    CHECK_EQUAL(sums[0].word[0], 7);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    check_report_crashes();
    FILE *answers = fopen(argv[1], "r");
    REQUIRE(answers);
    check_answers(answers);
    if ((answers = shared_open("vectors/zfs.txt"))) {
        check_answers(answers);
    }
    size_t count = 0;
    for (; quern_zfs_at(count); count++) {
        check_batches(quern_zfs_at(count));
        check_refusals(quern_zfs_at(count));
    }
    CHECK_EQUAL(count, 7);
    CHECK(!quern_zfs_find("sha") && !quern_zfs_find("sha2567") && !quern_zfs_find(NULL));
    quern_zfs zfs;
    CHECK_EQUAL(quern_zfs_init(&zfs, (quern_zfs_alg)9, any_salt), QUERN_ERR_ALG);
    CHECK_EQUAL(quern_zfs_size(), sizeof zfs);
    check_fletcher4_kernels();
    return check_finish();
}
