/* Builds an entry from the pieces that a parser has found. */
#include "manifest/forms.h"

#include "text/encode.h"
#include "text/file_name.h"
#include "text/quote.h"

#include <stdarg.h>
#include <string.h>
#include <strings.h>

bool set_cause(struct manifest_reader *reader, const char *format, ...) {
    if (reader->cause[0] == '\0') {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(reader->cause, sizeof reader->cause, format, arguments);
        va_end(arguments);
    }
    return false;
}

bool read_tag(struct manifest_reader *reader, struct digest_kind *tag, const char *text,
              size_t len) {
    if (parse_tag(tag, text, len) &&
        (!reader->options.drop_in || rule_admits(reader->untagged, tag->alg))) {
        return true;
    }
    char word[TAG_SIZE];
    snprintf(word, sizeof word, "%.*s", (int)len, text);
    return set_cause(reader, "unknown algorithm %s", quoted(word));
}

static size_t count_non_hex(const char *text, size_t len) {
    size_t count = 0;
    for (size_t i = 0; i < len; i++) {
        count += hex_span(text + i, 1) == 0;
    }
    return count;
}

/* Returns the digest's length, or 0 with the cause set. */
static size_t decode_digest(struct manifest_reader *reader, uint8_t *out, const char *text,
                            size_t len) {
    if (len > 0 && hex_decode(out, text, len)) {
        return len / 2;
    }
    /* A word, or hex with a typing error, may happen to be base64. */
    enum { SHORTEST_BASE64 = 16, MOST_TYPING_ERRORS = 2 };
    size_t non_hex = count_non_hex(text, len);
    size_t decoded = non_hex > MOST_TYPING_ERRORS ? base64_decode(out, text, len) : 0;
    if (decoded >= SHORTEST_BASE64) {
        return decoded;
    }
    if (len > 0 && non_hex == 0) {
        set_cause(reader, "the digest has an odd number of hex digits (%zu)", len);
    } else if (len > 0 && non_hex <= MOST_TYPING_ERRORS) {
        set_cause(reader, "character %zu of the digest is not a hex digit",
                  hex_span(text, len) + 1);
    } else {
        set_cause(reader, "the digest is neither hex nor padded base64");
    }
    return 0;
}

static bool refuse_length(struct manifest_reader *reader, struct algorithm_rule rule, bool tagged,
                          size_t len) {
    if (rule.type == RULE_NONE) {
        return set_cause(reader, "no usual algorithm has a digest of %zu hex digits", 2 * len);
    }
    char name[TAG_SIZE];
    rule_name(name, rule);
    bool from_path = !tagged && reader->options.rule.type == RULE_NONE;
    return set_cause(reader, "a digest of %zu hex digits does not fit %s%s", 2 * len, name,
                     from_path ? ", which the checksum file's name calls for" : "");
}

bool add_digest(struct manifest_reader *reader, const struct digest_kind *tag, const char *text,
                size_t len) {
    /* All of an entry's digests come from one line, so they fit. */
    uint8_t *bytes = reader->digests + reader->digest_bytes;
    size_t digest_len = decode_digest(reader, bytes, text, len);
    if (digest_len == 0) {
        return false;
    }
    struct algorithm_rule rule = tag ? (struct algorithm_rule){RULE_EXACT, *tag} : reader->untagged;
    const quern_alg *alg = apply_rule(rule, digest_len);
    if (!alg) {
        return refuse_length(reader, rule, tag != NULL, digest_len);
    }
    struct manifest_entry *entry = reader->entry;
    entry->digests[entry->digest_count++] = (struct manifest_digest){{alg, digest_len}, bytes};
    entry->tagged = tag != NULL;
    entry->by_length = rule.type == RULE_NONE;
    reader->digest_bytes += digest_len;
    return true;
}

static size_t prefix_len(const char *text, size_t len) {
    enum { SRI_PREFIX = sizeof "sha256" - 1 };
    if (len > SRI_PREFIX && text[SRI_PREFIX] == '-' &&
        (strncasecmp(text, "sha256", SRI_PREFIX) == 0 ||
         strncasecmp(text, "sha384", SRI_PREFIX) == 0 ||
         strncasecmp(text, "sha512", SRI_PREFIX) == 0) &&
        !memchr(text, ':', len)) {
        return SRI_PREFIX;
    }
    const char *colon = memchr(text, ':', len);
    return colon ? (size_t)(colon - text) : 0;
}

bool add_prefixed_digest(struct manifest_reader *reader, const char *text, size_t len) {
    size_t prefix = prefix_len(text, len);
    if (prefix == 0) {
        return add_digest(reader, NULL, text, len);
    }
    struct digest_kind tag;
    return read_tag(reader, &tag, text, prefix) &&
           add_digest(reader, &tag, text + prefix + 1, len - prefix - 1);
}

bool gather_digits(struct manifest_reader *reader, const char *text) {
    for (text = skip_blanks(text); *text; text = skip_blanks(text + 1)) {
        if (reader->gathered_len == sizeof reader->gathered) {
            return set_cause(reader, "the digest is too long");
        }
        reader->gathered[reader->gathered_len++] = *text;
    }
    return true;
}

bool append_name(struct manifest_reader *reader, const char *text, size_t len) {
    if (reader->name_len + len == 0) {
        return set_cause(reader, "the file name is missing");
    }
    if (len > MANIFEST_MAX_LINE - reader->name_len) {
        return set_cause(reader, "the file name is longer than 1 MiB");
    }
    memcpy(reader->name + reader->name_len, text, len);
    reader->name_len += len;
    reader->name[reader->name_len] = '\0';
    return true;
}

bool name_after_manifest(struct manifest_reader *reader) {
    reader->cause[0] = '\0';
    if (reader->entries + reader->malformed > 0 || lines_peek(&reader->lines)->type == LINE_TEXT) {
        return set_cause(reader, "a digest with no file name must be the only entry");
    }
    if (reader->options.bare_name) {
        return append_name(reader, reader->options.bare_name, strlen(reader->options.bare_name));
    }
    const char *path = reader->options.path ? reader->options.path : "";
    size_t start = folder_part_len(path);
    /* x.iso.sha256.txt loses two extensions. */
    size_t end =
        rule_from_file_name(path).type == RULE_NONE ? strlen(path) : without_text_suffix(path);
    const char *dot = memrchr(path + start, '.', end - start);
    if (!dot || dot == path + start) {
        return set_cause(reader, "the digest has no file name: call the checksum file "
                                 "FILE.sha256 or the like, or use --expect DIGEST FILE");
    }
    /* A file that is called "-" is not standard input. */
    bool is_dash = dot == path + 1 && path[0] == '-';
    return is_dash ? append_name(reader, "./-", 3)
                   : append_name(reader, path, (size_t)(dot - path));
}
