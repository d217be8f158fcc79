#include "candidates/short_bench.h"
#include "command.h"
#include "manifest/algorithm.h"
#include "measure/speed_table.h"
#include "text/message.h"
#include "text/options.h"
#include "text/quote.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "Usage: quern bench [ALG]... [OPTION]...\n"
    "  or:  quern bench --short [--json]\n"
    "Time each kernel on one core, for one stream and for batches. The row 'auto' is the\n"
    "library's own choice. Each figure is the best of many short runs.\n\n"
    "  -a, --algorithm=ALG  the algorithms to time (default: all)\n"
    "  -s, --size=SIZE      message sizes, from 1 to 256M (default: 64 and 16K)\n"
    "      --short          time the network hashes and the other candidates\n"
    "      --json           print one JSON object a line\n"
    "  -h, --help           print this help\n\n"
    "Examples:\n"
    "  quern bench -a sha256 blake3 --size 64 4K\n"
    "  quern bench -a md5,sha1 --json\n";

enum { MAX_ITEMS = 64, MAX_SIZE = 256 << 20, KEEP_GOING = -1 };

struct plan {
    const quern_alg *algs[MAX_ITEMS];
    size_t sizes[MAX_ITEMS];
    size_t alg_count, size_count;
    bool short_inputs, json;
};

static bool add_item(struct plan *plan, int list, const char *item) {
    if ((list == 'a' ? plan->alg_count : plan->size_count) == MAX_ITEMS) {
        usage_error("a list can have at most %d items", MAX_ITEMS);
        return false;
    }
    if (list == 's') {
        uint64_t size = 0;
        bool valid = option_size(&size, "--size", item, 1, MAX_SIZE);
        plan->sizes[plan->size_count++] = (size_t)size;
        return valid;
    }
    struct digest_kind kind;
    if (!parse_tag(&kind, item, strlen(item))) {
        usage_error("unknown algorithm %s; 'quern list' names them", quoted(item));
        return false;
    }
    const quern_alg_info *info = quern_alg_describe(kind.alg);
    if (kind.len && kind.len != info->out_len) {
        usage_error("%s: only the default output length is timed; use '%s'", quoted(item),
                    info->name);
        return false;
    }
    plan->algs[plan->alg_count++] = kind.alg;
    return true;
}

static bool add_items(struct plan *plan, int list, char *items) {
    while (items) {
        if (!add_item(plan, list, strsep(&items, ","))) {
            return false;
        }
    }
    return true;
}

static int parse_options(struct plan *plan, int argc, char **argv) {
    static const struct option options[] = {{"algorithm", required_argument, NULL, 'a'},
                                            {"size", required_argument, NULL, 's'},
                                            {"short", no_argument, NULL, 'S'},
                                            {"json", no_argument, NULL, 'J'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    /* The leading dash makes getopt hand over other arguments in order, as option 1. */
    enum { OPERAND = 1 };
    int list = 'a';
    for (int option; (option = getopt_long(argc, argv, "-a:s:h", options, NULL)) != -1;) {
        switch (option) {
        case 'a':
        case 's':
        case OPERAND:
            list = option == OPERAND ? list : option;
            if (!add_items(plan, list, optarg)) {
                return STATUS_USAGE;
            }
            break;
        case 'S':
            plan->short_inputs = true;
            break;
        case 'J':
            plan->json = true;
            break;
        case 'h':
            fputs(help, stdout);
            return STATUS_OK;
        default:
            return usage_hint();
        }
    }
    while (optind < argc) {
        if (!add_items(plan, 'a', argv[optind++])) {
            return STATUS_USAGE;
        }
    }
    if (plan->short_inputs && (plan->alg_count || plan->size_count)) {
        return usage_error("--short takes neither algorithms nor sizes");
    }
    return KEEP_GOING;
}

static const quern_alg *planned_alg(const struct plan *plan, size_t index) {
    if (plan->alg_count == 0) {
        return quern_alg_at(index);
    }
    return index < plan->alg_count ? plan->algs[index] : NULL;
}

static int time_algorithms(const struct plan *plan, const struct cycle_clock *clock) {
    const char *terminal = getenv("TERM");
    bool bars = isatty(STDOUT_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    if (!plan->json) {
        printf("c/B, c/call and c/msg are cycles per byte, call and message.\n%s",
               bars ? "Bars are solid for one stream, and go on as === for a batch.\n" : "");
    }
    struct speed_table table = {.clock = clock};
    for (size_t a = 0; (table.alg = planned_alg(plan, a)); a++) {
        for (size_t s = 0; s < plan->size_count; s++) {
            table.size = plan->sizes[s];
            table.count = time_kernels(table.rows, table.alg, table.size, clock);
            if (table.count == 0) {
                report("not enough memory for messages of %zu bytes", table.size);
                return STATUS_FAILED;
            }
            if (plan->json) {
                print_speed_json(&table);
            } else {
                print_speed_table(&table, bars);
            }
            flush_stdout();
        }
    }
    return STATUS_OK;
}

static int run(int argc, char **argv) {
    struct plan plan = {0};
    int status = parse_options(&plan, argc, argv);
    if (status != KEEP_GOING) {
        return status;
    }
    if (plan.short_inputs) {
        return short_bench_run(plan.json);
    }
    if (plan.size_count == 0) {
        plan.sizes[plan.size_count++] = 64;
        plan.sizes[plan.size_count++] = 16 << 10;
    }
    struct cycle_clock clock;
    cycle_clock_open(&clock);
    if (!plan.json) {
        printf("Cycles come from %s (%.2f GHz).\n", clock.source, clock.cycles_per_ns);
    }
    status = time_algorithms(&plan, &clock);
    cycle_clock_close(&clock);
    return status;
}

const struct command bench_command = {"bench", "time every kernel on this machine", run};
