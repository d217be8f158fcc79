/* Cuts a checksum file into records: it deals with UTF-16, line ends and -z output. */
#ifndef QUERN_CLI_MANIFEST_RECORDS_H
#define QUERN_CLI_MANIFEST_RECORDS_H

#include "manifest/reader.h"

#include <iconv.h>

struct records {
    FILE *in;
    const char *failure; /* why the input stopped early, or NULL */
    uint64_t number;     /* of the last record returned */
    char terminator;
    bool has_nul; /* near the start */
    bool crlf, utf16;

    bool at_end, ends_in_nul;
    iconv_t from_utf16;
    size_t start, end, raw_len;
    char raw[1 << 14];
    char text[MANIFEST_MAX_LINE + (1 << 16)];
};

void records_open(struct records *records, FILE *in);
void records_close(struct records *records);

/* The next record without its ending, followed by a NUL and valid until the next call. NULL at the
 * end or on a failure. */
char *records_next(struct records *records, size_t *len);

/* Whether `text` occurs in what has been read ahead: at first, a mebibyte or the whole file. */
bool records_foresee(const struct records *records, const char *text);

#endif
