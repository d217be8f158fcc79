/* A drop-in name with --check. */
#include "check/checker.h"
#include "check/tally.h"
#include "command.h"
#include "dropin/tool.h"
#include "io/memory.h"
#include "text/message.h"
#include "text/quote.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct verifier {
    const struct verifying *verifying;
    bool terminal;
    int status;
    /* Of the current list. */
    struct tally tally;
    bool list_failed;
};

static void put_verdict(const struct verifier *verifier, const char *name, const char *result) {
    enum dialect dialect = verifier->verifying->dialect;
    if (verifier->verifying->status_only) {
        return;
    }
    if (dialect == DIALECT_GNU || verifier->terminal) {
        put_result(name, result, verifier->terminal);
    } else if (dialect == DIALECT_B3SUM && strpbrk(name, "\\\n\r")) {
        putchar('\\');
        put_escaped(stdout, name, false);
        printf(": %s\n", result);
    } else {
        printf("%s: %s\n", name, result);
    }
}

static void add_unreadable(struct verifier *verifier, const char *name, int error) {
    enum dialect dialect = verifier->verifying->dialect;
    if (error == ENOENT && verifier->verifying->ignore_missing) {
        return;
    }
    if (dialect == DIALECT_B3SUM) {
        char result[300];
        snprintf(result, sizeof result, "FAILED (%s)", describe_error(dialect, error));
        put_verdict(verifier, name, result);
        verifier->tally.mismatched++;
    } else {
        report_file(dialect, name, describe_error(dialect, error));
        put_verdict(verifier, name, "FAILED open or read");
        verifier->tally.unreadable++;
    }
}

static void add_malformed(struct verifier *verifier, const struct verdict *verdict) {
    const struct verifying *verifying = verifier->verifying;
    verifier->tally.malformed++;
    if (verifying->warn) {
        char tag[TAG_SIZE] = "SHA3";
        if (verifying->rule.kind.alg) {
            digest_tag(tag, verifying->rule.kind);
        }
        char text[128];
        snprintf(text, sizeof text, "%" PRIu64 ": improperly formatted %s checksum line",
                 verdict->entry->line, tag);
        report_file(verifying->dialect, verdict->list->label, text);
    }
}

/* Returns whether the list passed. */
static bool close_list(const struct verifier *verifier, const struct check_list *list) {
    const struct verifying *verifying = verifier->verifying;
    const struct tally *tally = &verifier->tally;
    if (list->entries == 0) {
        report_file(verifying->dialect, list->label,
                    verifying->dialect == DIALECT_SHA3SUM
                        ? "no properly formatted SHA3 checksum lines found"
                        : "no properly formatted checksum lines found");
        return false;
    }
    if (!verifying->status_only) {
        report_warnings(tally);
        if (verifying->ignore_missing && tally->matched == 0) {
            report_file(verifying->dialect, list->label, "no file was verified");
        }
    }
    return tally->matched > 0 && tally->mismatched == 0 && tally->unreadable == 0 &&
           (tally->malformed == 0 || !verifying->strict);
}

static void on_verdict(void *user, const struct verdict *verdict) {
    struct verifier *verifier = user;
    enum dialect dialect = verifier->verifying->dialect;
    switch (verdict->outcome) {
    case CHECK_OK:
        verifier->tally.matched++;
        if (!verifier->verifying->quiet) {
            put_verdict(verifier, verdict->entry->name, "OK");
        }
        break;
    case CHECK_MISMATCH:
        verifier->tally.mismatched++;
        put_verdict(verifier, verdict->entry->name, "FAILED");
        break;
    case CHECK_UNREADABLE:
        add_unreadable(verifier, verdict->entry->name, verdict->error);
        break;
    case CHECK_MALFORMED:
        add_malformed(verifier, verdict);
        break;
    case CHECK_LIST_FAILED:
        verifier->list_failed = true;
        report_file(dialect, verdict->list->label,
                    verdict->list->read_failed && dialect == DIALECT_GNU ? "read error"
                                                                         : verdict->entry->cause);
        break;
    case CHECK_LIST_END:
        if (verifier->list_failed || !close_list(verifier, verdict->list)) {
            verifier->status = STATUS_FAILED;
        }
        verifier->tally = (struct tally){0};
        verifier->list_failed = false;
        free(verdict->list);
        break;
    }
}

int verify_lists(const struct verifying *verifying, char *const *operands) {
    struct verifier verifier = {.verifying = verifying, .terminal = isatty(STDOUT_FILENO)};
    struct checker *checker = checker_open(&(struct checker_options){
        .threads = verifying->threads, .on_verdict = on_verdict, .user = &verifier});
    for (operands = or_standard_input(operands); *operands; operands++) {
        bool is_stdin = strcmp(*operands, "-") == 0;
        struct check_list *list = must_allocate_zeroed(sizeof *list);
        list->label = is_stdin ? "standard input" : *operands;
        list->options = (struct manifest_options){.rule = verifying->rule, .drop_in = true};
        checker_add_list(checker, list, is_stdin ? stdin : fopen(*operands, "re"));
    }
    checker_close(checker);
    return verifier.status;
}
