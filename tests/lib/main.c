#include "lib/harness.h"
#include "lib/suites.h"

int main(int argc, char **argv) {
    static const suite suites[] = {
        {"known", .per_algorithm = test_known_answers},
        {"vectors", .per_algorithm = test_vectors},
        {"monte-carlo", .per_algorithm = test_monte_carlo},
        {"bits", .per_algorithm = test_final_bits},
        {"lengths", .per_algorithm = test_lengths},
        {"backlog", .per_algorithm = test_backlog},
        {"runs", .per_algorithm = test_runs_of_one_length},
        {"pages", .per_algorithm = test_pages_apart},
        {"guards", .per_algorithm = test_guard_pages},
        {"alignment", .per_algorithm = test_alignment},
        {"null", .per_algorithm = test_null_pointers},
        {"counters", .per_algorithm = test_counters},
        {"parameters", .per_algorithm = test_parameters},
        {"contract", .once = test_contract},
        {"cpu", .once = test_cpu_detection},
    };
    return run_suites(argc, argv, suites, LENGTH_OF(suites));
}
