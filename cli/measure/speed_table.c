#include "measure/speed_table.h"

#include "text/json.h"

#include <stdio.h>

enum { BAR_WIDTH = 16 };

static const char *row_name(const struct kernel_speed *row) {
    return row->kernel ? row->kernel->name : "auto";
}

static double larger(double a, double b) { return a > b ? a : b; }

/* Spaces in reverse video look solid in any character set. */
static void print_bar(const struct kernel_speed *row, double fastest) {
    int one = (int)(row->one.gb_per_s / fastest * BAR_WIDTH + 0.5);
    int batch = (int)(row->batch.gb_per_s / fastest * BAR_WIDTH + 0.5);
    printf(" \033[7m%*s\033[0m", one, "");
    for (int i = one; i < batch; i++) {
        putchar('=');
    }
}

static void print_speed(const struct speed *speed) {
    printf(" %7.2f %6.2f %8.0f", speed->gb_per_s, speed->cycles_per_byte,
           speed->cycles_per_call / (double)speed->messages);
}

void print_speed_table(const struct speed_table *table, bool bars) {
    char title[64];
    snprintf(title, sizeof title, "%s, %zu B", quern_alg_describe(table->alg)->name, table->size);
    printf("\n%-28s %10s %23s\n", title, "one stream", "batch");
    printf("  %-13s %7s %6s %8s %7s %6s %8s\n", "kernel", "GB/s", "c/B", "c/call", "GB/s", "c/B",
           "c/msg");
    const struct kernel_speed *end = table->rows + table->count;
    double fastest = 0;
    for (const struct kernel_speed *row = table->rows; row < end; row++) {
        fastest = larger(fastest, larger(row->one.gb_per_s, row->batch.gb_per_s));
    }
    for (const struct kernel_speed *row = table->rows; row < end; row++) {
        printf("  %-13s", row_name(row));
        print_speed(&row->one);
        print_speed(&row->batch);
        if (bars) {
            print_bar(row, fastest);
        }
        putchar('\n');
    }
}

static void print_object(const struct speed_table *table, const struct kernel_speed *row,
                         bool batch) {
    const struct speed *speed = batch ? &row->batch : &row->one;
    struct json json = json_begin(stdout);
    json_string(&json, "algorithm", quern_alg_describe(table->alg)->name);
    json_string(&json, "kernel", row_name(row));
    if (row->kernel) {
        json_uint(&json, "lanes", row->kernel->lanes);
    }
    json_string(&json, "mode", batch ? "batch" : "stream");
    json_uint(&json, "size", table->size);
    json_uint(&json, "messages", speed->messages);
    json_double(&json, "gb_per_s", speed->gb_per_s);
    json_double(&json, "cycles_per_byte", speed->cycles_per_byte);
    json_double(&json, "cycles_per_call", speed->cycles_per_call);
    json_string(&json, "cycle_source", table->clock->source);
    json_end(&json);
}

void print_speed_json(const struct speed_table *table) {
    for (size_t i = 0; i < table->count; i++) {
        print_object(table, &table->rows[i], false);
        print_object(table, &table->rows[i], true);
    }
}
