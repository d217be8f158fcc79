#include "text/encode.h"

#include <string.h>

/* The hex loops use arithmetic and no early exit, so that compilers vectorise them. */

static char hex_digit(uint8_t value) { return (char)(value + (value < 10 ? '0' : 'a' - 10)); }

static bool is_hex(uint8_t digit) {
    return ((uint8_t)(digit - '0') < 10) | ((uint8_t)((digit | 0x20) - 'a') < 6);
}

static uint8_t hex_value(uint8_t digit) { return (uint8_t)((digit & 15) + (digit > '9' ? 9 : 0)); }

void hex_encode(char *out, const void *bytes, size_t len) {
    const uint8_t *in = bytes;
    for (size_t i = 0; i < len; i++) {
        uint8_t byte = in[i];
        out[2 * i] = hex_digit(byte >> 4);
        out[2 * i + 1] = hex_digit(byte & 15);
    }
    out[2 * len] = '\0';
}

void put_hex(FILE *out, const void *bytes, size_t len) {
    enum { PIECE = 256 };
    char text[2 * PIECE + 1];
    for (size_t done = 0; done < len; done += PIECE) {
        size_t piece = len - done < PIECE ? len - done : PIECE;
        hex_encode(text, (const uint8_t *)bytes + done, piece);
        fwrite(text, 2, piece, out);
    }
}

bool hex_decode(uint8_t *out, const char *text, size_t digits) {
    uint8_t invalid = digits % 2;
    for (size_t i = 0; i < digits / 2; i++) {
        uint8_t high = (uint8_t)text[2 * i];
        uint8_t low = (uint8_t)text[2 * i + 1];
        invalid |= (uint8_t)(2 - is_hex(high) - is_hex(low));
        out[i] = (uint8_t)(hex_value(high) << 4 | hex_value(low));
    }
    return !invalid;
}

size_t hex_span(const char *text, size_t len) {
    size_t span = 0;
    while (span < len && is_hex((uint8_t)text[span])) {
        span++;
    }
    return span;
}

static const char base64_digits[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void put_base64(FILE *out, const void *bytes, size_t len) {
    const uint8_t *in = bytes;
    for (size_t done = 0; done < len; done += 3) {
        size_t left = len - done;
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++) {
            group = group << 8 | (i < left ? in[done + i] : 0U);
        }
        for (size_t i = 0; i < 4; i++) {
            fputc(i <= left ? base64_digits[group >> (18 - 6 * i) & 63] : '=', out);
        }
    }
}

size_t base64_decode(uint8_t *out, const char *text, size_t len) {
    if (len == 0 || len % 4 != 0) {
        return 0;
    }
    if (text[len - 1] == '=') {
        len -= text[len - 2] == '=' ? 2 : 1;
    }
    size_t written = 0;
    uint32_t pending = 0;
    unsigned pending_bits = 0;
    for (size_t i = 0; i < len; i++) {
        const char *digit = text[i] ? strchr(base64_digits, text[i]) : NULL;
        if (!digit) {
            return 0;
        }
        pending = pending << 6 | (uint32_t)(digit - base64_digits);
        pending_bits += 6;
        if (pending_bits >= 8) {
            pending_bits -= 8;
            out[written++] = (uint8_t)(pending >> pending_bits);
            pending &= (1U << pending_bits) - 1;
        }
    }
    return pending == 0 ? written : 0;
}

size_t utf8_decode(uint32_t *code, const uint8_t *text) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = text[0];
    if (*code < 0x80) {
        return 1;
    }
    if (*code < 0xC0 || *code > 0xF4) {
        return 0;
    }
    size_t len = 2U + (*code >= 0xE0) + (*code >= 0xF0);
    *code &= 0x7FU >> len;
    for (size_t i = 1; i < len; i++) {
        if ((text[i] & 0xC0) != 0x80) {
            return 0;
        }
        *code = *code << 6 | (text[i] & 0x3FU);
    }
    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < smallest[len] || *code > 0x10FFFF || surrogate ? 0 : len;
}
