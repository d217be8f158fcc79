/* Hex, base64 (RFC 4648, padded) and UTF-8. */
#ifndef QUERN_CLI_TEXT_ENCODE_H
#define QUERN_CLI_TEXT_ENCODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Writes 2 * len lower-case digits and a NUL. */
void hex_encode(char *out, const void *bytes, size_t len);
void put_hex(FILE *out, const void *bytes, size_t len);
/* Writes digits / 2 bytes. False unless the text is an even number of digits, in either case. */
bool hex_decode(uint8_t *out, const char *text, size_t digits);
/* How many of the first `len` characters are hex digits before one is not. */
size_t hex_span(const char *text, size_t len);

void put_base64(FILE *out, const void *bytes, size_t len);
/* Returns the bytes written, at most len / 4 * 3, or 0 unless the text is canonical. */
size_t base64_decode(uint8_t *out, const char *text, size_t len);

/* The length of the first character (RFC 3629), or 0 if it is invalid. It reads no further than a
 * NUL. */
size_t utf8_decode(uint32_t *code, const uint8_t *text);

#endif
