/* The values of options. */
#ifndef QUERN_CLI_TEXT_OPTIONS_H
#define QUERN_CLI_TEXT_OPTIONS_H

#include "io/pipeline.h"

#include <stdbool.h>
#include <stdint.h>

/* Returns what follows the decimal digits, or NULL if there are none or too many. */
const char *parse_digits(uint64_t *value, const char *text);
/* Decimal digits and nothing else. Prints nothing. */
bool parse_count(uint64_t *value, const char *text);
/* A count with an optional K, M, G or T, in either case and with or without "iB" or "B". All are
 * powers of 1024, as in ZFS. Prints nothing. */
bool parse_size(uint64_t *value, const char *text);

/* On failure these print a usage error that names `option` (such as "--jobs") and the range. */
bool option_count(uint64_t *value, const char *option, const char *text, uint64_t min,
                  uint64_t max);
bool option_size(uint64_t *value, const char *option, const char *text, uint64_t min, uint64_t max);
bool option_jobs(unsigned *threads, const char *text);
bool option_disk(enum disk_kind *disk, const char *text);

/* The mask for quern_cpu_allow from a list such as "ssse3,avx2" (only these), "-avx512" (all but
 * this), "none" or "all". On failure it prints the cause, naming `source`. */
bool option_cpu_features(unsigned *mask, const char *source, const char *text);

#endif
