#include "workload.h"

#include <err.h>

#include "cell.h"
#include "measure/race.h"

#ifdef __clang__
#define COMPILER "clang"
#else
#define COMPILER "gcc"
#endif

bool workload_open(struct workload *w, quern_net_backend backend, size_t item_len, size_t burst) {
    *w = (struct workload){.burst = burst, .item_len = item_len};
    if (quern_rng_init(&w->rng, NULL, NULL) != 0 || quern_random32(&w->rng, w->secret, 16) != 0 ||
        quern_random32(&w->rng, w->in, sizeof w->in / sizeof *w->in) != 0) {
        errx(1, "no entropy");
    }
    return quern_net_init(&w->net, &(quern_net_config){.backend = backend}) == 0;
}

void compare(struct workload *w, struct comparison comparison) {
    static struct workload single;
    single = *w;
    single.burst = 1;
    struct runner runners[] = {{.run = comparison.ours, .state = w},
                               {.run = comparison.theirs, .state = &single}};
    race(runners, 2, comparison.target > 0 ? 100e6 : 10e6, NULL);
    if (w->errors) {
        errx(1, "%s, %s: a call failed", comparison.row, comparison.column);
    }
    cell_print(&(struct cell){
        .suite = "net",
        .labels = {{"table", comparison.table},
                   {"compiler", COMPILER},
                   {"identifier", comparison.row},
                   {"calls", comparison.column}},
        .unit = "ns",
        .lower_is_better = true,
        .ours = runners[0].ns_per_call / (double)w->burst,
        .peer = comparison.peer,
        .theirs = runners[1].ns_per_call,
        .target = comparison.target,
    });
}
