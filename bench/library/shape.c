#include "shape.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

const char *const interface_names[INTERFACE_COUNT] = {"one-shot", "direct", "new-key", "stream",
                                                      "xof",      "batch",  "streams"};

/* Each row stands for every combination of its sizes, counts and pieces. */
static const struct row {
    enum interface interface;
    bool in_brief_grid;
    const char *sizes, *counts, *pieces;
} rows[] = {
    {ONE_SHOT, true, "64,4K,1M", NULL, NULL},
    {ONE_SHOT, false, "16,100,255,1K,2K,2501,8K,16K,128K,64M", NULL, NULL},
    {DIRECT, true, "16,64,4K,1M", NULL, NULL},
    {DIRECT, false, "8,12,31,36,255,1K,64M", NULL, NULL},
    {NEW_KEY, true, "64", NULL, NULL},
    {STREAM, true, "64K", NULL, "61"},
    {STREAM, false, "16,100,300", NULL, "1K"},
    {STREAM, false, "64K", NULL, "8,64,257,1500"},
    {STREAM, false, "1M", NULL, "4K,64K"},
    {XOF, true, "64K", NULL, NULL},
    {BATCH, true, "64,4K", "2,64", NULL},
    {BATCH, true, "mixed", "256", NULL},
    {BATCH, false, "16,1001,16K,128K", "64", NULL},
    {BATCH, false, "64,4K", "1,3,4,5,8,9,16,17,33", NULL},
    {BATCH, false, "mixed", "4,20", NULL},
    {STREAMS, true, "32K", "64", "8K"},
    {STREAMS, false, "32K", "3,64", "1500,8K"},
};

enum { MAX_VALUES = 64, MAX_VALUE = 1 << 30 };

struct values {
    size_t count, at[MAX_VALUES];
};

static struct values parse_values(const char *list, size_t otherwise, bool may_be_mixed) {
    if (!list) {
        return (struct values){1, {otherwise}};
    }
    struct values values = {0};
    for (const char *next = list;; next++) {
        char *end;
        size_t value = strtoul(next, &end, 10);
        if (value <= MAX_VALUE && (*end == 'K' || *end == 'M')) {
            value <<= *end++ == 'K' ? 10 : 20;
        }
        bool valid = value >= 1 && value <= MAX_VALUE;
        if (may_be_mixed && strncmp(next, "mixed", strlen("mixed")) == 0) {
            value = MIXED_SIZES;
            end += strlen("mixed");
            valid = true;
        }
        if (!valid || (*end && *end != ',') || values.count == MAX_VALUES) {
            errx(2, "'%s' is not a list of up to %d numbers from 1 to 1024M", list, MAX_VALUES);
        }
        values.at[values.count++] = value;
        next = end;
        if (!*next) {
            return values;
        }
    }
}

bool list_has(const char *list, const char *word) {
    size_t len = strlen(word);
    for (const char *at = list; (at = strstr(at, word)); at++) {
        if ((at == list || at[-1] == ',') && (at[len] == ',' || at[len] == '\0')) {
            return true;
        }
    }
    return false;
}

static int compare_shapes(const void *left, const void *right) {
    const struct shape *a = left, *b = right;
    size_t keys[][2] = {{a->interface, b->interface},
                        {a->size, b->size},
                        {a->count, b->count},
                        {a->piece, b->piece}};
    for (size_t i = 0; i < COUNT(keys); i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1] ? -1 : 1;
        }
    }
    return 0;
}

static size_t add_shape(struct shape *shapes, size_t count, struct shape shape) {
    if (shape.size == MIXED_SIZES && shape.interface < BATCH) {
        return count;
    }
    for (size_t i = 0; i < count; i++) {
        if (compare_shapes(&shapes[i], &shape) == 0) {
            return count;
        }
    }
    if (count == MAX_SHAPES) {
        errx(2, "more than %d combinations of size, count and piece", MAX_SHAPES);
    }
    shapes[count] = shape;
    return count + 1;
}

size_t list_shapes(struct shape shapes[MAX_SHAPES], const struct grid_filter *filter, bool brief) {
    size_t total = 0;
    for (const struct row *row = rows; row < rows + COUNT(rows); row++) {
        if ((brief && !row->in_brief_grid) || (filter->counts && !row->counts) ||
            (filter->pieces && !row->pieces) ||
            (filter->interfaces &&
             !list_has(filter->interfaces, interface_names[row->interface]))) {
            continue;
        }
        struct values sizes = parse_values(filter->sizes ? filter->sizes : row->sizes, 0, true);
        struct values counts =
            parse_values(filter->counts ? filter->counts : row->counts, 1, false);
        struct values pieces =
            parse_values(filter->pieces ? filter->pieces : row->pieces, SIZE_MAX, false);
        for (size_t i = 0; i < sizes.count * counts.count * pieces.count; i++) {
            total = add_shape(shapes, total,
                              (struct shape){row->interface, sizes.at[i % sizes.count],
                                             counts.at[i / sizes.count % counts.count],
                                             pieces.at[i / sizes.count / counts.count]});
        }
    }
    qsort(shapes, total, sizeof *shapes, compare_shapes);
    return total;
}

struct size_text format_size(size_t size) {
    struct size_text out = {"-"};
    if (size == MIXED_SIZES) {
        out = (struct size_text){"mixed"};
    } else if (size != SIZE_MAX) {
        int shift = size % (1 << 20) == 0 ? 20 : size % (1 << 10) == 0 ? 10 : 0;
        snprintf(out.text, sizeof out.text, "%zu%s", size >> shift,
                 shift == 20   ? "M"
                 : shift == 10 ? "K"
                               : "");
    }
    return out;
}
