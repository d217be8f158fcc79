#include "text/options.h"

#include "text/message.h"
#include "text/quote.h"

#include <inttypes.h>
#include <quern/quern.h>
#include <string.h>
#include <strings.h>

const char *parse_digits(uint64_t *value, const char *text) {
    const char *next = text;
    for (*value = 0; *next >= '0' && *next <= '9'; next++) {
        unsigned digit = (unsigned)(*next - '0');
        if (*value > (UINT64_MAX - digit) / 10) {
            return NULL;
        }
        *value = *value * 10 + digit;
    }
    return next == text ? NULL : next;
}

bool parse_count(uint64_t *value, const char *text) {
    const char *rest = parse_digits(value, text);
    return rest && *rest == '\0';
}

bool parse_size(uint64_t *value, const char *text) {
    static const char units[] = "KkMmGgTt";
    const char *rest = parse_digits(value, text);
    if (!rest) {
        return false;
    }
    const char *unit = *rest ? strchr(units, *rest) : NULL;
    if (unit) {
        unsigned shift = 10 * (1 + (unsigned)(unit - units) / 2);
        if (*value > UINT64_MAX >> shift) {
            return false;
        }
        *value <<= shift;
        rest++;
    }
    return *rest == '\0' || strcasecmp(rest, "B") == 0 || (unit && strcasecmp(rest, "iB") == 0);
}

static bool refuse(const char *option, const char *text, const char *wanted, uint64_t min,
                   uint64_t max) {
    if (max == UINT64_MAX) {
        usage_error("%s needs %s of %" PRIu64 " or more, not %s", option, wanted, min,
                    quoted(text));
    } else {
        usage_error("%s needs %s from %" PRIu64 " to %" PRIu64 ", not %s", option, wanted, min, max,
                    quoted(text));
    }
    return false;
}

bool option_count(uint64_t *value, const char *option, const char *text, uint64_t min,
                  uint64_t max) {
    return (parse_count(value, text) && *value >= min && *value <= max) ||
           refuse(option, text, "a whole number", min, max);
}

bool option_size(uint64_t *value, const char *option, const char *text, uint64_t min,
                 uint64_t max) {
    return (parse_size(value, text) && *value >= min && *value <= max) ||
           refuse(option, text, "a size in bytes (K, M, G or T may follow)", min, max);
}

bool option_jobs(unsigned *threads, const char *text) {
    uint64_t count = 0;
    bool valid = option_count(&count, "--jobs", text, 1, PIPELINE_MAX_THREADS);
    *threads = (unsigned)count;
    return valid;
}

bool option_disk(enum disk_kind *disk, const char *text) {
    if (!disk_kind_parse(text, disk)) {
        usage_error("--disk takes auto, hdd or ssd, not %s", quoted(text));
        return false;
    }
    return true;
}

static bool is_word(const char *text, size_t len, const char *word) {
    return word && strlen(word) == len && strncasecmp(text, word, len) == 0;
}

static bool find_cpu_feature(unsigned *features, const char *name, size_t len) {
    for (unsigned bit = 1; bit; bit <<= 1) {
        if (is_word(name, len, quern_cpu_feature_name(bit))) {
            *features = bit;
            return true;
        }
    }
    *features = is_word(name, len, "all") ? ~0U : 0;
    return *features || is_word(name, len, "none");
}

static void report_cpu_features(const char *source, const char *text) {
    char known[256] = "";
    for (unsigned bit = 1; bit; bit <<= 1) {
        const char *name = quern_cpu_feature_name(bit);
        if (name) {
            size_t used = strlen(known);
            snprintf(known + used, sizeof known - used, "%s, ", name);
        }
    }
    report("%s: unknown CPU feature in %s; the names are %sall and none", source, quoted(text),
           known);
}

bool option_cpu_features(unsigned *mask, const char *source, const char *text) {
    static const char separators[] = ", ";
    const char *word = text + strspn(text, separators);
    *mask = *word == '-' || *word == '\0' ? ~0U : 0;
    while (*word) {
        bool drop = *word == '-';
        word += drop;
        size_t len = strcspn(word, separators);
        unsigned features;
        if (!find_cpu_feature(&features, word, len)) {
            report_cpu_features(source, text);
            return false;
        }
        *mask = drop ? *mask & ~features : *mask | features;
        word += len + strspn(word + len, separators);
    }
    return true;
}
