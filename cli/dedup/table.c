#include "dedup/table.h"

#include <stdlib.h>
#include <string.h>

#include "io/memory.h"

/* A build can lower these to test spilling and splitting on small inputs. A piece is not a power of
 * two long, so that the buckets' ends do not compete for cache sets. */
#ifndef PIECE_ENTRIES
#define PIECE_ENTRIES 4090
#endif
#ifndef MOST_GROUPS
#define MOST_GROUPS (1 << 19)
#endif

#define PIECE_BYTES (PIECE_ENTRIES * sizeof(struct entry))

static void add(struct table *table, size_t index, const struct entry *entry) {
    if (!table->memory) {
        table->memory = must_allocate(BUCKETS * PIECE_BYTES);
    }
    struct bucket *bucket = &table->buckets[index];
    struct entry *piece = table->memory + index * PIECE_ENTRIES;
    if (bucket->held == PIECE_ENTRIES) {
        bucket->spilled = must_reserve(bucket->spilled, &bucket->spilled_capacity,
                                       bucket->spilled_count + 1, sizeof *bucket->spilled);
        bucket->spilled[bucket->spilled_count++] = spool_append(&table->spool, piece, PIECE_BYTES);
        bucket->held = 0;
    }
    piece[bucket->held++] = *entry;
}

static uint64_t bucket_size(const struct bucket *bucket) {
    return (uint64_t)bucket->spilled_count * PIECE_ENTRIES + bucket->held;
}

/* Copies out a bucket's pieces in the order of adding, and returns 0 past the last. */
static size_t load_piece(const struct table *table, size_t index, size_t piece, struct entry *out) {
    const struct bucket *bucket = &table->buckets[index];
    if (piece < bucket->spilled_count) {
        spool_read(&table->spool, out, PIECE_BYTES, bucket->spilled[piece]);
        return PIECE_ENTRIES;
    }
    if (piece > bucket->spilled_count || bucket->held == 0) {
        return 0;
    }
    memcpy(out, table->memory + index * PIECE_ENTRIES, bucket->held * sizeof *out);
    return bucket->held;
}

void table_free(struct table *table) {
    for (size_t i = 0; i < BUCKETS; i++) {
        free(table->buckets[i].spilled);
    }
    free(table->memory);
    spool_free(&table->spool);
    memset(table, 0, sizeof *table);
}

void table_add_sum(struct table *table, const uint8_t *sum, uint64_t len, uint64_t number) {
    struct entry entry = {.len = len, .number = number};
    memcpy(entry.key, sum, sizeof entry.key);
    add(table, (size_t)(entry.key[0] % BUCKETS), &entry);
}

struct group {
    struct entry first;
    uint64_t members;
};

/* Groups the slice of one bucket whose keys have `value` in the bits of `mask`. */
struct grouper {
    const struct table *table;
    const struct grouping *grouping;
    size_t bucket;
    uint64_t mask, value;

    struct entry *piece;
    struct group *groups;
    size_t group_count, group_capacity;
    uint32_t *slots; /* an open hash table of 1 + an index into `groups` */
    size_t slot_count, slot_capacity;
};

static bool in_slice(const struct grouper *grouper, const struct entry *entry) {
    return (entry->key[0] / BUCKETS & grouper->mask) == grouper->value;
}

static bool is_apart(const struct grouper *grouper, const struct entry *entry) {
    return grouper->grouping->apart && block_set_has(grouper->grouping->apart, entry->number);
}

static uint32_t *find_slot(const struct grouper *grouper, const struct entry *entry) {
    for (size_t at = (size_t)(entry->key[0] >> 32);; at++) {
        uint32_t *slot = &grouper->slots[at & (grouper->slot_count - 1)];
        if (*slot == 0) {
            return slot;
        }
        const struct entry *first = &grouper->groups[*slot - 1].first;
        if (first->key[0] == entry->key[0] && first->key[1] == entry->key[1] &&
            first->len == entry->len) {
            return slot;
        }
    }
}

/* False if the slice has too many groups. */
static bool count_members(struct grouper *grouper) {
    memset(grouper->slots, 0, grouper->slot_count * sizeof *grouper->slots);
    grouper->group_count = 0;
    size_t count;
    for (size_t i = 0; (count = load_piece(grouper->table, grouper->bucket, i, grouper->piece));
         i++) {
        for (const struct entry *entry = grouper->piece; count > 0; entry++, count--) {
            if (!in_slice(grouper, entry) || is_apart(grouper, entry)) {
                continue;
            }
            uint32_t *slot = find_slot(grouper, entry);
            if (*slot == 0) {
                if (grouper->group_count == MOST_GROUPS) {
                    return false;
                }
                grouper->groups[grouper->group_count++] = (struct group){*entry, 0};
                *slot = (uint32_t)grouper->group_count;
            }
            grouper->groups[*slot - 1].members++;
        }
    }
    return true;
}

static void report_entry(const struct grouper *grouper, const struct entry *entry) {
    const struct grouping *grouping = grouper->grouping;
    if (is_apart(grouper, entry)) {
        if (grouping->on_group) {
            grouping->on_group(grouping->user, entry->len, 1);
        }
    } else if (grouping->on_repeat) {
        uint64_t first = grouper->groups[*find_slot(grouper, entry) - 1].first.number;
        if (first != entry->number) {
            grouping->on_repeat(grouping->user, first, entry);
        }
    }
}

static void report_entries(const struct grouper *grouper) {
    size_t count;
    for (size_t i = 0; (count = load_piece(grouper->table, grouper->bucket, i, grouper->piece));
         i++) {
        for (const struct entry *entry = grouper->piece; count > 0; entry++, count--) {
            if (in_slice(grouper, entry)) {
                report_entry(grouper, entry);
            }
        }
    }
}

static void group_slice(struct grouper *grouper, uint64_t mask, uint64_t value) {
    grouper->mask = mask;
    grouper->value = value;
    if (!count_members(grouper)) {
        group_slice(grouper, 2 * mask + 1, value);
        group_slice(grouper, 2 * mask + 1, value + mask + 1);
        return;
    }
    const struct grouping *grouping = grouper->grouping;
    for (size_t i = 0; grouping->on_group && i < grouper->group_count; i++) {
        const struct group *group = &grouper->groups[i];
        grouping->on_group(grouping->user, group->first.len, group->members);
    }
    if (grouping->on_repeat || grouping->apart) {
        report_entries(grouper);
    }
}

void table_group(const struct table *table, const struct grouping *grouping) {
    struct grouper grouper = {
        .table = table, .grouping = grouping, .piece = must_allocate(PIECE_BYTES)};
    for (; grouper.bucket < BUCKETS; grouper.bucket++) {
        uint64_t size = bucket_size(&table->buckets[grouper.bucket]);
        size_t most = size < MOST_GROUPS ? (size_t)size : MOST_GROUPS;
        if (most == 0) {
            continue;
        }
        for (grouper.slot_count = 4; grouper.slot_count < 4 * most;) {
            grouper.slot_count *= 2;
        }
        grouper.slots = must_reserve(grouper.slots, &grouper.slot_capacity, grouper.slot_count,
                                     sizeof *grouper.slots);
        grouper.groups =
            must_reserve(grouper.groups, &grouper.group_capacity, most, sizeof *grouper.groups);
        group_slice(&grouper, 0, 0);
    }
    free(grouper.piece);
    free(grouper.groups);
    free(grouper.slots);
}

void table_add_sorted(struct table *table, const struct entry *entry, uint64_t bound) {
    add(table, (size_t)(entry->key[0] / (bound / BUCKETS + 1)), entry);
}

static int by_key(const void *left, const void *right) {
    const uint64_t *a = ((const struct entry *)left)->key;
    const uint64_t *b = ((const struct entry *)right)->key;
    int part = a[0] == b[0];
    return (a[part] > b[part]) - (a[part] < b[part]);
}

void table_visit_sorted(const struct table *table, void (*visit)(void *user, const struct entry *),
                        void *user) {
    for (size_t index = 0; index < BUCKETS; index++) {
        size_t size = (size_t)bucket_size(&table->buckets[index]);
        if (size == 0) {
            continue;
        }
        struct entry *entries = must_allocate(size * sizeof *entries);
        for (size_t piece = 0, loaded = 0; loaded < size; piece++) {
            loaded += load_piece(table, index, piece, entries + loaded);
        }
        qsort(entries, size, sizeof *entries, by_key);
        for (size_t i = 0; i < size; i++) {
            visit(user, &entries[i]);
        }
        free(entries);
    }
}
