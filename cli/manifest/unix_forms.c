/* The output of hashdeep and of gpg --print-md. */
#include "manifest/forms.h"

#include "text/encode.h"
#include "text/options.h"

#include <string.h>

/* `text` is "md5,sha256,filename". */
static bool read_hashdeep_columns(struct manifest_reader *reader, const char *text) {
    size_t count = 0;
    reader->hashdeep_column_count = 0;
    for (const char *comma; (comma = strchr(text, ',')); text = comma + 1) {
        if (count == HASHDEEP_MAX_COLUMNS) {
            return set_cause(reader, "the hashdeep header has too many columns");
        }
        struct digest_kind *column = &reader->hashdeep_columns[count++];
        if (!parse_tag(column, text, (size_t)(comma - text))) {
            column->alg = NULL;
        }
    }
    const char *rest = after_prefix(text, "filename");
    if (count == 0 || !rest || *skip_blanks(rest) != '\0') {
        return set_cause(reader, "the hashdeep header is not size,ALGORITHM,...,filename");
    }
    reader->hashdeep_column_count = count;
    return true;
}

/* `text` follows the size. */
static bool read_hashdeep_row(struct manifest_reader *reader, const char *text) {
    for (size_t i = 0; i < reader->hashdeep_column_count; i++) {
        const struct digest_kind *column = &reader->hashdeep_columns[i];
        const char *comma = strchr(text, ',');
        if (!comma) {
            return set_cause(reader, "the row has fewer columns than the hashdeep header");
        }
        if (column->alg && !add_digest(reader, column, text, (size_t)(comma - text))) {
            return false;
        }
        text = comma + 1;
    }
    if (reader->entry->digest_count == 0) {
        return set_cause(reader, "the hashdeep header names no algorithm that Quern has");
    }
    return append_name(reader, text, strlen(text));
}

/* %%%% HASHDEEP-1.0
 * %%%% size,md5,sha256,filename
 * SIZE,HEX,HEX,NAME */
enum parsed parse_hashdeep(struct manifest_reader *reader, const struct line *line) {
    const char *rest = after_prefix(line->text, "%%%% HASHDEEP-1.0");
    if (rest && *skip_blanks(rest) == '\0') {
        return PARSED_NOTHING;
    }
    rest = after_prefix(line->text, "%%%% size,");
    if (rest) {
        return read_hashdeep_columns(reader, rest) ? PARSED_NOTHING : PARSED_MALFORMED;
    }
    rest = reader->hashdeep_column_count ? parse_digits(&reader->entry->size, line->text) : NULL;
    if (!rest || *rest != ',') {
        return PARSED_OTHER;
    }
    reader->cause[0] = '\0';
    reader->entry->has_size = true;
    return entry_if(read_hashdeep_row(reader, rest + 1));
}

/* Whether the text is nothing but groups of 2, 4 or 8 hex digits. */
static bool is_hex_groups(const char *text) {
    if (*text == '\0') {
        return false;
    }
    while (*text) {
        size_t len = strcspn(text, " \t");
        if ((len != 2 && len != 4 && len != 8) || hex_span(text, len) < len) {
            return false;
        }
        text = skip_blanks(text + len);
    }
    return true;
}

static bool gather_groups(struct manifest_reader *reader, const char *first) {
    bool complete = gather_digits(reader, first);
    while (lines_peek(&reader->lines)->type == LINE_TEXT &&
           is_hex_groups(lines_peek(&reader->lines)->text)) {
        complete = gather_digits(reader, lines_take(&reader->lines).text) && complete;
    }
    return complete && reader->gathered_len > 0;
}

/* NAME: HEX HEX ...
 *       HEX HEX ...
 * The name is absent when gpg read standard input. */
enum parsed parse_gpg(struct manifest_reader *reader, const struct line *line) {
    const char *colon = strrchr(line->text, ':');
    const char *groups = colon ? skip_blanks(colon + 1) : line->text;
    if (*groups != '\0' && !is_hex_groups(groups)) {
        return PARSED_OTHER;
    }
    if (colon) {
        reader->cause[0] = '\0';
    }
    return entry_if((!colon || append_name(reader, line->text, (size_t)(colon - line->text))) &&
                    gather_groups(reader, groups) &&
                    add_digest(reader, NULL, reader->gathered, reader->gathered_len) &&
                    (colon || name_after_manifest(reader)));
}
