/* The result lines and closing counts that `quern check` shares with GNU's tools. */
#ifndef QUERN_CLI_CHECK_TALLY_H
#define QUERN_CLI_CHECK_TALLY_H

#include <stdbool.h>
#include <stdint.h>

struct tally {
    uint64_t matched, mismatched, unreadable, malformed;
};

/* To standard output. As in coreutils 9.1, a name is escaped only if it holds a line feed. */
void put_checked_name(const char *name, bool terminal);
/* "NAME: RESULT" */
void put_result(const char *name, const char *result, bool terminal);

/* "WARNING: 1 computed checksum did NOT match" and the like, for each count of failures. */
void report_warnings(const struct tally *tally);

#endif
