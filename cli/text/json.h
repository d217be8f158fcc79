/* JSON Lines: json_begin, a call for each member, json_end. Inside an array, keys are NULL. */
#ifndef QUERN_CLI_TEXT_JSON_H
#define QUERN_CLI_TEXT_JSON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct json {
    FILE *out;
    bool needs_comma;
};

struct json json_begin(FILE *out);
void json_end(struct json *json);

/* Bytes that are not UTF-8 become U+FFFD. */
void json_string(struct json *json, const char *key, const char *text);
/* As json_string, and if any byte was replaced, adds "KEY_base64" with the exact bytes. */
void json_name(struct json *json, const char *key, const char *name);
void json_hex(struct json *json, const char *key, const void *bytes, size_t len);
void json_uint(struct json *json, const char *key, uint64_t value);
void json_double(struct json *json, const char *key, double value); /* null unless finite */
void json_bool(struct json *json, const char *key, bool value);

/* `bracket` is '{' or '[' to open, and '}' or ']' to close. */
void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);

#endif
