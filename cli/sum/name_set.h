/* The names that a manifest lists. "./a//b" and "a/b" are the same name. */
#ifndef QUERN_CLI_SUM_NAME_SET_H
#define QUERN_CLI_SUM_NAME_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All zero is empty. */
struct name_set {
    char *text; /* the names, one after another */
    size_t text_len, text_capacity;
    size_t *slots; /* a name's place in the text plus 1, or 0 */
    size_t slot_count, count;
    uint8_t key[16];
};

/* False if the name was there already. */
bool name_set_add(struct name_set *set, const char *name);
void name_set_free(struct name_set *set);

#endif
