/* Assertions that report and carry on. Each gives whether it held. Any thread may use them. */
#ifndef QUERN_TESTS_CHECK_H
#define QUERN_TESTS_CHECK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CHECK(condition) check_true(__FILE__, __LINE__, #condition, (condition))
#define CHECK_EQUAL(got, want)                                                                     \
    check_equal(__FILE__, __LINE__, #got, (uint64_t)(got), (uint64_t)(want))
#define CHECK_BYTES(got, want, len) check_bytes(__FILE__, __LINE__, #got, got, want, len)
#define CHECK_HEX(got, want_hex) check_hex(__FILE__, __LINE__, #got, got, want_hex)

/* Stops the program: for set-up that the rest of the test depends on. */
#define REQUIRE(condition) ((condition) ? (void)0 : check_abort(__FILE__, __LINE__, #condition))

/* The exit status of a test that cannot run here: give it to CTest as SKIP_RETURN_CODE. */
#define EXIT_SKIPPED 77

/* Names the case that this thread is running, for the report of any failure or crash. */
void check_case(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints the totals and gives main's exit status. A run that checked nothing fails. */
int check_finish(void);

bool check_true(const char *file, int line, const char *text, bool held);
bool check_equal(const char *file, int line, const char *text, uint64_t got, uint64_t want);
bool check_bytes(const char *file, int line, const char *text, const void *got, const void *want,
                 size_t len);
bool check_hex(const char *file, int line, const char *text, const void *got, const char *want);
_Noreturn void check_abort(const char *file, int line, const char *text);

/* Makes a memory fault or an illegal instruction print the current case. */
void check_report_crashes(void);

#endif
