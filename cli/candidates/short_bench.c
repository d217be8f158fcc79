#include "candidates/short_bench.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "candidates/short_subjects.h"
#include "command.h"
#include "measure/race.h"
#include "text/json.h"
#include "text/message.h"

enum { HOT_NS = 15000000, COOL_TURNS = 4001 };

struct row {
    struct subject *subject;
    double hot, chained, cool; /* cycles a call */
    uint32_t check;            /* of the cool turns, whose number is fixed */
    volatile uint32_t hot_check;
    uint32_t cool_ns[COOL_TURNS];
};

struct table {
    size_t count;
    struct subject subjects[MAX_SUBJECTS + 1];
    struct row rows[MAX_SUBJECTS + 1];
};

static void run_independent(void *state, size_t calls) {
    struct row *row = state;
    struct subject *subject = row->subject;
    uint32_t sum = 0;
    for (size_t i = 0; i < calls; i++) {
        sum += subject->call(subject, (uint32_t)i);
    }
    row->hot_check = sum;
}

static void run_chained(void *state, size_t calls) {
    struct row *row = state;
    struct subject *subject = row->subject;
    uint32_t last = 0;
    for (size_t i = 0; i < calls; i++) {
        last = subject->call(subject, last);
    }
    row->hot_check = last;
}

static void measure_hot(struct table *table, const struct cycle_clock *clock) {
    struct runner runners[2 * MAX_SUBJECTS];
    for (size_t i = 0; i < 2 * table->count; i++) {
        runners[i] = (struct runner){.run = i % 2 ? run_chained : run_independent,
                                     .state = &table->rows[i / 2]};
    }
    race(runners, 2 * table->count, HOT_NS, clock);
    for (size_t i = 0; i < table->count; i++) {
        table->rows[i].hot = runners[2 * i].cycles_per_call;
        table->rows[i].chained = runners[2 * i + 1].cycles_per_call;
    }
}

static int compare_times(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

/* A mean sees below the clock's step. The slowest tenth holds the interrupts. */
static double typical_ns(uint32_t times[COOL_TURNS]) {
    const size_t kept = COOL_TURNS * 9 / 10;
    qsort(times, COOL_TURNS, sizeof *times, compare_times);
    double sum = 0;
    for (size_t i = 0; i < kept; i++) {
        sum += times[i];
    }
    return sum / (double)kept;
}

static uint32_t do_nothing(struct subject *self, uint32_t input) {
    (void)self;
    return input;
}

/* One more row, which does nothing, measures the cost of reading the clock. */
static void measure_cool(struct table *table, const struct cycle_clock *clock) {
    struct row *empty = &table->rows[table->count];
    empty->subject->call = do_nothing;
    for (size_t turn = 0; turn < COOL_TURNS; turn++) {
        for (struct row *row = table->rows; row <= empty; row++) {
            uint64_t start = monotonic_ns();
            row->check += row->subject->call(row->subject, row->check);
            row->cool_ns[turn] = (uint32_t)(monotonic_ns() - start);
        }
    }
    double overhead = typical_ns(empty->cool_ns);
    for (struct row *row = table->rows; row < empty; row++) {
        double ns = typical_ns(row->cool_ns) - overhead;
        row->cool = ns > 0 ? ns * clock->cycles_per_ns : 0;
    }
}

static void print_json(const struct row *row, const struct cycle_clock *clock) {
    char check[9];
    snprintf(check, sizeof check, "%08" PRIx32, row->check);
    struct json json = json_begin(stdout);
    json_string(&json, "function", row->subject->name);
    json_double(&json, "hot_cycles", row->hot);
    json_double(&json, "chained_cycles", row->chained);
    json_double(&json, "cool_cycles", row->cool);
    if (row->subject->code_bytes) {
        json_uint(&json, "code_bytes", row->subject->code_bytes);
    }
    json_string(&json, "check", check);
    json_string(&json, "note", row->subject->note);
    json_uint(&json, "pointer_bits", 8 * sizeof(void *));
    json_string(&json, "cycle_source", clock->source);
    json_end(&json);
}

static void print_row(const struct row *row) {
    char bytes[16] = "-";
    if (row->subject->code_bytes) {
        snprintf(bytes, sizeof bytes, "%u", row->subject->code_bytes);
    }
    printf("%-24s %6.1f %8.1f %6.0f %6s  %08" PRIx32 "%s%s\n", row->subject->name, row->hot,
           row->chained, row->cool, bytes, row->check, *row->subject->note ? "  " : "",
           row->subject->note);
}

int short_bench_run(bool json) {
    struct table *table = calloc(1, sizeof *table);
    if (!table) {
        report("out of memory");
        return STATUS_FAILED;
    }
    table->count = list_subjects(table->subjects);
    for (size_t i = 0; i <= table->count; i++) {
        table->rows[i].subject = &table->subjects[i];
    }
    struct cycle_clock clock;
    cycle_clock_open(&clock);
    measure_hot(table, &clock);
    measure_cool(table, &clock);
    cycle_clock_close(&clock);

    if (!json) {
        printf("Cycles a call in a %zu-bit build, from %s.\n"
               "hot: one function in a loop. chained: each call waits for the last.\n"
               "cool: every function once in turn, each timed alone.\n\n"
               "%-24s %6s %8s %6s %6s  check\n",
               8 * sizeof(void *), clock.source, "function", "hot", "chained", "cool", "bytes");
    }
    for (size_t i = 0; i < table->count; i++) {
        if (json) {
            print_json(&table->rows[i], &clock);
        } else {
            print_row(&table->rows[i]);
        }
    }
    free(table);
    return STATUS_OK;
}
