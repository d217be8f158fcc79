#include "manifest/algorithm.h"

#include "text/file_name.h"
#include "text/options.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Other tools' tags: OpenSSL, shasum, FreeBSD, and the standards' own hyphens. */
static const struct {
    const char *spelling, *name;
} spellings[] = {
    {"sha-1", "sha1"},
    {"sha-224", "sha224"},
    {"sha-256", "sha256"},
    {"sha-384", "sha384"},
    {"sha-512", "sha512"},
    {"sha2-224", "sha224"},
    {"sha2-256", "sha256"},
    {"sha2-384", "sha384"},
    {"sha2-512", "sha512"},
    {"sha2-512/224", "sha512-224"},
    {"sha2-512/256", "sha512-256"},
    {"sha512/224", "sha512-224"},
    {"sha512/256", "sha512-256"},
    {"sha-512/224", "sha512-224"},
    {"sha-512/256", "sha512-256"},
    {"sha512t224", "sha512-224"},
    {"sha512t256", "sha512-256"},
    {"shake-128", "shake128"},
    {"shake-256", "shake256"},
};

static bool is_blake2(const quern_alg *alg) {
    return strncmp(quern_alg_describe(alg)->name, "blake2", 6) == 0;
}

void digest_tag(char tag[TAG_SIZE], struct digest_kind kind) {
    const quern_alg_info *info = quern_alg_describe(kind.alg);
    if (kind.len == 0 || kind.len == info->out_len) {
        snprintf(tag, TAG_SIZE, "%s", info->name);
    } else {
        snprintf(tag, TAG_SIZE, "%s-%zu", info->name, 8 * kind.len);
    }
    size_t capitals = is_blake2(kind.alg) ? strlen("BLAKE") : strlen(tag);
    for (size_t i = 0; i < capitals; i++) {
        tag[i] = (char)toupper((unsigned char)tag[i]);
    }
}

static const quern_alg *find_spelling(const char *lower_case) {
    const quern_alg *alg = quern_alg_find(lower_case);
    for (size_t i = 0; !alg && i < COUNT(spellings); i++) {
        if (strcmp(lower_case, spellings[i].spelling) == 0) {
            alg = quern_alg_find(spellings[i].name);
        }
    }
    return alg;
}

static bool has_length(const quern_alg *alg, uint64_t len) {
    const quern_alg_info *info = quern_alg_describe(alg);
    return len > 0 && len >= info->min_out_len && len <= info->max_out_len;
}

bool parse_tag(struct digest_kind *kind, const char *text, size_t text_len) {
    char name[TAG_SIZE];
    if (text_len >= sizeof name) {
        return false;
    }
    for (size_t i = 0; i < text_len; i++) {
        name[i] = (char)tolower((unsigned char)text[i]);
    }
    name[text_len] = '\0';
    *kind = (struct digest_kind){find_spelling(name), 0};
    if (kind->alg) {
        return true;
    }
    char *dash = strrchr(name, '-');
    uint64_t bits;
    if (!dash || !parse_count(&bits, dash + 1) || bits % 8 != 0) {
        return false;
    }
    *dash = '\0';
    *kind = (struct digest_kind){find_spelling(name), (size_t)(bits / 8)};
    return kind->alg && has_length(kind->alg, bits / 8);
}

const quern_alg *algorithm_of_length(size_t len) {
    static const char *const names[] = {
        [16] = "md5",    [20] = "sha1",   [28] = "sha224",
        [32] = "sha256", [48] = "sha384", [64] = "sha512",
    };
    return len < COUNT(names) && names[len] ? quern_alg_find(names[len]) : NULL;
}

struct algorithm_rule rule_from_word(const char *word, size_t len) {
    struct algorithm_rule rule = {RULE_NONE, {NULL, 0}};
    if (len == 4 && strncasecmp(word, "sha3", len) == 0) {
        rule.type = RULE_SHA3;
        return rule;
    }
    if (len == 2 && tolower((unsigned char)word[0]) == 'b' && (word[1] == '2' || word[1] == '3')) {
        word = word[1] == '2' ? "blake2b" : "blake3";
        len = strlen(word);
    }
    if (parse_tag(&rule.kind, word, len)) {
        rule.type = rule.kind.len == 0 && is_blake2(rule.kind.alg) ? RULE_ANY_SIZE : RULE_EXACT;
    }
    return rule;
}

static bool drop_suffix(const char *text, size_t *len, const char *suffix) {
    size_t suffix_len = strlen(suffix);
    if (*len < suffix_len || strncasecmp(text + *len - suffix_len, suffix, suffix_len) != 0) {
        return false;
    }
    *len -= suffix_len;
    return true;
}

size_t without_text_suffix(const char *path) {
    size_t len = strlen(path);
    if (!drop_suffix(path, &len, ".txt")) {
        drop_suffix(path, &len, ".asc");
    }
    return len;
}

struct algorithm_rule rule_from_file_name(const char *path) {
    const char *name = last_component(path);
    size_t len = without_text_suffix(name);
    bool says_sum = drop_suffix(name, &len, "sums") || drop_suffix(name, &len, "sum");
    /* From the left, so that the longest word wins. */
    for (size_t start = 0; start < len; start++) {
        if (says_sum || (start > 0 && name[start - 1] == '.')) {
            struct algorithm_rule rule = rule_from_word(name + start, len - start);
            if (rule.type != RULE_NONE) {
                return rule;
            }
        }
    }
    return (struct algorithm_rule){RULE_NONE, {NULL, 0}};
}

static bool fits_exactly(struct digest_kind kind, size_t len) {
    const quern_alg_info *info = quern_alg_describe(kind.alg);
    if (!(info->flags & QUERN_ALG_XOF)) {
        return len == (kind.len ? kind.len : info->out_len);
    }
    /* The start of an XOF's output is a valid output too, so a cut-off line would pass. */
    if (strcmp(info->name, "blake3") == 0 && len < 32) {
        return false;
    }
    return kind.len ? len == kind.len : len >= 16;
}

static const quern_alg *sha3_of_length(size_t len) {
    static const char *const names[] = {
        [28] = "sha3-224", [32] = "sha3-256", [48] = "sha3-384", [64] = "sha3-512"};
    return len < COUNT(names) && names[len] ? quern_alg_find(names[len]) : NULL;
}

const quern_alg *apply_rule(struct algorithm_rule rule, size_t len) {
    switch (rule.type) {
    case RULE_EXACT:
        return fits_exactly(rule.kind, len) ? rule.kind.alg : NULL;
    case RULE_ANY_SIZE:
        return has_length(rule.kind.alg, len) ? rule.kind.alg : NULL;
    case RULE_SHA3SUM:
        if (len == 168 || len == 136) {
            return quern_alg_find(len == 168 ? "shake128" : "shake256");
        }
        return sha3_of_length(len);
    case RULE_SHA3:
        return sha3_of_length(len);
    default:
        return algorithm_of_length(len);
    }
}

bool rule_admits(struct algorithm_rule rule, const quern_alg *alg) {
    const char *name = quern_alg_describe(alg)->name;
    if (rule.type == RULE_SHA3SUM) {
        return strncmp(name, "sha3-", 5) == 0 || strncmp(name, "shake", 5) == 0;
    }
    return rule.type == RULE_ANY_SIZE ? is_blake2(alg) : alg == rule.kind.alg;
}

void rule_name(char name[TAG_SIZE], struct algorithm_rule rule) {
    if (rule.kind.alg) {
        digest_tag(name, rule.kind);
    } else {
        memcpy(name, "SHA-3", sizeof "SHA-3");
    }
}
