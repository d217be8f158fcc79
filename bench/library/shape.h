/* The work in one timing, and the grid of such work. */
#ifndef QUERN_BENCH_LIBRARY_SHAPE_H
#define QUERN_BENCH_LIBRARY_SHAPE_H

#include "peer.h"

enum interface {
    ONE_SHOT, /* any key is absorbed beforehand */
    DIRECT,   /* quern_siphash and its like, which stand in for ONE_SHOT */
    NEW_KEY,  /* init with the key, update, final */
    STREAM,
    XOF, /* `size` is the output's */
    BATCH,
    STREAMS,
    INTERFACE_COUNT
};
extern const char *const interface_names[INTERFACE_COUNT];

/* As a size: lengths from 16 bytes to 16 KiB, as many in each octave, in no order. */
#define MIXED_SIZES (SIZE_MAX - 1)

struct shape {
    enum interface interface;
    size_t size, count;
    size_t piece; /* SIZE_MAX when messages are passed whole */
};

/* Lists with commas. NULL leaves the choice to the grid. */
struct grid_filter {
    const char *interfaces, *sizes, *counts, *pieces;
};

enum { MAX_SHAPES = 1024 };

/* Exits with a message if a list is malformed. */
size_t list_shapes(struct shape shapes[MAX_SHAPES], const struct grid_filter *filter, bool brief);
bool list_has(const char *list, const char *word);

struct size_text {
    char text[24];
};
struct size_text format_size(size_t size);

#endif
