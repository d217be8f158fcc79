#include "sum/name_set.h"

#include "io/memory.h"

#include <quern/quern.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static size_t *find_slot(const struct name_set *set, const char *name) {
    size_t mask = set->slot_count - 1;
    size_t index = (size_t)quern_siphash13(set->key, name, strlen(name)) & mask;
    while (set->slots[index] && strcmp(set->text + set->slots[index] - 1, name) != 0) {
        index = (index + 1) & mask;
    }
    return &set->slots[index];
}

static void grow(struct name_set *set) {
    /* A secret key keeps chosen names from piling up. Without one the set still works. */
    if (getentropy(set->key, sizeof set->key) != 0) {
        memset(set->key, 0, sizeof set->key);
    }
    free(set->slots);
    set->slot_count = set->slot_count ? 2 * set->slot_count : 1024;
    set->slots = must_have(calloc(set->slot_count, sizeof *set->slots));
    for (size_t at = 0; at < set->text_len; at += strlen(set->text + at) + 1) {
        *find_slot(set, set->text + at) = at + 1;
    }
}

/* Returns the length written. */
static size_t simplify(char *out, const char *name) {
    size_t len = 0;
    for (const char *at = name; *at; at++) {
        bool starts_part = at == name || at[-1] == '/';
        if (!starts_part || !((at[0] == '.' && at[1] == '/') || (at[0] == '/' && at != name))) {
            out[len++] = *at;
        } else if (*at == '.') {
            at++;
        }
    }
    out[len] = '\0';
    return len;
}

bool name_set_add(struct name_set *set, const char *name) {
    if (set->count >= set->slot_count / 2) {
        grow(set);
    }
    set->text = must_reserve(set->text, &set->text_capacity, set->text_len + strlen(name) + 1, 1);
    char *copy = set->text + set->text_len;
    size_t len = simplify(copy, name);
    size_t *slot = find_slot(set, copy);
    if (*slot) {
        return false;
    }
    *slot = set->text_len + 1;
    set->text_len += len + 1;
    set->count++;
    return true;
}

void name_set_free(struct name_set *set) {
    free(set->slots);
    free(set->text);
}
