#include "text/json.h"

#include "text/encode.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Beyond what JSON demands: characters that drive a terminal, end a line or reorder text. */
static bool needs_escape(uint32_t code) {
    return code < ' ' || code == '"' || code == '\\' || (code >= 0x7F && code <= 0x9F) ||
           (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

/* False if a byte had to be replaced. */
static bool put_string(FILE *out, const char *text) {
    bool exact = true;
    const char *unwritten = text;
    fputc('"', out);
    while (*text) {
        uint32_t code;
        size_t len = utf8_decode(&code, (const uint8_t *)text);
        if (len && !needs_escape(code)) {
            text += len;
            continue;
        }
        fwrite(unwritten, 1, (size_t)(text - unwritten), out);
        if (len == 0) {
            exact = false;
            code = 0xFFFD;
            len = 1;
        }
        if (code == '"' || code == '\\') {
            fprintf(out, "\\%c", (char)code);
        } else {
            fprintf(out, "\\u%04" PRIx32, code);
        }
        text += len;
        unwritten = text;
    }
    fputs(unwritten, out);
    fputc('"', out);
    return exact;
}

static void put_key(struct json *json, const char *key) {
    if (json->needs_comma) {
        fputc(',', json->out);
    }
    json->needs_comma = true;
    if (key) {
        put_string(json->out, key);
        fputc(':', json->out);
    }
}

void json_open(struct json *json, const char *key, char bracket) {
    put_key(json, key);
    fputc(bracket, json->out);
    json->needs_comma = false;
}

void json_close(struct json *json, char bracket) {
    fputc(bracket, json->out);
    json->needs_comma = true;
}

struct json json_begin(FILE *out) {
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    return json;
}

void json_end(struct json *json) { fputs("}\n", json->out); }

void json_string(struct json *json, const char *key, const char *text) {
    put_key(json, key);
    put_string(json->out, text);
}

void json_name(struct json *json, const char *key, const char *name) {
    put_key(json, key);
    if (!put_string(json->out, name)) {
        fprintf(json->out, ",\"%s_base64\":\"", key);
        put_base64(json->out, name, strlen(name));
        fputc('"', json->out);
    }
}

void json_hex(struct json *json, const char *key, const void *bytes, size_t len) {
    put_key(json, key);
    fputc('"', json->out);
    put_hex(json->out, bytes, len);
    fputc('"', json->out);
}

void json_uint(struct json *json, const char *key, uint64_t value) {
    put_key(json, key);
    fprintf(json->out, "%" PRIu64, value);
}

void json_double(struct json *json, const char *key, double value) {
    put_key(json, key);
    if (isfinite(value)) {
        fprintf(json->out, "%.9g", value);
    } else {
        fputs("null", json->out);
    }
}

void json_bool(struct json *json, const char *key, bool value) {
    put_key(json, key);
    fputs(value ? "true" : "false", json->out);
}
