#include "check/contexts.h"
#include "command.h"
#include "io/memory.h"
#include "io/path.h"
#include "io/survey.h"
#include "sum/output.h"
#include "text/key.h"
#include "text/message.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 1 << 18 }; /* escaped, it still fits a manifest's line */

struct sum {
    const struct sum_settings *settings;
    struct sum_output output;
    const quern_ctx *starts[PIPELINE_MAX_HASHES];
    struct walk_options walk;
    struct pipeline *pipeline;
    bool failed, stopped, met_own_file;
};

/* The payload of a note: an error that keeps its place among the results. */
struct failure {
    int error;
    char path[];
};

static void on_result(void *user, const struct job_result *result) {
    struct sum *sum = user;
    const struct failure *failure = result->payload;
    const char *path = result->path ? result->path : failure->path;
    int error = result->path ? result->error : failure->error;
    if (error) {
        sum->failed = true;
        report_name(path, "%s%s", pipeline_strerror(error),
                    error == EISDIR && !sum->settings->recursive ? " (-r hashes its files)" : "");
    }
    if (!output_result(&sum->output, path, error, result->size, result->digests)) {
        sum->stopped = true;
        pipeline_cancel(sum->pipeline);
    }
}

static void submit_failure(struct sum *sum, const char *path, int error) {
    size_t path_size = strlen(path) + 1;
    struct failure *failure = must_allocate(sizeof *failure + path_size);
    failure->error = error;
    memcpy(failure->path, path, path_size);
    pipeline_submit(sum->pipeline,
                    &(struct job){.payload = failure, .payload_len = sizeof *failure + path_size});
    free(failure);
}

static void submit_file(struct sum *sum, struct job job) {
    if (shard_owns(&sum->settings->shard, job.path) &&
        (!sum->output.updating || old_manifest_lacks(&sum->output.old, job.path))) {
        job.starts = sum->starts;
        job.start_count = sum->output.digests.count;
        pipeline_submit(sum->pipeline, &job);
    }
}

static bool on_entry(void *user, const struct walk_entry *entry) {
    struct sum *sum = user;
    if (entry->error) {
        submit_failure(sum, entry->path, entry->error);
    } else {
        submit_file(sum, (struct job){.path = entry->path, .walked = true});
    }
    return !sum->stopped;
}

/* `quern sum -o SUMS *` names the file that it is about to replace. */
static bool is_old_output(const struct sum *sum, const struct stat *status) {
    const struct stat *old = &sum->output.own_files[0];
    return sum->output.path && status->st_dev == old->st_dev && status->st_ino == old->st_ino;
}

/* Anything else that is named as both input and output is the user's data. */
static bool may_be_earlier_output(const char *path) {
    FILE *in = fopen(path, "r");
    if (!in) {
        return false;
    }
    struct manifest_reader *reader =
        must_have(manifest_open(in, &(struct manifest_options){.path = path}));
    struct manifest_entry entry;
    bool is_list = manifest_next(reader, &entry) == MANIFEST_ENTRY;
    manifest_close(reader);
    static const char json_start[] = "{\"path\":";
    char start[sizeof json_start] = "";
    bool empty_or_json =
        fseeko(in, 0, SEEK_SET) == 0 &&
        (fread(start, 1, sizeof start - 1, in) == 0 || strcmp(start, json_start) == 0) &&
        !ferror(in);
    fclose(in);
    return is_list || empty_or_json;
}

static void submit_operand(struct sum *sum, const char *path, bool is_stdin) {
    struct stat status;
    bool examined = !is_stdin && (sum->settings->recursive || sum->output.path) &&
                    path_stat(AT_FDCWD, path, &status, 0) == 0;
    if (examined && sum->settings->recursive && S_ISDIR(status.st_mode)) {
        walk_tree(path, &sum->walk);
    } else if (examined && is_old_output(sum, &status)) {
        sum->met_own_file = true;
    } else if (is_stdin || !walk_excludes(&sum->walk, path)) {
        submit_file(sum, (struct job){.path = path, .is_stdin = is_stdin});
    }
}

/* Returns the name's length, LONGEST_NAME if it is too long, or -1 at the end. */
static long read_name(FILE *list, char *name) {
    long len = 0;
    int byte = 0;
    while (len < LONGEST_NAME && (byte = getc_unlocked(list)) != EOF && byte != '\0') {
        name[len++] = (char)byte;
    }
    name[len] = '\0';
    return byte == EOF && (len == 0 || ferror(list)) ? -1 : len;
}

/* False if the list could not be read to its end. */
static bool submit_listed(struct sum *sum, const char *list_path) {
    FILE *list = strcmp(list_path, "-") == 0 ? stdin : fopen(list_path, "r");
    if (!list) {
        report_errno(list_path, errno);
        return false;
    }
    /* Where standard input is taken, - is an ordinary name. */
    bool stdin_free = list != stdin && !sum->settings->key_file;
    char *name = must_allocate(LONGEST_NAME + 1);
    long len = 0;
    while (!sum->stopped && (len = read_name(list, name)) >= 0 && len < LONGEST_NAME) {
        bool is_dash = strcmp(name, "-") == 0;
        submit_operand(sum, is_dash && !stdin_free ? "./-" : name, is_dash && stdin_free);
    }
    int error = ferror(list) ? errno : 0;
    if (error || len == LONGEST_NAME) {
        pipeline_drain(sum->pipeline);
        report_name(list_path, "%s",
                    error ? strerror(error)
                          : "a name is over 256 KiB long; each must end with NUL");
    }
    free(name);
    if (list != stdin) {
        fclose(list);
    }
    return !error && len != LONGEST_NAME;
}

/* Returns whether the output is worth keeping. */
static bool hash_everything(struct sum *sum) {
    const struct sum_settings *settings = sum->settings;
    sum->walk = (struct walk_options){.excludes = settings->excludes,
                                      .exclude_count = settings->exclude_count,
                                      .skip = sum->output.own_files,
                                      .skip_count = sum->output.own_count,
                                      .visit = on_entry,
                                      .user = sum};
    struct pipeline_options options = settings->pipeline;
    options.on_result = on_result;
    options.user = sum;
    sum->pipeline = pipeline_open(&options);
    struct survey *survey = NULL;
    if (options.progress && settings->recursive && !settings->update) {
        survey =
            survey_start(settings->operands, settings->operand_count, &sum->walk, settings->shard);
    }
    for (size_t i = 0; i < settings->operand_count && !sum->stopped; i++) {
        submit_operand(sum, settings->operands[i], strcmp(settings->operands[i], "-") == 0);
    }
    bool listed_all = !settings->name_list || submit_listed(sum, settings->name_list);
    pipeline_close(sum->pipeline);
    survey_stop(survey);

    if (sum->met_own_file && !settings->update &&
        (sum->output.files == 0 || !may_be_earlier_output(sum->output.path))) {
        report_name(sum->output.path, "the input is also the output");
        sum->failed = true;
        return false;
    }
    sum->failed |= !listed_all;
    /* A mistyped operand must not replace a manifest with nothing. */
    return listed_all && (sum->output.files > 0 || !sum->failed);
}

static int start_digest(quern_ctx *start, struct digest_kind kind, const struct key *key,
                        const char *purpose) {
    int error = start_context(start, (struct keying){key->len ? key : NULL, purpose}, kind);
    if (error == 0) {
        return STATUS_OK;
    }
    const quern_alg_info *info = quern_alg_describe(kind.alg);
    if (purpose) {
        return usage_error("--derive-key is for blake3, not %s", info->name);
    }
    if (error != QUERN_ERR_KEY || info->max_key_len == 0) {
        return usage_error("%s: %s", info->name,
                           key->len ? "it takes no key" : quern_strerror(error));
    }
    if (key->len == 0) {
        return usage_error("%s needs a key: give --key-file", info->name);
    }
    return usage_error("%s takes a key of %s%zu bytes, and the key file has %zu", info->name,
                       info->min_key_len == info->max_key_len ? "" : "at most ", info->max_key_len,
                       key->len);
}

static int start_digests(struct sum *sum, quern_ctx *starts) {
    const struct sum_settings *settings = sum->settings;
    struct key key = {0};
    bool has_key = !settings->key_file || read_key_file(&key, settings->key_file, 1, KEY_MAX);
    int status = has_key ? STATUS_OK : STATUS_USAGE;
    for (size_t i = 0; i < sum->output.digests.count && status == STATUS_OK; i++) {
        status = start_digest(&starts[i], sum->output.digests.kinds[i], &key, settings->purpose);
        sum->starts[i] = &starts[i];
    }
    quern_wipe(&key, sizeof key);
    return status;
}

static int run_settings(const struct sum_settings *settings) {
    struct sum sum = {.settings = settings};
    if (!output_open(&sum.output, settings)) {
        return STATUS_FAILED;
    }
    size_t starts_size = sum.output.digests.count * sizeof(quern_ctx);
    quern_ctx *starts = must_allocate(starts_size);
    int status = start_digests(&sum, starts);
    bool keep = status == STATUS_OK && hash_everything(&sum);
    quern_wipe(starts, starts_size);
    free(starts);
    bool written = output_close(&sum.output, keep);
    return status == STATUS_OK && (sum.failed || !written) ? STATUS_FAILED : status;
}

static int run_sum(int argc, char **argv) {
    struct sum_settings settings;
    int status = sum_parse(&settings, argc, argv);
    if (status == SUM_GO_ON) {
        status = run_settings(&settings);
    }
    free(settings.excludes);
    return status;
}

const struct command sum_command = {"sum", "print the digests of files and trees", run_sum};
