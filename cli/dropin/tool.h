/* What the drop-in names share: each parses its own options into one of these, and runs it. */
#ifndef QUERN_CLI_DROPIN_TOOL_H
#define QUERN_CLI_DROPIN_TOOL_H

#include "manifest/algorithm.h"
#include "manifest/writer.h"

/* Whose wording the messages follow. */
enum dialect { DIALECT_GNU, DIALECT_SHA3SUM, DIALECT_B3SUM };

struct printing {
    enum dialect dialect;
    unsigned threads;
    quern_ctx start;
    struct line_style style;
    /* For b3sum. */
    bool stdin_was_key, no_names, raw;
    bool streamed; /* the output is `len` bytes from `seek`, not the context's digest */
    uint64_t seek, len;
};

struct verifying {
    enum dialect dialect;
    unsigned threads;
    struct algorithm_rule rule;
    bool quiet, status_only, warn, strict, ignore_missing;
};

/* Both read standard input if there is no operand, and return the exit status. */
int print_digests(const struct printing *printing, char *const *operands);
int verify_lists(const struct verifying *verifying, char *const *operands);

/* `operands`, or just "-" if it is empty. Each ends with NULL. */
char *const *or_standard_input(char *const *operands);
void report_file(enum dialect dialect, const char *name, const char *text);
/* For pipeline errors. The result lasts until the next call. */
const char *describe_error(enum dialect dialect, int error);

/* The name of an option that was given and that needs --check, or NULL. */
const char *verifying_option(const struct verifying *verifying);
/* Returns the exit status. */
int print_version(void);

int run_gnu_sum(int argc, char **argv);
int run_sha3sum(int argc, char **argv);
int run_b3sum(int argc, char **argv);

#endif
