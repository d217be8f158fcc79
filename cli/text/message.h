/* Messages on standard error. Each flushes standard output first, so that the two streams keep
 * their order when they share a file. Any thread may call these. */
#ifndef QUERN_CLI_TEXT_MESSAGE_H
#define QUERN_CLI_TEXT_MESSAGE_H

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* What messages start with: "quern", "quern sum" or a drop-in name. */
extern const char *program_name;

/* "PROGRAM: TEXT" */
PRINTF_LIKE(1) void report(const char *format, ...);
/* "PROGRAM: NAME: TEXT", with the name shell-quoted if it needs to be. */
PRINTF_LIKE(2) void report_name(const char *name, const char *format, ...);
/* "PROGRAM: NAME: No such file or directory" */
void report_errno(const char *name, int error);

/* Both end with "Try 'PROGRAM --help' for more information." and return STATUS_USAGE. The hint
 * alone follows an error that getopt_long has printed. */
PRINTF_LIKE(1) int usage_error(const char *format, ...);
int usage_hint(void);

/* Flushes standard output, and keeps the cause of a failure for close_stdout. */
void flush_stdout(void);
/* For main. Returns `status`, or STATUS_FAILED with a message if any output was lost. */
int close_stdout(int status);

#endif
