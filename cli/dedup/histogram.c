#include "dedup/histogram.h"

#include "blocks/shell.h"
#include "text/json.h"

enum { ROWS = 64 };

struct tally {
    uint64_t blocks, bytes;
};

struct row {
    struct tally allocated, referenced;
};

struct histogram {
    struct row rows[ROWS]; /* row i has the blocks with 2^i to 2^(i+1) - 1 references */
    struct row total;
};

static void add_to_row(struct row *row, uint64_t len, uint64_t references) {
    row->allocated.blocks++;
    row->allocated.bytes += len;
    row->referenced.blocks += references;
    row->referenced.bytes += references * len;
}

static void add_group(void *user, uint64_t len, uint64_t references) {
    struct histogram *histogram = user;
    add_to_row(&histogram->rows[ROWS - 1 - __builtin_clzll(references)], len, references);
    add_to_row(&histogram->total, len, references);
}

static double ratio(const struct row *total) {
    return (double)total->referenced.bytes / (double)total->allocated.bytes;
}

static void print_tally(struct tally tally) {
    struct short_number size = shorten(tally.bytes, true);
    printf("   %6s   %5s   %5s   %5s", shorten(tally.blocks, false).text, size.text, size.text,
           size.text);
}

static void print_row(const char *name, const struct row *row) {
    if (row->allocated.blocks) {
        printf("%6s", name);
        print_tally(row->allocated);
        print_tally(row->referenced);
        putchar('\n');
    }
}

static void print_text(const struct histogram *histogram) {
    puts("Simulated DDT histogram:\n\n"
         "bucket              allocated                       referenced          \n"
         "______   ______________________________   ______________________________\n"
         "refcnt   blocks   LSIZE   PSIZE   DSIZE   blocks   LSIZE   PSIZE   DSIZE\n"
         "------   ------   -----   -----   -----   ------   -----   -----   -----");
    for (int i = 0; i < ROWS; i++) {
        print_row(shorten(UINT64_C(1) << i, false).text, &histogram->rows[i]);
    }
    print_row("Total", &histogram->total);
    putchar('\n');
    if (histogram->total.allocated.blocks) {
        double dedup = ratio(&histogram->total);
        printf("dedup = %.2f, compress = 1.00, copies = 1.00, dedup * compress / copies = %.2f\n\n",
               dedup, dedup);
    }
}

static void put_row(struct json *json, const struct row *row) {
    json_uint(json, "allocated_blocks", row->allocated.blocks);
    json_uint(json, "allocated_bytes", row->allocated.bytes);
    json_uint(json, "referenced_blocks", row->referenced.blocks);
    json_uint(json, "referenced_bytes", row->referenced.bytes);
}

static void print_json(const struct histogram *histogram) {
    struct json json = json_begin(stdout);
    json_bool(&json, "summary", true);
    json_open(&json, "histogram", '[');
    for (int i = 0; i < ROWS; i++) {
        if (histogram->rows[i].allocated.blocks) {
            json_open(&json, NULL, '{');
            json_uint(&json, "refcnt", UINT64_C(1) << i);
            put_row(&json, &histogram->rows[i]);
            json_close(&json, '}');
        }
    }
    json_close(&json, ']');
    put_row(&json, &histogram->total);
    json_double(&json, "dedup", histogram->total.allocated.blocks ? ratio(&histogram->total) : 1);
    json_end(&json);
}

void print_histogram(const struct table *blocks, const struct block_set *unconfirmed, bool json) {
    struct histogram histogram = {0};
    table_group(blocks, &(struct grouping){.apart = unconfirmed->count ? unconfirmed : NULL,
                                           .on_group = add_group,
                                           .user = &histogram});
    (json ? print_json : print_text)(&histogram);
}
