/* Runs every call on a guarded stack, and measures how far down it wrote. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "hardening/calls.h"
#include "support/guard.h"

/* The bound is the one in SECURITY.md. The C library keeps part of a thread's stack for itself,
 * and on AArch64 accepts no less than 128 KiB. */
enum { STACK_BOUND = 64 * 1024, STACK_SIZE = 128 * 1024, PAINT = 0xc3 };

void observe_result(const void *result, size_t len) {
    (void)result;
    (void)len;
}

typedef struct {
    void (*calls)(void);
    const uint8_t *top;
} job;

static void *run_job(void *argument) {
    job *work = argument;
    work->top = __builtin_frame_address(0);
    work->calls();
    return NULL;
}

static size_t measure(void (*calls)(void)) {
    job work = {.calls = calls};
    guarded stack = guarded_alloc(STACK_SIZE);
    memset(stack.start, PAINT, STACK_SIZE);
    pthread_attr_t attributes;
    pthread_t thread;
    REQUIRE(pthread_attr_init(&attributes) == 0);
    REQUIRE(pthread_attr_setstack(&attributes, stack.start, STACK_SIZE) == 0);
    REQUIRE(pthread_create(&thread, &attributes, run_job, &work) == 0);
    REQUIRE(pthread_join(thread, NULL) == 0);
    pthread_attr_destroy(&attributes);
    const uint8_t *lowest = stack.start;
    while (*lowest == PAINT) {
        lowest++;
    }
    size_t used = (size_t)(work.top - lowest);
    guarded_free(stack);
    return used;
}

static size_t deepest;
static char deepest_name[96];

static void check_depth(const char *name, void (*calls)(void)) {
    size_t used = measure(calls);
    check_case("%s used %zu bytes of stack", name, used);
    CHECK(used <= STACK_BOUND);
    if (used > deepest) {
        deepest = used;
        snprintf(deepest_name, sizeof deepest_name, "%s", name);
    }
}

static const quern_alg *current;
static void call_current(void) { call_algorithm(current); }

static void test_algorithm(const quern_alg *alg) {
    current = alg;
    for (backend way = {.alg = alg, .skip_masks = true}; next_backend(&way);) {
        check_depth(backend_name(), call_current);
    }
}

static void test_jobs(void) { call_jobs(check_depth); }

static void overrun_the_bound(void) {
    uint8_t frame[STACK_BOUND + 1];
    quern_wipe(frame, sizeof frame);
}

static void test_measurement(void) { CHECK(measure(overrun_the_bound) > STACK_BOUND); }

int main(int argc, char **argv) {
    static const suite suites[] = {
        {"algorithms", .per_algorithm = test_algorithm},
        {"jobs", .once = test_jobs},
        {"planted", .once = test_measurement},
    };
    int status = run_suites(argc, argv, suites, LENGTH_OF(suites));
    printf("deepest: %zu bytes, %s\n", deepest, deepest_name);
    return status;
}
