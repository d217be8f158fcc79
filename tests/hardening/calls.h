/* Makes every kind of call that handles data, for tests that watch how the library runs rather
 * than what it returns. Nothing large is put on the stack. */
#ifndef QUERN_TESTS_HARDENING_CALLS_H
#define QUERN_TESTS_HARDENING_CALLS_H

#include "lib/harness.h"

enum { SECRET_LEN = 1 << 19 };

/* Keys and messages are all taken from here. */
extern uint8_t secret[SECRET_LEN];

/* The test's own: it is shown each result that was made from `secret`. */
void observe_result(const void *result, size_t len);

void call_algorithm(const quern_alg *alg);
/* Hands `run` the ZFS calls and the network calls, at each vector width. */
void call_jobs(void (*run)(const char *name, void (*calls)(void)));

#endif
