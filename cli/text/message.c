#include "text/message.h"

#include "command.h"
#include "io/progress.h"
#include "text/quote.h"

#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

const char *program_name = "quern";

static atomic_int write_error;

void flush_stdout(void) {
    if (fflush(stdout) != 0) {
        write_error = errno;
    }
}

__attribute__((format(printf, 2, 0))) static void put_message(const char *name, const char *format,
                                                              va_list arguments) {
    progress_clear();
    flush_stdout();
    flockfile(stderr);
    fprintf(stderr, "%s: ", program_name);
    if (name) {
        put_quoted(stderr, name);
        fputs(": ", stderr);
    }
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
}

void report(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_message(NULL, format, arguments);
    va_end(arguments);
}

void report_name(const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_message(name, format, arguments);
    va_end(arguments);
}

void report_errno(const char *name, int error) { report_name(name, "%s", strerror(error)); }

int usage_hint(void) {
    fprintf(stderr, "Try '%s --help' for more information.\n", program_name);
    return STATUS_USAGE;
}

int usage_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_message(NULL, format, arguments);
    va_end(arguments);
    return usage_hint();
}

int close_stdout(int status) {
    flush_stdout();
    int lost = ferror(stdout);
    /* A network file system may report a full disk only now. */
    if (fclose(stdout) != 0) {
        write_error = errno;
        lost = 1;
    }
    if (!lost) {
        return status;
    }
    int error = write_error;
    fprintf(stderr, "%s: write error%s%s\n", program_name, error ? ": " : "",
            error ? strerror(error) : "");
    return status == STATUS_OK ? STATUS_FAILED : status;
}
