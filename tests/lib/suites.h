#ifndef QUERN_TESTS_LIB_SUITES_H
#define QUERN_TESTS_LIB_SUITES_H

#include <quern/quern.h>

/* alike.c */
void test_runs_of_one_length(const quern_alg *alg);
void test_pages_apart(const quern_alg *alg);

/* answers.c */
void test_known_answers(const quern_alg *alg);
void test_vectors(const quern_alg *alg);
void test_monte_carlo(const quern_alg *alg);
void test_final_bits(const quern_alg *alg);

/* lengths.c */
void test_lengths(const quern_alg *alg);
void test_backlog(const quern_alg *alg);

/* memory.c */
void test_guard_pages(const quern_alg *alg);
void test_alignment(const quern_alg *alg);
void test_null_pointers(const quern_alg *alg);

/* counters.c */
void test_counters(const quern_alg *alg);

/* contract.c */
void test_parameters(const quern_alg *alg);
void test_contract(void);

/* cpu.c */
void test_cpu_detection(void);

#endif
