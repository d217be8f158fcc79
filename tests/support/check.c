#include "support/check.h"

#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/hex.h"

enum { MAX_REPORTS = 20, MAX_SHOWN_BYTES = 32 };

/* Relaxed, so that counting does not order threads and hide a race from ThreadSanitizer. */
static atomic_ulong checks;
static atomic_ulong failures;
static _Thread_local char current_case[256];

void check_case(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(current_case, sizeof current_case, format, arguments);
    va_end(arguments);
}

/* Whether a report was begun, to which details may be added. */
static bool record(const char *file, int line, const char *text, bool held) {
    atomic_fetch_add_explicit(&checks, 1, memory_order_relaxed);
    if (held || atomic_fetch_add_explicit(&failures, 1, memory_order_relaxed) >= MAX_REPORTS) {
        return false;
    }
    fprintf(stderr, "%s:%d: FAILED: %s\n", file, line, text);
    if (current_case[0]) {
        fprintf(stderr, "  case: %s\n", current_case);
    }
    return true;
}

bool check_true(const char *file, int line, const char *text, bool held) {
    record(file, line, text, held);
    return held;
}

bool check_equal(const char *file, int line, const char *text, uint64_t got, uint64_t want) {
    if (record(file, line, text, got == want)) {
        fprintf(stderr, "  got %" PRId64 " (%#" PRIx64 "), want %" PRId64 " (%#" PRIx64 ")\n",
                (int64_t)got, got, (int64_t)want, want);
    }
    return got == want;
}

static void show_bytes(const char *label, const uint8_t *bytes, size_t from, size_t len) {
    fprintf(stderr, "  %-4s from byte %zu of %zu: ", label, from, len);
    for (size_t i = from; i < len && i < from + MAX_SHOWN_BYTES; i++) {
        fprintf(stderr, "%02x", bytes[i]);
    }
    fputc('\n', stderr);
}

bool check_bytes(const char *file, int line, const char *text, const void *got, const void *want,
                 size_t len) {
    bool held = len == 0 || memcmp(got, want, len) == 0;
    if (record(file, line, text, held)) {
        size_t first = 0;
        while (first < len && ((const uint8_t *)got)[first] == ((const uint8_t *)want)[first]) {
            first++;
        }
        show_bytes("got", got, first, len);
        show_bytes("want", want, first, len);
    }
    return held;
}

bool check_hex(const char *file, int line, const char *text, const void *got, const char *want) {
    size_t len = 0;
    uint8_t *bytes = vector_bytes(want, &len);
    bool held = check_bytes(file, line, text, got, bytes, len);
    free(bytes);
    return held;
}

void check_abort(const char *file, int line, const char *text) {
    fprintf(stderr, "%s:%d: FAILED: %s\n  case: %s\n", file, line, text, current_case);
    exit(EXIT_FAILURE);
}

int check_finish(void) {
    unsigned long made = checks;
    unsigned long failed = failures;
    printf("%lu checks, %lu wrong\n", made, failed);
    return made && !failed ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* The handler resets itself, so the instruction faults again and ends the process. */
static void report_crash(int signal_number) {
    (void)signal_number;
    static const char heading[] = "\nCRASHED in case: ";
    size_t len = strlen(current_case);
    current_case[len] = '\n';
    if (write(STDERR_FILENO, heading, sizeof heading - 1) < 0 ||
        write(STDERR_FILENO, current_case, len + 1) < 0) {
        _exit(EXIT_FAILURE);
    }
}

void check_report_crashes(void) {
    struct sigaction action = {.sa_handler = report_crash, .sa_flags = SA_RESETHAND};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    sigaction(SIGILL, &action, NULL);
}
