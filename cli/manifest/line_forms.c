/* The forms that take one line and need no header. */
#include "manifest/forms.h"

#include "text/encode.h"

#include <ctype.h>
#include <string.h>

static bool set_name(struct manifest_reader *reader, const char *text, size_t len, bool escaped) {
    if (!append_name(reader, text, len)) {
        return false;
    }
    if (!escaped) {
        return true;
    }
    char *out = reader->name;
    for (const char *in = reader->name; *in; in++) {
        if (*in != '\\') {
            *out++ = *in;
            continue;
        }
        in++;
        if (*in != '\\' && *in != 'n' && *in != 'r') {
            return set_cause(reader, "the name has an escape other than \\\\, \\n and \\r");
        }
        *out++ = *in == '\\' ? '\\' : (*in == 'n' ? '\n' : '\r');
    }
    *out = '\0';
    return true;
}

/* Keeps a complaint about a digest from being the cause given for a line of prose. */
static bool may_be_digest(const char *text, size_t len) {
    return len < 16 ? len > 0 && hex_span(text, len) == len
                    : text[len - 1] != ':' && !memchr(text, '<', len);
}

static bool is_mode(const struct manifest_reader *reader, char mode) {
    return mode == ' ' || mode == '*' ||
           (reader->untagged.type == RULE_SHA3SUM && (mode == 'U' || mode == '^'));
}

/* DIGEST  NAME, DIGEST *NAME, DIGEST NAME, and each of them with an SRI digest. */
enum parsed parse_gnu(struct manifest_reader *reader, const struct line *line) {
    bool escaped = line->text[0] == '\\';
    const char *digest = line->text + escaped;
    size_t digest_len = strcspn(digest, " \t");
    const char *name = digest + digest_len;
    if (*name == '\0' || !may_be_digest(digest, digest_len)) {
        return PARSED_OTHER;
    }
    name++;
    if (is_mode(reader, *name)) {
        reader->entry->mode = *name++;
    }
    if (*name == '\0' || !add_prefixed_digest(reader, digest, digest_len)) {
        return PARSED_OTHER;
    }
    return entry_if(set_name(reader, name, (size_t)(line->text + line->len - name), escaped));
}

static size_t tag_span(const char *text) {
    size_t len = 0;
    while (isalnum((unsigned char)text[len]) || (text[len] && strchr("-/_", text[len]))) {
        len++;
    }
    return len;
}

/* TAG (NAME) = DIGEST, and OpenSSL's TAG(NAME)= DIGEST. */
enum parsed parse_tagged(struct manifest_reader *reader, const struct line *line) {
    bool escaped = line->text[0] == '\\';
    const char *tag_text = line->text + escaped;
    size_t tag_len = tag_span(tag_text);
    const char *open = skip_blanks(tag_text + tag_len);
    const char *close = tag_len > 0 && *open == '(' ? strrchr(open, ')') : NULL;
    const char *equals = close ? skip_blanks(close + 1) : NULL;
    if (!equals || *equals != '=') {
        return PARSED_OTHER;
    }
    reader->cause[0] = '\0';
    const char *digest = skip_blanks(equals + 1);
    struct digest_kind tag;
    return entry_if(
        read_tag(reader, &tag, tag_text, tag_len) &&
        add_digest(reader, &tag, digest, without_final_blanks(digest, strlen(digest))) &&
        set_name(reader, open + 1, (size_t)(close - open - 1), escaped));
}

/* DIGEST */
enum parsed parse_bare(struct manifest_reader *reader, const struct line *line) {
    size_t len = strcspn(line->text, " \t");
    if (*skip_blanks(line->text + len) != '\0' || !may_be_digest(line->text, len) ||
        !add_prefixed_digest(reader, line->text, len)) {
        return PARSED_OTHER;
    }
    return entry_if(name_after_manifest(reader));
}
