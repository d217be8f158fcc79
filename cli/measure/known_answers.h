#ifndef QUERN_CLI_MEASURE_KNOWN_ANSWERS_H
#define QUERN_CLI_MEASURE_KNOWN_ANSWERS_H

#include <stddef.h>

/* Byte i of the key is 0xa5 + 13 i, and byte i of the message is i mod 251. */
struct known_answer {
    const char *alg;
    size_t key_len, message_len;
    const char *digest;
};

enum { KNOWN_MAX_KEY = 64, KNOWN_MAX_MESSAGE = 65537 };

/* Ends with a NULL `alg`. */
extern const struct known_answer known_answers[];

#define KNOWN_PURPOSE "quern selftest"
extern const struct known_answer derive_key_answer;

#endif
