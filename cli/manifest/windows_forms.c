/* The output of certutil and of PowerShell's Get-FileHash. */
#include "manifest/forms.h"

#include <string.h>

static const char *peek_text(struct manifest_reader *reader) {
    const struct line *next = lines_peek(&reader->lines);
    return next->type == LINE_TEXT ? next->text : "";
}

static bool read_certutil_digest(struct manifest_reader *reader, const struct digest_kind *tag) {
    const char *digits = peek_text(reader);
    if (*digits == '\0' || digits[strspn(digits, "0123456789abcdefABCDEF \t")] != '\0') {
        return set_cause(reader, "no digest follows this certutil heading");
    }
    lines_take(&reader->lines);
    bool spaced = digits[1] != '\0' && is_blank(digits[2]);
    bool complete = gather_digits(reader, digits) && tag->alg &&
                    add_digest(reader, tag, reader->gathered, reader->gathered_len);

    /* Older Windows writes "hash of file NAME", and is known by its spaces between bytes. */
    const char *short_name = after_prefix(reader->name, "file ");
    if (short_name && *short_name) {
        *(spaced ? &reader->entry->name : &reader->entry->other_name) = short_name;
    }
    const char *closing = peek_text(reader);
    if (after_prefix(closing, "CertUtil: ") && !strstr(closing, "FAILED")) {
        lines_take(&reader->lines);
    }
    return complete;
}

/* TAG hash of NAME:
 * HEX
 * CertUtil: -hashfile command completed successfully. */
enum parsed parse_certutil(struct manifest_reader *reader, const struct line *line) {
    if (after_prefix(line->text, "CertUtil: ") && strstr(line->text, "FAILED")) {
        return entry_if(set_cause(reader, "certutil failed to hash a file"));
    }
    size_t tag_len = strcspn(line->text, " ");
    const char *name = after_prefix(line->text + tag_len, " hash of ");
    size_t name_len = name ? without_final_blanks(name, strlen(name)) : 0;
    if (name_len < 2 || name[name_len - 1] != ':') {
        return PARSED_OTHER;
    }
    struct digest_kind tag;
    if (!read_tag(reader, &tag, line->text, tag_len)) {
        tag.alg = NULL;
    }
    return entry_if(append_name(reader, name, name_len - 1) && read_certutil_digest(reader, &tag));
}

/* PowerShell fits its output to the window. */
static bool is_whole(struct manifest_reader *reader, const char *text, size_t len) {
    static const char *const ellipses[] = {"...", "\xE2\x80\xA6"};
    for (size_t i = 0; i < 2 && len >= 3; i++) {
        if (memcmp(text + len - 3, ellipses[i], 3) == 0 || memcmp(text, ellipses[i], 3) == 0) {
            return set_cause(reader, "PowerShell cut this line short with '...'; "
                                     "write the list with Get-FileHash | Format-List");
        }
    }
    return true;
}

static bool is_table_header(const char *text) {
    static const char *const words[] = {"Algorithm", "Hash", "Path"};
    for (size_t i = 0; i < 3; i++) {
        text = after_prefix(text, words[i]);
        if (!text) {
            return false;
        }
        text = skip_blanks(text);
    }
    return *text == '\0';
}

/* Algorithm  Hash  Path
 * ---------  ----  ----
 * TAG        HEX   PATH */
enum parsed parse_file_hash_table(struct manifest_reader *reader, const struct line *line) {
    if (is_table_header(line->text)) {
        reader->in_file_hash_table = true;
        const char *rule = peek_text(reader);
        if (*rule == '-' && rule[strspn(rule, "- \t")] == '\0') {
            lines_take(&reader->lines);
        }
        return PARSED_NOTHING;
    }
    size_t tag_len = strcspn(line->text, " \t");
    const char *digest = skip_blanks(line->text + tag_len);
    size_t digest_len = strcspn(digest, " \t");
    struct digest_kind tag;
    if (!reader->in_file_hash_table || digest_len < 16 ||
        !read_tag(reader, &tag, line->text, tag_len)) {
        return PARSED_OTHER;
    }
    const char *path = skip_blanks(digest + digest_len);
    size_t path_len = without_final_blanks(path, strlen(path));
    return entry_if(is_whole(reader, digest, digest_len) && is_whole(reader, path, path_len) &&
                    add_digest(reader, &tag, digest, digest_len) &&
                    append_name(reader, path, path_len));
}

/* The value in "KEY : VALUE", or NULL. */
static const char *field_value(const char *text, const char *key) {
    const char *rest = after_prefix(text, key);
    rest = rest && is_blank(*rest) ? after_prefix(skip_blanks(rest), ":") : NULL;
    return rest ? skip_blanks(rest) : NULL;
}

static bool append_path(struct manifest_reader *reader, const char *text) {
    return append_name(reader, text, strlen(text));
}

/* A long value goes on in lines that are indented to its column. */
static bool read_field(struct manifest_reader *reader, const char *key,
                       bool (*append)(struct manifest_reader *, const char *)) {
    const char *value = field_value(peek_text(reader), key);
    if (!value) {
        return set_cause(reader, "this Get-FileHash record has no %s line", key);
    }
    struct line first = lines_take(&reader->lines);
    size_t column = first.indent + (size_t)(value - first.text);
    bool complete = append(reader, value);
    while (*peek_text(reader) && lines_peek(&reader->lines)->indent == column) {
        complete = append(reader, lines_take(&reader->lines).text) && complete;
    }
    return complete;
}

/* Algorithm : TAG
 * Hash      : HEX
 * Path      : PATH */
enum parsed parse_file_hash_list(struct manifest_reader *reader, const struct line *line) {
    const char *tag_text = field_value(line->text, "Algorithm");
    if (!tag_text) {
        return PARSED_OTHER;
    }
    struct digest_kind tag;
    bool known = read_tag(reader, &tag, tag_text, without_final_blanks(tag_text, strlen(tag_text)));
    if (!read_field(reader, "Hash", gather_digits) || !read_field(reader, "Path", append_path)) {
        return PARSED_MALFORMED;
    }
    reader->name_len = without_final_blanks(reader->name, reader->name_len);
    reader->name[reader->name_len] = '\0';
    return entry_if(known && is_whole(reader, reader->name, reader->name_len) &&
                    add_digest(reader, &tag, reader->gathered, reader->gathered_len));
}
