/* How checksum files name algorithms: by a tag, by the file's name, or by the digest's length. */
#ifndef QUERN_CLI_MANIFEST_ALGORITHM_H
#define QUERN_CLI_MANIFEST_ALGORITHM_H

#include <quern/quern.h>
#include <stdbool.h>

struct digest_kind {
    const quern_alg *alg;
    size_t len; /* bytes */
};

static inline bool same_kind(struct digest_kind a, struct digest_kind b) {
    return a.alg == b.alg && a.len == b.len;
}

enum { TAG_SIZE = 40 };

/* "SHA256", "BLAKE2b", and with the bits if the length is not the default: "BLAKE2b-256". */
void digest_tag(char tag[TAG_SIZE], struct digest_kind kind);

/* Takes the library's names and other tools' tags, in any case, with or without "-BITS". With no
 * bits, `len` is 0. False if the algorithm is unknown or has no output of that length. */
bool parse_tag(struct digest_kind *kind, const char *text, size_t text_len);

/* The algorithm that an untagged digest of `len` bytes is taken for, or NULL. GNU lines are safe
 * to write only when this gives the algorithm back. */
const quern_alg *algorithm_of_length(size_t len);

/* What is known of an algorithm before its digest is seen. All zero: nothing. */
struct algorithm_rule {
    enum {
        RULE_NONE,
        RULE_EXACT,    /* kind.alg, at kind.len or, if that is 0, as its bare tag would mean */
        RULE_ANY_SIZE, /* kind.alg at the digest's length */
        RULE_SHA3,     /* the SHA-3 of the digest's length */
        RULE_SHA3SUM   /* the same, or SHAKE at the lengths that sha3sum writes */
    } type;
    struct digest_kind kind;
};

/* From a word that a user or a file's name gives: a tag, "b2", "b3" or "sha3". */
struct algorithm_rule rule_from_word(const char *word, size_t len);
/* From a name such as SHA256SUMS, B2SUMS.txt or x.iso.md5. */
struct algorithm_rule rule_from_file_name(const char *path);
/* The algorithm of a digest of `len` bytes under the rule, or NULL if the length does not fit. */
const quern_alg *apply_rule(struct algorithm_rule rule, size_t len);
/* Whether a drop-in name with this rule takes a line tagged with `alg`. */
bool rule_admits(struct algorithm_rule rule, const quern_alg *alg);
/* For messages. The rule is not RULE_NONE. */
void rule_name(char name[TAG_SIZE], struct algorithm_rule rule);

/* The length of `path` without a final ".txt" or ".asc". */
size_t without_text_suffix(const char *path);

#endif
