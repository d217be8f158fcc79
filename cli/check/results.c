#include "check/results.h"

#include "check/names.h"
#include "command.h"
#include "io/memory.h"
#include "text/json.h"
#include "text/message.h"
#include "text/quote.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The recap is for a person, and must not make memory grow with the list. */
enum { RECAP_MAX_FAILURES = 100, RECAP_MAX_BYTES = 1 << 20 };

static void count_failure(struct results *results, const char *name, const char *what) {
    if (++results->failures > RECAP_MAX_FAILURES || results->status_only) {
        return;
    }
    if (!results->recap) {
        results->recap = must_have(open_memstream(&results->recap_text, &results->recap_len));
    }
    fputs("  ", results->recap);
    if (strlen(name) > RECAP_MAX_BYTES / RECAP_MAX_FAILURES) {
        fputs(quoted(name), results->recap);
    } else {
        put_quoted(results->recap, name);
    }
    fprintf(results->recap, ": %s\n", what);
}

static struct json begin_record(const char *path, const char *status) {
    struct json json = json_begin(stdout);
    if (path) {
        json_name(&json, "path", path);
    }
    json_string(&json, "status", status);
    return json;
}

/* Of a hashdeep row's digests, it shows the first that differs, or else the last. */
static void put_digest_members(struct json *json, const struct verdict *verdict) {
    const struct manifest_digest *digest = verdict->entry->digests;
    const struct manifest_digest *last = digest + verdict->entry->digest_count - 1;
    const uint8_t *actual = verdict->actual;
    while (digest < last && actual && memcmp(actual, digest->bytes, digest->kind.len) == 0) {
        actual += digest++->kind.len;
    }
    json_string(json, "algorithm", quern_alg_describe(digest->kind.alg)->name);
    json_hex(json, "expected", digest->bytes, digest->kind.len);
    if (actual) {
        json_hex(json, "digest", actual, digest->kind.len);
        json_uint(json, "size", verdict->size);
    }
}

static void put_record(const struct verdict *verdict, const char *status) {
    const struct manifest_entry *entry = verdict->entry;
    struct json json = begin_record(entry->name, status);
    if (entry->name) {
        put_digest_members(&json, verdict);
    }
    if (entry->cause || verdict->error) {
        json_string(&json, "error",
                    entry->cause ? entry->cause : pipeline_strerror(verdict->error));
    }
    json_name(&json, "manifest", verdict->list->label);
    if (entry->line) {
        json_uint(&json, "line", entry->line);
    }
    json_end(&json);
}

static void put_verdict(const struct results *results, const struct verdict *verdict,
                        const char *text, const char *status) {
    if (results->status_only) {
        return;
    }
    if (results->json) {
        put_record(verdict, status);
    } else if (text) {
        put_result(verdict->entry->name, text, results->terminal);
    }
}

static void add_bad_line(struct results *results, const struct verdict *verdict) {
    bool malformed = verdict->outcome == CHECK_MALFORMED;
    char what[1100];
    if (verdict->entry->line) {
        snprintf(what, sizeof what, "line %" PRIu64 ": %s", verdict->entry->line,
                 verdict->entry->cause);
    } else {
        snprintf(what, sizeof what, "%s", verdict->entry->cause);
    }
    if (!malformed || !results->status_only) {
        report_name(verdict->list->label, "%s", what);
    }
    put_verdict(results, verdict, NULL, malformed ? "malformed" : "error");
    results->tally.malformed += malformed;
    count_failure(results, verdict->list->label, what);
}

static uint32_t guess_bit(const struct manifest_entry *entry) {
    return entry->by_length ? UINT32_C(1) << entry->digests[0].kind.len / 4 : 0;
}

void results_add(struct results *results, const struct verdict *verdict) {
    switch (verdict->outcome) {
    case CHECK_OK:
        results->tally.matched++;
        results->guesses_right |= guess_bit(verdict->entry);
        if (!results->quiet) {
            put_verdict(results, verdict, "OK", "ok");
        }
        break;
    case CHECK_MISMATCH:
        results->tally.mismatched++;
        results->guesses_wrong |= guess_bit(verdict->entry);
        put_verdict(results, verdict, "FAILED", "failed");
        count_failure(results, verdict->entry->name, "FAILED");
        break;
    case CHECK_UNREADABLE:
        results->tally.unreadable++;
        report_name(verdict->entry->name, "%s", pipeline_strerror(verdict->error));
        count_failure(results, verdict->entry->name, "FAILED open or read");
        put_verdict(results, verdict, "FAILED open or read",
                    means_missing(verdict->error) ? "missing" : "unreadable");
        break;
    default:
        add_bad_line(results, verdict);
    }
}

void results_skip(struct results *results, const struct verdict *verdict) {
    if (!results->status_only) {
        report_name(verdict->entry->name, "skipped: a checksum file cannot hold its own digest");
    }
    put_verdict(results, verdict, NULL, "skipped");
}

static void suggest_algorithms(const char *label, size_t len) {
    const quern_alg *guess = algorithm_of_length(len);
    char others[512] = "";
    const quern_alg *alg;
    for (size_t i = 0; (alg = quern_alg_at(i)); i++) {
        const quern_alg_info *info = quern_alg_describe(alg);
        bool short_blake2b = strcmp(info->name, "blake2b") == 0 && len >= 28 && len < info->out_len;
        if (alg != guess && info->standing != QUERN_KEYED_ONLY &&
            (info->out_len == len || short_blake2b)) {
            char tag[TAG_SIZE];
            digest_tag(tag, (struct digest_kind){alg, len});
            size_t used = strlen(others);
            snprintf(others + used, sizeof others - used, "%s%s", used ? ", " : "", tag);
        }
    }
    if (*others) {
        char tag[TAG_SIZE];
        digest_tag(tag, (struct digest_kind){guess, len});
        report_name(label,
                    "no digest of %zu hex digits matched as %s; if it is one of %s, say so with -a",
                    2 * len, tag, others);
    }
}

void results_end_list(struct results *results, const struct check_list *list) {
    uint32_t always_wrong = results->guesses_wrong & ~results->guesses_right;
    results->guesses_right = results->guesses_wrong = 0;
    if (results->status_only) {
        return;
    }
    for (size_t len = 0; always_wrong; len += 4, always_wrong >>= 1) {
        if (always_wrong & 1) {
            suggest_algorithms(list->label, len);
        }
    }
    if (list->clearsigned) {
        report_name(list->label, "the PGP signature was not verified; use gpg --verify for that");
    }
}

void results_add_finding(struct results *results, enum finding finding, const char *name,
                         const char *old_name) {
    static const char *const texts[] = {"ADDED", "MISSING", "MOVED"};
    static const char *const statuses[] = {"added", "missing", "moved"};
    results->findings[finding]++;
    count_failure(results, name, texts[finding]);
    if (results->status_only) {
        return;
    }
    if (results->json) {
        struct json json = begin_record(name, statuses[finding]);
        if (old_name) {
            json_name(&json, "from", old_name);
        }
        json_end(&json);
    } else if (old_name) {
        put_checked_name(name, results->terminal);
        fputs(": MOVED from ", stdout);
        put_checked_name(old_name, results->terminal);
        putchar('\n');
    } else {
        put_result(name, texts[finding], results->terminal);
    }
}

void results_add_problem(struct results *results, const char *name, const char *cause) {
    report_name(name, "%s", cause);
    count_failure(results, name, cause);
    if (results->json && !results->status_only) {
        struct json json = begin_record(name, "error");
        json_string(&json, "error", cause);
        json_end(&json);
    }
}

static void report_recap(struct results *results) {
    fclose(results->recap);
    report("%" PRIu64 " failure%s:", results->failures, results->failures == 1 ? "" : "s");
    fputs(must_have(results->recap_text), stderr);
    free(results->recap_text);
    if (results->failures > RECAP_MAX_FAILURES) {
        fprintf(stderr, "  and %" PRIu64 " more; --quiet prints just the failures\n",
                results->failures - RECAP_MAX_FAILURES);
    }
}

int results_finish(struct results *results, bool audited) {
    if (results->recap) {
        report_recap(results);
    }
    if (!results->status_only) {
        report_warnings(&results->tally);
    }
    if (audited && !results->status_only && (!results->quiet || results->failures)) {
        report("audit: %" PRIu64 " OK, %" PRIu64 " changed, %" PRIu64 " added, %" PRIu64
               " missing, %" PRIu64 " moved",
               results->tally.matched, results->tally.mismatched, results->findings[FINDING_ADDED],
               results->findings[FINDING_MISSING], results->findings[FINDING_MOVED]);
    }
    return results->failures ? STATUS_FAILED : STATUS_OK;
}
