#include "manifest/writer.h"

#include "text/encode.h"
#include "text/quote.h"

#include <string.h>

static const char *escaped_bytes(bool raw_cr) { return raw_cr ? "\\\n" : "\\\n\r"; }

void put_escaped(FILE *out, const char *name, bool raw_cr) {
    while (*name) {
        size_t plain = strcspn(name, escaped_bytes(raw_cr));
        fwrite(name, 1, plain, out);
        name += plain;
        if (*name) {
            fputc('\\', out);
            fputc(*name == '\\' ? '\\' : (*name == '\n' ? 'n' : 'r'), out);
            name++;
        }
    }
}

static bool is_escaped(const struct line_style *style, const char *name) {
    return !style->zero && strpbrk(name, escaped_bytes(style->raw_cr)) &&
           (!style->terminal || is_printable(name));
}

static void put_line_name(FILE *out, const struct line_style *style, const char *name) {
    if (is_escaped(style, name)) {
        put_escaped(out, name, style->raw_cr);
    } else {
        put_name(out, name, style->terminal);
    }
}

void write_line_start(FILE *out, const struct line_style *style, const char *name) {
    if (is_escaped(style, name)) {
        putc_unlocked('\\', out);
    }
    if (style->tag) {
        fputs(style->tag, out);
        fputs(" (", out);
        put_line_name(out, style, name);
        fputs(") = ", out);
    }
}

void write_line_end(FILE *out, const struct line_style *style, const char *name) {
    if (!style->tag) {
        putc_unlocked(' ', out);
        putc_unlocked(style->mode ? style->mode : ' ', out);
        put_line_name(out, style, name);
    }
    if (style->crlf) {
        putc_unlocked('\r', out);
    }
    putc_unlocked(style->zero ? '\0' : '\n', out);
}

void write_line(FILE *out, const struct line_style *style, const uint8_t *digest, size_t len,
                const char *name) {
    /* Holding the lock spares each call below an atomic operation. */
    flockfile(out);
    write_line_start(out, style, name);
    put_hex(out, digest, len);
    write_line_end(out, style, name);
    funlockfile(out);
}
