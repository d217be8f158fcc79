/* dedup's table gives the same groups whether or not it spills to disk and splits its buckets. */
#include <stdlib.h>

#include "dedup/table.h"
#include "support/check.h"
#include "support/seeded.h"

/* Kind 0 is very common, as blocks of zeros are. Kinds 2k and 2k + 1 differ in length alone. */
enum { KINDS = 60000, ENTRIES = 300000, MOST_MEMBERS = ENTRIES };

static uint32_t kind_of[ENTRIES], members[KINDS], first_of[KINDS];
static int64_t groups_of_size[2][MOST_MEMBERS + 1];
static struct table sums, repeats;
static uint64_t repeats_left, last_key[2];

static void on_group(void *user, uint64_t len, uint64_t count) {
    (void)user;
    REQUIRE(len < 2 && count <= MOST_MEMBERS);
    groups_of_size[len][count]--;
}

static void on_repeat(void *user, uint64_t first, const struct entry *repeat) {
    (void)user;
    table_add_sorted(&repeats, &(struct entry){.key = {first, repeat->number}}, ENTRIES);
}

static void on_sorted(void *user, const struct entry *pair) {
    CHECK(!block_set_has(user, pair->key[1]));
    CHECK_EQUAL(pair->key[0], first_of[kind_of[pair->key[1]]]);
    CHECK(pair->key[0] > last_key[0] ||
          (pair->key[0] == last_key[0] && pair->key[1] > last_key[1]));
    last_key[0] = pair->key[0];
    last_key[1] = pair->key[1];
    repeats_left--;
}

int main(void) {
    seeded rng = {1};
    struct block_set apart = {0};
    for (uint32_t i = 0; i < ENTRIES; i++) {
        uint32_t kind = kind_of[i] = i % 5 ? (uint32_t)seeded_below(&rng, KINDS) : 0;
        uint8_t sum[16];
        seeded_fill(&(seeded){kind / 2}, sum, sizeof sum);
        table_add_sum(&sums, sum, kind % 2, i);
        if (i % 101 == 100) {
            block_set_add(&apart, i);
            groups_of_size[kind % 2][1]++;
        } else if (members[kind]++ == 0) {
            first_of[kind] = i;
        } else {
            repeats_left++;
        }
    }
    for (size_t kind = 0; kind < KINDS; kind++) {
        groups_of_size[kind % 2][members[kind]] += members[kind] > 0;
    }
    CHECK(sums.spool.on_disk > 0);

    table_group(&sums, &(struct grouping){&apart, on_group, on_repeat, NULL});
    size_t wrong_sizes = 0;
    for (size_t size = 0; size <= MOST_MEMBERS; size++) {
        wrong_sizes += groups_of_size[0][size] || groups_of_size[1][size];
    }
    CHECK_EQUAL(wrong_sizes, 0);
    table_visit_sorted(&repeats, on_sorted, &apart);
    CHECK_EQUAL(repeats_left, 0);

    table_free(&sums);
    table_free(&repeats);
    block_set_free(&apart);
    return check_finish();
}
