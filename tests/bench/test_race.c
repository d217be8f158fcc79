/* The timing loop, on a clock that moves only when the runners say so. */
#include "measure/race.h"
#include "support/check.h"

static uint64_t now_ns;
static unsigned handovers;

uint64_t __wrap_monotonic_ns(void) { return now_ns; }

struct fake {
    uint64_t ns_per_call, first_run_delay, odd_run_delay;
    unsigned runs;
};

static void run_fake(void *state, size_t calls) {
    static const struct fake *last;
    struct fake *fake = state;
    now_ns += calls * fake->ns_per_call + (fake->runs == 0 ? fake->first_run_delay : 0) +
              fake->runs % 2 * fake->odd_run_delay;
    fake->runs++;
    handovers += last != fake;
    last = fake;
}

int main(void) {
    struct fake cold = {10, .first_run_delay = 100000}, disturbed = {300, .odd_run_delay = 5000};
    struct runner runners[] = {{.run = run_fake, .state = &cold},
                               {.run = run_fake, .state = &disturbed}};
    race(runners, 2, 1e6, NULL);
    CHECK(runners[0].ns_per_call == 10);
    CHECK(runners[1].ns_per_call == 300);
    CHECK(runners[0].calls_per_run >= 1000);
    CHECK(handovers >= 20);
    CHECK(now_ns >= 2000000 && now_ns < 2500000);

    struct fake slow = {1000000000, .first_run_delay = 7};
    runners[0].state = &slow;
    race(runners, 1, 1e6, NULL);
    CHECK_EQUAL(slow.runs, 2);
    CHECK(runners[0].ns_per_call == 1e9);
    return check_finish();
}
