#include "check/run.h"

#include "check/audit.h"
#include "check/lists.h"
#include "check/names.h"
#include "command.h"
#include "io/memory.h"
#include "io/path.h"
#include "io/survey.h"
#include "text/file_name.h"
#include "text/message.h"
#include "text/quote.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct run {
    const struct check_settings *settings;
    struct list_source source;
    struct results results;
    struct audit *audit;
    bool *only_found;
    char *resolved_name;
    uint64_t selected, left_to_other_shards;
    uint64_t failures_before_list;
    const char *list_elsewhere; /* the first whose missing files lie beside it */
};

static bool is_wanted(struct run *run, const char *written, const char *resolved) {
    bool wanted = run->settings->only_count == 0;
    for (size_t i = 0; i < run->settings->only_count; i++) {
        const char *only = without_dot_slash(run->settings->only[i]);
        if (strcmp(only, without_dot_slash(written)) == 0 ||
            strcmp(only, without_dot_slash(resolved)) == 0) {
            wanted = run->only_found[i] = true;
        }
    }
    return wanted;
}

static bool select_entry(void *user, struct check_list *list, struct manifest_entry *entry) {
    struct run *run = user;
    const char *written = entry->name;
    entry->name = resolve_name(entry, &run->resolved_name);
    if (!is_wanted(run, written, entry->name)) {
        return false;
    }
    if (run->audit) {
        audit_listed(run->audit, list, written, entry->name);
    }
    bool owned = shard_owns(&run->settings->shard, written);
    run->selected += owned;
    run->left_to_other_shards += !owned;
    return owned;
}

static bool names_own_list(const struct verdict *verdict) {
    const struct stat *list = &verdict->list->status;
    struct stat file;
    return S_ISREG(list->st_mode) && strcmp(verdict->entry->name, "-") != 0 &&
           path_stat(AT_FDCWD, verdict->entry->name, &file, 0) == 0 && same_version(&file, list);
}

static void end_list(struct run *run, const struct check_list *list) {
    /* A shard may have had no files; the audit finds any that its list should have had. */
    bool may_be_empty = run->audit && run->settings->manifest_count > 1;
    if (list->entries == 0 && !may_be_empty && run->results.failures == run->failures_before_list) {
        results_add_problem(&run->results, list->label, "no checksum lines found");
    }
    results_end_list(&run->results, list);
    run->failures_before_list = run->results.failures;
}

static void look_beside_list(struct run *run, const struct verdict *verdict) {
    const char *list = verdict->list->options.path;
    if (!run->list_elsewhere && !run->settings->directory && list &&
        verdict->outcome == CHECK_UNREADABLE && means_missing(verdict->error) &&
        lies_beside(list, verdict->entry->name)) {
        run->list_elsewhere = list;
    }
}

static void suggest_directory(const char *list, bool audited) {
    size_t len = folder_part_len(list);
    char *folder = must_have(strndup(list, len > 1 ? len - 1 : len));
    report_name(list, "missing files are beside the manifest; use -C %s%s", quoted(folder),
                audited ? " --audit ." : "");
    free(folder);
}

static void on_verdict(void *user, const struct verdict *verdict) {
    struct run *run = user;
    if (verdict->outcome == CHECK_LIST_END) {
        end_list(run, verdict->list);
        return;
    }
    if (verdict->outcome == CHECK_MISMATCH && names_own_list(verdict)) {
        results_skip(&run->results, verdict);
        return;
    }
    look_beside_list(run, verdict);
    /* Both files may have been listed, so the one must not stand in for the other. */
    bool stray_blanks = verdict->outcome == CHECK_UNREADABLE && verdict->error == ENOENT &&
                        has_stray_blanks(verdict->entry->name);
    if (stray_blanks) {
        report_name(verdict->list->label,
                    "line %" PRIu64 ": the blanks that end the line count as part of the name; "
                    "the file exists without them",
                    verdict->entry->line);
    }
    if (verdict->entry->name && run->audit && audit_absorbs(run->audit, verdict)) {
        return;
    }
    if (verdict->outcome != CHECK_UNREADABLE || verdict->error != ENOENT || stray_blanks ||
        !run->settings->ignore_missing) {
        results_add(&run->results, verdict);
    }
}

static bool is_expected_usable(const struct run *run) {
    const struct check_settings *settings = run->settings;
    struct check_list list;
    FILE *text = open_list(&run->source, 0, &list);
    struct manifest_reader *reader = must_have(manifest_open(text, &list.options));
    struct manifest_entry entry;
    enum manifest_event event = manifest_next(reader, &entry);
    bool usable = event == MANIFEST_ENTRY && strcmp(entry.name, settings->manifests[0]) == 0;
    if (!usable) {
        usage_error("--expect %s: %s", quoted(settings->expected),
                    event == MANIFEST_MALFORMED ? entry.cause : "not a digest");
    }
    manifest_close(reader);
    fclose(text);
    return usable;
}

static void check_lists(struct run *run, struct check_list *lists) {
    const struct check_settings *settings = run->settings;
    struct checker *checker = checker_open(&(struct checker_options){.threads = settings->threads,
                                                                     .disk = settings->disk,
                                                                     .progress = settings->progress,
                                                                     .keying = settings->keying,
                                                                     .select = select_entry,
                                                                     .on_verdict = on_verdict,
                                                                     .user = run});
    bool checks_all = !settings->expected && settings->only_count == 0;
    struct survey *survey =
        settings->progress && checks_all ? survey_run(add_up_lists, &run->source) : NULL;
    for (size_t i = 0; i < settings->manifest_count; i++) {
        checker_add_list(checker, &lists[i], open_list(&run->source, i, &lists[i]));
    }
    checker_close(checker);
    survey_stop(survey);
}

static void require_coverage(struct run *run, const struct check_list *lists) {
    const struct check_settings *settings = run->settings;
    for (size_t i = 0; i < settings->only_count; i++) {
        if (!run->only_found[i]) {
            results_add_problem(&run->results, settings->only[i], "no entry has this name");
        }
    }
    bool idle_shard = run->selected == 0 && run->left_to_other_shards > 0;
    if (run->results.failures == 0 && run->results.tally.matched == 0 && !idle_shard) {
        results_add_problem(&run->results, lists[0].label, "no file was verified");
    }
}

static bool enter_folders(struct run *run) {
    const struct check_settings *settings = run->settings;
    if (settings->directory) {
        run->source.origin = open(".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (run->source.origin < 0 || chdir(settings->directory) != 0) {
            report_errno(run->source.origin < 0 ? "." : settings->directory, errno);
            return false;
        }
    }
    if (settings->audit_root) {
        int root = path_open(AT_FDCWD, settings->audit_root, O_RDONLY | O_DIRECTORY);
        if (root < 0) {
            report_errno(settings->audit_root, errno);
            return false;
        }
        close(root);
    }
    return true;
}

int run_check(const struct check_settings *settings) {
    struct run run = {.settings = settings,
                      .source = {settings, AT_FDCWD},
                      .results = {.json = settings->json,
                                  .quiet = settings->quiet,
                                  .status_only = settings->status_only,
                                  .terminal = isatty(STDOUT_FILENO)}};
    if (settings->expected && !is_expected_usable(&run)) {
        return STATUS_USAGE;
    }
    if (!enter_folders(&run)) {
        return STATUS_FAILED;
    }
    struct check_list *lists = must_allocate_zeroed(settings->manifest_count * sizeof *lists);
    run.only_found = must_allocate_zeroed(settings->only_count + 1);
    run.audit = settings->audit_root ? audit_open(settings, lists, &run.results) : NULL;
    check_lists(&run, lists);
    if (run.audit) {
        audit_finish(run.audit);
    }
    require_coverage(&run, lists);
    free(run.resolved_name);
    free(run.only_found);
    free(lists);
    int status = results_finish(&run.results, settings->audit_root != NULL);
    if (run.list_elsewhere && status != STATUS_OK && !settings->status_only) {
        suggest_directory(run.list_elsewhere, settings->audit_root != NULL);
    }
    return status;
}
