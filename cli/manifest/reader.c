#include "manifest/forms.h"

#include <stdlib.h>
#include <string.h>

/* In the order they are tried. */
static const struct form {
    form_parser *parse;
    bool native; /* the *sum tools read it */
} forms[] = {
    {parse_gnu, true},
    {parse_tagged, true},
    {parse_hashdeep, false},
    {parse_certutil, false},
    {parse_file_hash_table, false},
    {parse_file_hash_list, false},
    {parse_bare, false},
    {parse_gpg, false},
};

/* A file that starts with this many bad lines is something else, such as a log. */
enum { MOST_MALFORMED_AT_START = 1000 };

struct manifest_reader *manifest_open(FILE *in, const struct manifest_options *options) {
    struct manifest_reader *reader = malloc(sizeof *reader);
    if (!reader) {
        return NULL;
    }
    /* The buffers stay untouched, so that a short file costs few pages. */
    memset(reader, 0, offsetof(struct manifest_reader, name));
    reader->options = *options;
    reader->untagged = options->rule.type == RULE_NONE && options->path
                           ? rule_from_file_name(options->path)
                           : options->rule;
    lines_open(&reader->lines, in, options->drop_in);
    return reader;
}

void manifest_close(struct manifest_reader *reader) {
    if (reader) {
        records_close(&reader->lines.records);
        free(reader);
    }
}

struct manifest_traits manifest_traits(const struct manifest_reader *reader) {
    const struct records *records = &reader->lines.records;
    return (struct manifest_traits){
        .zero = records->terminator == '\0',
        .crlf = records->crlf,
        .utf16 = records->utf16,
        .clearsigned = reader->lines.armour > ARMOUR_NONE,
        .foreign = reader->foreign || records->terminator == '\r',
    };
}

/* What a download, or a copy from a web page or terminal, leaves in a line. */
static const char *find_debris(const char *text) {
    if (text[0] == '<') {
        return "HTML or XML, not a checksum line";
    }
    if (text[0] == '{' && *skip_blanks(text + 1) == '"') {
        return "JSON, not a checksum line; make the list without --json";
    }
    if (strstr(text, "\033[")) {
        return "the line holds terminal colour codes";
    }
    if (strstr(text, "\xC2\xA0") || strstr(text, "\xE2\x80\x8B")) {
        return "the line holds a no-break or zero-width space";
    }
    return NULL;
}

static enum parsed parse_line(struct manifest_reader *reader, const struct line *line) {
    reader->cause[0] = '\0';
    for (const struct form *form = forms; form < forms + sizeof forms / sizeof *forms; form++) {
        if (reader->options.drop_in && !form->native) {
            continue;
        }
        *reader->entry =
            (struct manifest_entry){.line = line->number, .name = reader->name, .mode = ' '};
        reader->name_len = reader->digest_bytes = reader->gathered_len = 0;
        enum parsed parsed = form->parse(reader, line);
        if (parsed != PARSED_OTHER) {
            reader->foreign |= !form->native && parsed != PARSED_MALFORMED;
            return parsed;
        }
    }
    const char *debris = find_debris(line->text);
    if (debris) {
        snprintf(reader->cause, sizeof reader->cause, "%s", debris);
    }
    return PARSED_MALFORMED;
}

static enum manifest_event fail(struct manifest_reader *reader, const char *cause) {
    reader->entry->cause = cause;
    reader->finished = true;
    return MANIFEST_FAILED;
}

static enum manifest_event refuse_line(struct manifest_reader *reader, const char *cause) {
    reader->malformed++;
    if (reader->entries == 0 && reader->lines.records.has_nul) {
        return fail(reader, "not a checksum file: binary data, or UTF-16 with no byte order mark");
    }
    if (reader->entries == 0 && reader->malformed > MOST_MALFORMED_AT_START &&
        !reader->options.drop_in) {
        return fail(reader, "not a checksum file: no line so far is a checksum line");
    }
    reader->entry->cause = *cause ? cause : "not a checksum line of any known form";
    return MANIFEST_MALFORMED;
}

enum manifest_event manifest_next(struct manifest_reader *reader, struct manifest_entry *entry) {
    reader->entry = entry;
    while (!reader->finished) {
        struct line line = lines_take(&reader->lines);
        if (line.type == LINE_END) {
            break;
        }
        if (line.type != LINE_TEXT) {
            *entry = (struct manifest_entry){.line = line.number};
            return line.type == LINE_FAILED ? fail(reader, line.text)
                                            : refuse_line(reader, line.text);
        }
        enum parsed parsed = parse_line(reader, &line);
        if (parsed == PARSED_ENTRY) {
            reader->entries++;
            return MANIFEST_ENTRY;
        }
        if (parsed == PARSED_MALFORMED) {
            return refuse_line(reader, reader->cause);
        }
    }
    return MANIFEST_END;
}
