/* The lines of a checksum file that carry content: no comments, byte order marks or PGP armour. */
#ifndef QUERN_CLI_MANIFEST_LINES_H
#define QUERN_CLI_MANIFEST_LINES_H

#include "manifest/records.h"

struct line {
    enum { LINE_TEXT, LINE_MALFORMED, LINE_FAILED, LINE_END } type;
    uint64_t number;
    const char *text; /* after the leading blanks; the cause, unless the type is LINE_TEXT */
    size_t len;
    size_t indent;
};

struct lines {
    bool drop_in; /* as GNU's tools: no armour, and any comment passes */
    enum {
        ARMOUR_IGNORED,
        ARMOUR_NONE, /* so far */
        ARMOUR_OUTSIDE,
        ARMOUR_HEADERS,
        ARMOUR_TEXT,
        ARMOUR_SIGNATURE
    } armour;
    bool saw_text, peeked;
    struct line next;
    struct records records;
};

void lines_open(struct lines *lines, FILE *in, bool drop_in);

/* Either call ends the life of the text of the line taken before. */
struct line lines_take(struct lines *lines);
const struct line *lines_peek(struct lines *lines);

static inline bool is_blank(char character) { return character == ' ' || character == '\t'; }

static inline const char *skip_blanks(const char *text) {
    while (is_blank(*text)) {
        text++;
    }
    return text;
}

static inline size_t without_final_blanks(const char *text, size_t len) {
    while (len > 0 && is_blank(text[len - 1])) {
        len--;
    }
    return len;
}

/* What follows `prefix`, or NULL if the text does not start with it. */
const char *after_prefix(const char *text, const char *prefix);

#endif
