/* Marks keys and messages as undefined, so that Valgrind or MemorySanitizer reports any branch or
 * address that depends on them. */
#include "hardening/calls.h"

#ifdef UNDER_MEMORY_SANITIZER

#include <sanitizer/msan_interface.h>

static void mark_secret(void) { __msan_poison(secret, sizeof secret); }
static bool is_secret(const void *bytes, size_t len) { return __msan_test_shadow(bytes, len) >= 0; }

#else

#include <valgrind/memcheck.h>

static void mark_secret(void) { VALGRIND_MAKE_MEM_UNDEFINED(secret, sizeof secret); }

static bool is_secret(const void *bytes, size_t len) {
    uint64_t undefined_bits = 0;
    return VALGRIND_GET_VBITS(bytes, &undefined_bits, smaller(len, 8)) == 1 && undefined_bits;
}

#endif

/* If the tool lost track of the secret inside a kernel, its silence would prove nothing. */
void observe_result(const void *result, size_t len) { CHECK(is_secret(result, len)); }

static void test_algorithm(const quern_alg *alg) {
    mark_secret();
    for (backend way = {.alg = alg, .skip_masks = true}; next_backend(&way);) {
        call_algorithm(alg);
    }
}

static void run_marked(const char *name, void (*calls)(void)) {
    check_case("%s with features %#x", name, quern_cpu_features());
    mark_secret();
    calls();
}

static void test_jobs(void) { call_jobs(run_marked); }

static uint8_t secret_byte(void) {
    mark_secret();
    return (uint8_t)quern_siphash(secret, NULL, 0);
}

static volatile uint8_t table[256];

static void plant_branch(void) {
    if (secret_byte() & 1) {
        table[0] = 1;
    }
}

static void plant_address(void) { table[0] = table[secret_byte()]; }

int main(int argc, char **argv) {
    static const suite suites[] = {
        {"algorithms", .per_algorithm = test_algorithm},
        {"jobs", .once = test_jobs},
        {"planted-branch", .once = plant_branch},
        {"planted-address", .once = plant_address},
    };
    return run_suites(argc, argv, suites, LENGTH_OF(suites));
}
