/* Writing the lines of a checksum file. */
#ifndef QUERN_CLI_MANIFEST_WRITER_H
#define QUERN_CLI_MANIFEST_WRITER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* All zero gives GNU's default line. */
struct line_style {
    const char *tag; /* from digest_tag, for a tagged line */
    char mode;       /* before the name in a GNU line, such as '*'; 0 is a space */
    bool zero;       /* end with NUL, and escape nothing */
    bool crlf;       /* end with CR LF */
    bool terminal;   /* shell-quote a name that is not printable */
    bool raw_cr;     /* as sha3sum: CR is not escaped */
};

/* A failure shows in ferror(out). */
void write_line(FILE *out, const struct line_style *style, const uint8_t *digest, size_t len,
                const char *name);

/* The parts of a line, for digests too long to hold: the hex goes between them. */
void write_line_start(FILE *out, const struct line_style *style, const char *name);
void write_line_end(FILE *out, const struct line_style *style, const char *name);

/* Writes backslash, LF and (unless `raw_cr`) CR as \\, \n and \r. */
void put_escaped(FILE *out, const char *name, bool raw_cr);

#endif
