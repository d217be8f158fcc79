/* Byte strings as the vector files write them. */
#ifndef QUERN_TESTS_HEX_H
#define QUERN_TESTS_HEX_H

#include <stddef.h>
#include <stdint.h>

/* Decodes "-" (empty), hex, "pat:N" or "zero:N" into memory that the caller frees. */
uint8_t *vector_bytes(const char *field, size_t *len);

/* Byte i is i mod 251. */
void fill_pattern(void *out, size_t len);

#endif
