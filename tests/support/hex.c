#include "support/hex.h"

#include <stdlib.h>
#include <string.h>

#include "support/check.h"

void fill_pattern(void *out, size_t len) {
    for (size_t i = 0; i < len; i++) {
        ((uint8_t *)out)[i] = (uint8_t)(i % 251);
    }
}

static unsigned hex_digit(char c) {
    REQUIRE((c >= '0' && c <= '9') || (c >= 'a' && c <= 'f'));
    return (unsigned)(c <= '9' ? c - '0' : c - 'a' + 10);
}

uint8_t *vector_bytes(const char *field, size_t *len) {
    const char *colon = strchr(field, ':');
    *len = colon ? strtoul(colon + 1, NULL, 10) : strlen(field) / 2;
    uint8_t *bytes = calloc(*len + 1, 1);
    REQUIRE(bytes);
    if (strncmp(field, "pat:", 4) == 0) {
        fill_pattern(bytes, *len);
    } else if (strncmp(field, "zero:", 5) != 0 && strcmp(field, "-") != 0) {
        REQUIRE(!colon && strlen(field) % 2 == 0);
        for (size_t i = 0; i < *len; i++) {
            bytes[i] = (uint8_t)(hex_digit(field[2 * i]) << 4 | hex_digit(field[2 * i + 1]));
        }
    }
    return bytes;
}
