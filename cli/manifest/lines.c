#include "manifest/lines.h"

#include <ctype.h>
#include <string.h>

#define BEGIN_MESSAGE "-----BEGIN PGP SIGNED MESSAGE-----"

void lines_open(struct lines *lines, FILE *in, bool drop_in) {
    memset(lines, 0, offsetof(struct lines, records));
    records_open(&lines->records, in);
    lines->drop_in = drop_in;
    if (!drop_in && lines->records.terminator != '\0') {
        bool signed_later = records_foresee(&lines->records, "\n" BEGIN_MESSAGE);
        lines->armour = signed_later ? ARMOUR_OUTSIDE : ARMOUR_NONE;
    }
}

const char *after_prefix(const char *text, const char *prefix) {
    size_t len = strlen(prefix);
    return strncmp(text, prefix, len) == 0 ? text + len : NULL;
}

static void advance(struct line *line, size_t len) {
    line->text += len;
    line->len -= len;
}

static bool is_marker(const struct line *line, const char *marker) {
    const char *rest = line->text[0] == '-' ? after_prefix(skip_blanks(line->text), marker) : NULL;
    return rest && skip_blanks(rest) == line->text + line->len;
}

static bool is_armour_header(const char *text) {
    static const char *const keys[] = {
        "Hash:", "Comment:", "Version:", "Charset:", "NotDashEscaped:", "MessageID:"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (after_prefix(text, keys[i])) {
            return true;
        }
    }
    return false;
}

static bool is_comment(const struct line *line) {
    const char *start = skip_blanks(line->text);
    return start == line->text + line->len || *start == '#' || *start == ';';
}

/* The functions below return true if the line is one to deliver. */

static bool refuse(struct line *line, const char *cause) {
    line->type = LINE_MALFORMED;
    line->text = cause;
    return true;
}

/* An entry must not hide among the parts that are passed over. */
static bool pass_signature(struct lines *lines, struct line *line) {
    if (is_marker(line, "-----END PGP SIGNATURE-----")) {
        lines->armour = ARMOUR_OUTSIDE;
        return false;
    }
    const char *word = skip_blanks(line->text);
    if (is_armour_header(word) || *skip_blanks(word + strcspn(word, " \t")) == '\0') {
        return false;
    }
    return refuse(line, "text inside the PGP signature");
}

static bool pass_armour(struct lines *lines, struct line *line) {
    switch (lines->armour) {
    case ARMOUR_NONE:
    case ARMOUR_OUTSIDE:
        if (is_marker(line, BEGIN_MESSAGE)) {
            bool unsigned_start = lines->armour == ARMOUR_NONE && lines->saw_text;
            lines->armour = ARMOUR_HEADERS;
            return unsigned_start && refuse(line, "the lines above are outside the signed text");
        }
        return lines->armour == ARMOUR_NONE || is_comment(line) ||
               refuse(line, "outside the PGP signed text");
    case ARMOUR_HEADERS:
        if (*skip_blanks(line->text) == '\0') {
            lines->armour = ARMOUR_TEXT;
            return false;
        }
        return !is_armour_header(line->text) &&
               refuse(line, "a blank line must end the PGP armour headers");
    case ARMOUR_TEXT:
        if (is_marker(line, "-----BEGIN PGP SIGNATURE-----")) {
            lines->armour = ARMOUR_SIGNATURE;
            return false;
        }
        advance(line, after_prefix(line->text, "- ") ? 2 : 0);
        return true;
    case ARMOUR_SIGNATURE:
        return pass_signature(lines, line);
    default:
        return true;
    }
}

/* A comment must not swallow an entry after a line end of another kind, or a zeroed block. */
static bool hides_digest(const struct line *line) {
    enum { SHORTEST_HEX_DIGEST = 32 };
    size_t digits = 0;
    for (size_t i = strcspn(line->text, "\r\n"); i < line->len && digits < SHORTEST_HEX_DIGEST;
         i++) {
        digits = isxdigit((unsigned char)line->text[i]) ? digits + 1 : 0;
    }
    return digits == SHORTEST_HEX_DIGEST;
}

static bool pass_comment(const struct lines *lines, struct line *line) {
    if (lines->records.terminator == '\0' && strchr(line->text, '\n')) {
        return refuse(line, "lines are mixed with NUL-terminated records");
    }
    return !lines->drop_in && hides_digest(line) &&
           refuse(line, "a digest follows a stray line end or NUL byte inside a comment");
}

static bool pass_content(struct lines *lines, struct line *line) {
    bool zero = lines->records.terminator == '\0';
    if (zero && line->len == 0) {
        line->type = LINE_FAILED;
        line->text = "binary data, not a checksum file";
        return true;
    }
    if (is_comment(line)) {
        return pass_comment(lines, line);
    }
    if (strlen(line->text) < line->len) {
        return refuse(line, "the line holds a NUL byte");
    }
    line->indent = (size_t)(skip_blanks(line->text) - line->text);
    advance(line, line->indent);
    lines->saw_text = true;
    return true;
}

static struct line last_line(struct lines *lines) {
    struct line line = {.type = LINE_END, .number = lines->records.number};
    if (lines->records.failure) {
        line.type = LINE_FAILED;
        line.text = lines->records.failure;
    } else if (lines->armour > ARMOUR_OUTSIDE) {
        lines->armour = ARMOUR_OUTSIDE;
        refuse(&line, "the PGP signed message is cut off");
    }
    return line;
}

static struct line read_line(struct lines *lines) {
    for (;;) {
        struct line line = {.type = LINE_TEXT};
        line.text = records_next(&lines->records, &line.len);
        if (!line.text) {
            return last_line(lines);
        }
        line.number = lines->records.number;
        while (line.text[0] == '\xEF' && after_prefix(line.text, "\xEF\xBB\xBF")) {
            advance(&line, 3);
        }
        if (pass_armour(lines, &line) && (line.type != LINE_TEXT || pass_content(lines, &line))) {
            return line;
        }
    }
}

const struct line *lines_peek(struct lines *lines) {
    if (!lines->peeked) {
        lines->next = read_line(lines);
        lines->peeked = true;
    }
    return &lines->next;
}

struct line lines_take(struct lines *lines) {
    lines_peek(lines);
    lines->peeked = false;
    return lines->next;
}
