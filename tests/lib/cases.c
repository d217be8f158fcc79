#include "lib/cases.h"

#include <stdlib.h>
#include <string.h>

#include "support/hex.h"

/* Doubles an array whenever its count reaches a power of two. */
static void *make_room(void *array, size_t count, size_t item_size) {
    if ((count & (count - 1)) == 0) {
        array = realloc(array, (2 * count + 1) * item_size);
        REQUIRE(array);
    }
    return array;
}

void cases_add(case_list *cases, hash_case item) {
    cases->items = make_room(cases->items, cases->count, sizeof item);
    cases->items[cases->count++] = item;
}

void *cases_own(case_list *cases, void *memory) {
    REQUIRE(memory);
    cases->owned = make_room(cases->owned, cases->owned_count, sizeof memory);
    cases->owned[cases->owned_count++] = memory;
    return memory;
}

void cases_free(case_list *cases) {
    for (size_t i = 0; i < cases->owned_count; i++) {
        free(cases->owned[i]);
    }
    free(cases->owned);
    free(cases->items);
}

static void add_line(case_list *cases, char *line, size_t max_len) {
    const char *name = quern_alg_describe(cases->alg)->name;
    const char *first = strsep(&line, " ");
    hash_case item = {0};
    const char *key = "-";
    if (strcmp(first, "#derive_key") == 0 && strcmp(name, "blake3") == 0) {
        item.purpose = "BLAKE3 2019-12-27 16:29:52 test vectors context";
    } else if (strcmp(first, name) == 0) {
        key = strsep(&line, " ");
    } else {
        return;
    }
    const char *message = strsep(&line, " ");
    const char *digest = strsep(&line, "\n");
    REQUIRE(key && message && digest);
    const char *colon = strchr(message, ':');
    if ((colon ? strtoull(colon + 1, NULL, 10) : strlen(message) / 2) <= max_len) {
        item.params.key = cases_own(cases, vector_bytes(key, &item.params.key_len));
        item.message = cases_own(cases, vector_bytes(message, &item.len));
        item.want = cases_own(cases, vector_bytes(digest, &item.params.out_len));
        cases_add(cases, item);
    }
}

void cases_read(case_list *cases, FILE *file, size_t max_len) {
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0) {
        add_line(cases, line, max_len);
    }
    free(line);
    REQUIRE(!ferror(file) && fclose(file) == 0);
}

void case_start(quern_ctx *ctx, const quern_alg *alg, const hash_case *item) {
    /* A context need not start out as zeros. */
    memset(ctx, 0xa5, sizeof *ctx);
    if (item->purpose) {
        quern_init_derive_key(ctx, item->purpose, strlen(item->purpose), item->params.out_len);
    } else {
        REQUIRE(quern_init(ctx, alg, &item->params) == 0);
    }
}
