#include "dedup/identical.h"

#include <inttypes.h>
#include <stdlib.h>

#include "blocks/shell.h"
#include "text/json.h"

struct lister {
    const struct census *census;
    bool as_json;
    struct table pairs; /* key: the set's first file, then another */
    bool in_set;
    uint64_t first;
    struct json json;
};

static void add_pair(void *user, uint64_t first, const struct entry *repeat) {
    struct lister *lister = user;
    table_add_sorted(&lister->pairs,
                     &(struct entry){.key = {first, repeat->number}, .len = repeat->len},
                     lister->census->file_count);
}

static void print_member(struct lister *lister, uint64_t file) {
    char *path = census_path(lister->census, (size_t)file);
    if (lister->as_json) {
        json_open(&lister->json, NULL, '{');
        json_name(&lister->json, "path", path);
        json_close(&lister->json, '}');
    } else {
        fputs("  ", stdout);
        print_path(path);
        putchar('\n');
    }
    free(path);
}

static void end_set(struct lister *lister) {
    if (lister->in_set && lister->as_json) {
        json_close(&lister->json, ']');
        json_end(&lister->json);
    } else if (lister->in_set) {
        putchar('\n');
    }
}

static void print_pair(void *user, const struct entry *pair) {
    struct lister *lister = user;
    if (!lister->in_set || lister->first != pair->key[0]) {
        end_set(lister);
        lister->in_set = true;
        lister->first = pair->key[0];
        if (lister->as_json) {
            lister->json = json_begin(stdout);
            json_uint(&lister->json, "size", pair->len);
            json_open(&lister->json, "files", '[');
        } else {
            printf("Identical files of %" PRIu64 " byte%s:\n", pair->len,
                   pair->len == 1 ? "" : "s");
        }
        print_member(lister, pair->key[0]);
    }
    print_member(lister, pair->key[1]);
}

void print_identical_files(const struct census *census, const struct block_set *unconfirmed,
                           bool json) {
    struct block_set left_out = {0};
    for (uint64_t block = 0; block_set_find(unconfirmed, &block); block++) {
        block_set_add(&left_out, census_file_of_block(census, block));
    }
    struct lister lister = {.census = census, .as_json = json};
    table_group(&census->digests,
                &(struct grouping){.apart = &left_out, .on_repeat = add_pair, .user = &lister});
    table_visit_sorted(&lister.pairs, print_pair, &lister);
    end_set(&lister);
    table_free(&lister.pairs);
    block_set_free(&left_out);
}
