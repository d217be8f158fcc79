#include "store/findings.h"

#include <inttypes.h>

#include "blocks/shell.h"
#include "io/progress.h"

static const char *const names[FINDING_COUNT] = {
    [FOUND_INTACT] = "intact",     [FOUND_UNCHANGED] = "unchanged",
    [FOUND_TOUCHED] = "touched",   [FOUND_NEW] = "new",
    [FOUND_EDITED] = "edited",     [FOUND_MOVED] = "moved",
    [FOUND_PRUNED] = "pruned",     [FOUND_MISSING] = "missing",
    [FOUND_BUSY] = "busy",         [FOUND_UNREADABLE] = "unreadable",
    [FOUND_REPAIRED] = "repaired", [FOUND_UNREPAIRED] = "unrepaired",
    [FOUND_DAMAGED] = "damaged"};

/* `next` is a block, and starts at 0. */
struct range {
    uint64_t next, offset, length;
};

static bool next_range(const struct details *details, struct range *range) {
    if (!details->blocks || !block_set_find(details->blocks, &range->next)) {
        return false;
    }
    range->offset = range->next * details->block_len;
    range->next = block_set_gap(details->blocks, range->next);
    uint64_t end = range->next * details->block_len;
    range->length = (end < details->file_size ? end : details->file_size) - range->offset;
    return true;
}

static void print_json(enum finding finding, const char *path, const struct details *details) {
    struct json json = json_begin(stdout);
    json_name(&json, "path", path);
    json_string(&json, "status", names[finding]);
    if (details->from) {
        json_name(&json, "from", details->from);
    }
    if (details->blocks) {
        json_open(&json, "ranges", '[');
        for (struct range range = {0}; next_range(details, &range);) {
            json_open(&json, NULL, '{');
            json_uint(&json, "offset", range.offset);
            json_uint(&json, "length", range.length);
            json_close(&json, '}');
        }
        json_close(&json, ']');
    }
    if (details->cause) {
        json_string(&json, "cause", details->cause);
    }
    json_end(&json);
}

static void print_text(enum finding finding, const char *path, const struct details *details) {
    print_path(path);
    printf(": %s", names[finding]);
    const char *separator = ", bytes ";
    for (struct range range = {0}; next_range(details, &range); separator = ", ") {
        printf("%s%" PRIu64 "-%" PRIu64, separator, range.offset, range.offset + range.length - 1);
    }
    if (details->from) {
        fputs(finding == FOUND_MOVED ? " from " : ", moved from ", stdout);
        print_path(details->from);
    }
    if (details->cause) {
        printf(" (%s)", details->cause);
    }
    putchar('\n');
}

void findings_print(const struct findings *findings, enum finding finding, const char *path,
                    const struct details *details) {
    static const struct details none;
    progress_clear();
    (findings->json ? print_json : print_text)(finding, path, details ? details : &none);
}

void findings_add(struct findings *findings, enum finding finding, const char *path,
                  const struct details *details) {
    findings->counts[finding]++;
    findings_print(findings, finding, path, details);
}

void findings_print_counts(const struct findings *findings) {
    bool any = false;
    for (int i = 0; i < FINDING_COUNT; i++) {
        if (findings->counts[i]) {
            printf("%s%" PRIu64 " %s", any ? ", " : "", findings->counts[i], names[i]);
            any = true;
        }
    }
    puts(any ? "" : "no files");
}

struct json findings_begin_summary(const struct findings *findings, unsigned mask) {
    struct json json = json_begin(stdout);
    json_bool(&json, "summary", true);
    for (int i = 0; i < FINDING_COUNT; i++) {
        if (mask >> i & 1) {
            json_uint(&json, names[i], findings->counts[i]);
        }
    }
    return json;
}
