/* What the reader and the parsers of each form share. */
#ifndef QUERN_CLI_MANIFEST_FORMS_H
#define QUERN_CLI_MANIFEST_FORMS_H

#include "manifest/lines.h"
#include "text/message.h"

enum { HASHDEEP_MAX_COLUMNS = MANIFEST_MAX_DIGESTS };

struct manifest_reader {
    struct manifest_options options;
    struct algorithm_rule untagged;
    bool foreign, finished;
    uint64_t entries, malformed;

    bool in_file_hash_table;
    size_t hashdeep_column_count;
    struct digest_kind hashdeep_columns[HASHDEEP_MAX_COLUMNS]; /* no `alg` if unknown */

    /* The entry being parsed, and what it points to. */
    struct manifest_entry *entry;
    size_t name_len, digest_bytes;
    char cause[640];
    char name[MANIFEST_MAX_LINE + 1];
    uint8_t digests[MANIFEST_MAX_LINE];
    char gathered[2 * QUERN_MAX_DIGEST]; /* hex digits that came in pieces */
    size_t gathered_len;

    struct lines lines;
};

enum parsed {
    PARSED_OTHER, /* not this form. The parser has not peeked, and may have set a likely cause. */
    PARSED_ENTRY,
    PARSED_NOTHING, /* a header or the like */
    PARSED_MALFORMED
};

typedef enum parsed form_parser(struct manifest_reader *reader, const struct line *line);

/* line_forms.c */
form_parser parse_gnu, parse_tagged, parse_bare;
/* windows_forms.c */
form_parser parse_certutil, parse_file_hash_table, parse_file_hash_list;
/* unix_forms.c */
form_parser parse_hashdeep, parse_gpg;

/* entry.c: these return false once they have set the cause. The first cause for a line stays. */

PRINTF_LIKE(2) bool set_cause(struct manifest_reader *reader, const char *format, ...);
bool read_tag(struct manifest_reader *reader, struct digest_kind *tag, const char *text,
              size_t len);
/* `tag` is NULL for an untagged digest. */
bool add_digest(struct manifest_reader *reader, const struct digest_kind *tag, const char *text,
                size_t len);
/* The same for a digest that may carry its tag, as sha384-BASE64 and sha256:HEX do. */
bool add_prefixed_digest(struct manifest_reader *reader, const char *text, size_t len);
/* Appends to `gathered`, less the blanks. */
bool gather_digits(struct manifest_reader *reader, const char *text);
bool append_name(struct manifest_reader *reader, const char *text, size_t len);
/* Names the file that a lone digest stands beside, and peeks. */
bool name_after_manifest(struct manifest_reader *reader);

static inline enum parsed entry_if(bool complete) {
    return complete ? PARSED_ENTRY : PARSED_MALFORMED;
}

#endif
