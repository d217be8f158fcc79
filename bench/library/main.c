/* Times the library beside its peers. */
#include "cell.h"
#include "contest.h"
#include "cpu.h"
#include "measure/cycles.h"
#include "ours.h"
#include "targets.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#define MAIN_ALGS "md5,sha1,sha256,sha512,sha3-256,blake2b,blake3,skein512,edonr512"
#define OTHER_FAMILIES "blake2s,blake2bp,skein256,skein1024,edonr256,shabal256,siphash,highway64"

#ifdef __clang__
#define COMPILER "clang"
#else
#define COMPILER "gcc"
#endif

static const char usage[] =
    "Usage: library_bench [OPTION]...   (lists take commas; sizes take K and M)\n"
    "  -a LIST   algorithms: sha256, sha256+key, main, families, all (the default)\n"
    "  -i LIST   interfaces: one-shot, direct, new-key, stream, xof, batch, streams\n"
    "  -s LIST   message sizes, or mixed\n"
    "  -n LIST   messages in a batch, or streams\n"
    "  -p LIST   bytes in an update\n"
    "  -c SET    native (the default), avx2+sha, avx2 or portable\n"
    "  -k NAME   pin that kernel\n"
    "  -t MS     time for each contender in a cell (default 4)\n"
    "  -b        brief grid; variants and keyed modes get it anyway unless -a names them\n"
    "  -m        only rows that miss a target by over 2%\n"
    "  -o        only Quern, for profiling\n"
    "  -v        every contender's rate\n"
    "  -j        JSON cells\n";

static const char *const side_names[SIDE_COUNT] = {"", "one at a time", "multi-buffer", "loop"};

/* Repeated runs of one cell differ by about this much. */
static const double NOISE = 0.02;

static struct {
    const char *algs, *cpu, *kernel;
    struct grid_filter filter;
    struct contest_options contest;
    bool brief, misses_only, json;
} options = {.algs = "all", .cpu = "native", .contest.ns_each = 4e6};

static struct cycle_clock core_clock;
static size_t rows_run;
static bool digests_agree = true;

static void print_cells(const char *name, const struct shape *shape,
                        const struct outcome *outcome) {
    struct size_text size = format_size(shape->size), piece = format_size(shape->piece), count;
    snprintf(count.text, sizeof count.text, "%zu", shape->count);
    for (enum side side = SINGLE_PEER; side < SIDE_COUNT; side++) {
        const char *peer = outcome->best[side].name;
        if (!peer && side != SINGLE_PEER) {
            continue;
        }
        cell_print(&(struct cell){.suite = "library",
                                  .labels = {{"compiler", COMPILER},
                                             {"cpu", options.cpu},
                                             {"alg", name},
                                             {"interface", interface_names[shape->interface]},
                                             {"size", size.text},
                                             {"count", count.text},
                                             {"piece", piece.text},
                                             {"against", side_names[side]}},
                                  .unit = "GB/s",
                                  .ours = (double)outcome->bytes / outcome->best[OURS].ns,
                                  .peer = peer,
                                  .theirs = (double)outcome->bytes / outcome->best[side].ns,
                                  .target = target_for(shape, side)});
    }
}

static double ratio_to(const struct outcome *outcome, enum side side) {
    return outcome->best[side].ns / outcome->best[OURS].ns;
}

static bool misses(const struct shape *shape, const struct outcome *outcome, enum side side) {
    return outcome->best[side].name &&
           ratio_to(outcome, side) < (1 - NOISE) * target_for(shape, side);
}

static bool misses_any(const struct shape *shape, const struct outcome *outcome) {
    return misses(shape, outcome, SINGLE_PEER) || misses(shape, outcome, MULTI_BUFFER_PEER) ||
           misses(shape, outcome, OUR_LOOP);
}

/* A disturbance can outlast a whole contest, so a miss is timed again. Every side keeps its best.
 */
static struct outcome measure(const struct shape *shape) {
    struct outcome outcome = hold_contest(shape, &options.contest);
    if (misses_any(shape, &outcome) && !options.contest.show_all) {
        struct outcome again = hold_contest(shape, &options.contest);
        outcome.digests_agree &= again.digests_agree;
        for (enum side side = OURS; side < SIDE_COUNT; side++) {
            if (again.best[side].ns < outcome.best[side].ns) {
                outcome.best[side] = again.best[side];
            }
        }
    }
    return outcome;
}

static void print_row(const char *name, const struct shape *shape, const struct outcome *outcome) {
    if (options.misses_only && !misses_any(shape, outcome)) {
        return;
    }
    double bytes = (double)outcome->bytes, ns = outcome->best[OURS].ns;
    printf("%-14s %-8s %5s %3zu %4s %6.2f %6.2f %7.0f", name, interface_names[shape->interface],
           format_size(shape->size).text, shape->count, format_size(shape->piece).text, bytes / ns,
           ns * core_clock.cycles_per_ns / bytes, ns / (double)shape->count);
    for (enum side side = SINGLE_PEER; side < SIDE_COUNT; side++) {
        if (outcome->best[side].name) {
            printf(" | %.9s %.2f %.2fx/%g%s", outcome->best[side].name,
                   bytes / outcome->best[side].ns, ratio_to(outcome, side), target_for(shape, side),
                   misses(shape, outcome, side) ? " MISS" : "");
        }
    }
    putchar('\n');
}

static void pin_kernel(const quern_alg *alg) {
    const quern_kernel *kernel = NULL;
    for (size_t i = 0; (kernel = quern_kernel_at(alg, i)); i++) {
        if (strcmp(kernel->name, options.kernel) == 0 && quern_kernel_pin(alg, kernel) == 0) {
            return;
        }
    }
    for (size_t i = 0; (kernel = quern_kernel_at(alg, i)); i++) {
        fprintf(stderr, "%s\n", kernel->name);
    }
    errx(2, "%s has no kernel '%s' that runs here", task.alg, options.kernel);
}

static void run_function(const quern_alg *alg, bool keyed) {
    static const uint8_t key[32] = "0123456789abcdefghijklmnopqrstuv";
    const quern_alg_info *info = quern_alg_describe(alg);
    char name[40];
    snprintf(name, sizeof name, "%s%s", info->name,
             keyed && info->standing != QUERN_KEYED_ONLY ? "+key" : "");
    bool leads_family = list_has(MAIN_ALGS "," OTHER_FAMILIES, name);
    bool named = list_has(options.algs, name) ||
                 (list_has(options.algs, "main") && list_has(MAIN_ALGS, name)) ||
                 (list_has(options.algs, "families") && leads_family);
    if (!named && !list_has(options.algs, "all")) {
        return;
    }
    size_t key_len = info->max_key_len < sizeof key ? info->max_key_len : sizeof key;
    task = (struct task){info->name, keyed ? key : NULL, keyed ? key_len : 0, 0};
    if (options.kernel) {
        pin_kernel(alg);
    }
    static struct shape shapes[MAX_SHAPES];
    bool is_variant = !named && !leads_family;
    size_t count = list_shapes(shapes, &options.filter, options.brief || is_variant);
    for (const struct shape *shape = shapes; shape < shapes + count; shape++) {
        if (ours_serves(shape->interface)) {
            task.out_len = shape->interface == XOF ? shape->size : info->out_len;
            struct outcome outcome = measure(shape);
            (options.json ? print_cells : print_row)(name, shape, &outcome);
            digests_agree &= outcome.digests_agree;
            rows_run++;
        }
    }
}

static double parse_milliseconds(const char *text) {
    char *end;
    double ms = strtod(text, &end);
    if (end == text || *end || !(ms >= 0 && ms <= 1e6)) {
        errx(2, "'%s' is not a number of milliseconds", text);
    }
    return ms;
}

static void parse_options(int argc, char **argv) {
    const char *time = NULL;
    const char **texts[128] = {['a'] = &options.algs,          ['i'] = &options.filter.interfaces,
                               ['s'] = &options.filter.sizes,  ['n'] = &options.filter.counts,
                               ['p'] = &options.filter.pieces, ['c'] = &options.cpu,
                               ['k'] = &options.kernel,        ['t'] = &time};
    bool *flags[128] = {['b'] = &options.brief,
                        ['m'] = &options.misses_only,
                        ['o'] = &options.contest.ours_only,
                        ['v'] = &options.contest.show_all,
                        ['j'] = &options.json};
    for (int letter; (letter = getopt(argc, argv, "a:i:s:n:p:c:k:t:bmovjh")) != -1;) {
        if (texts[letter]) {
            *texts[letter] = optarg;
        } else if (flags[letter]) {
            *flags[letter] = true;
        } else {
            fputs(usage, letter == 'h' ? stdout : stderr);
            exit(letter == 'h' ? 0 : 2);
        }
    }
    if (optind < argc) {
        errx(2, "unexpected argument '%s'; lists take commas", argv[optind]);
    }
    if (time) {
        options.contest.ns_each = 1e6 * parse_milliseconds(time);
    }
}

int main(int argc, char **argv) {
    parse_options(argc, argv);
    hold_to_instructions(options.cpu, argv);
    setvbuf(stdout, NULL, _IOLBF, 0);
    cycle_clock_open(&core_clock);
    if (!options.json) {
        printf("%-14s %-8s %5s %3s %4s %6s %6s %7s | peer GB/s ratio/target  (%.2f GHz)\n", "", "",
               "size", "n", "upd", "GB/s", "c/B", "ns/msg", core_clock.cycles_per_ns);
    }
    const quern_alg *alg = NULL;
    for (size_t i = 0; (alg = quern_alg_at(i)); i++) {
        const quern_alg_info *info = quern_alg_describe(alg);
        if (info->standing != QUERN_KEYED_ONLY) {
            run_function(alg, false);
        }
        if (info->max_key_len > 0) {
            run_function(alg, true);
        }
    }
    if (rows_run == 0) {
        errx(2, "no cell matches those options");
    }
    return digests_agree ? 0 : 1;
}
