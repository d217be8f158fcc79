#include "sum/output.h"

#include "io/atomic_file.h"
#include "io/memory.h"
#include "text/json.h"
#include "text/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The first {} becomes the shard's number. */
static char *expand_name(const char *pattern, struct shard shard) {
    size_t size = strlen(pattern) + 16;
    char *name = must_allocate(size);
    const char *marker = shard.count ? strstr(pattern, "{}") : NULL;
    if (marker) {
        snprintf(name, size, "%.*s%lu%s", (int)(marker - pattern), pattern,
                 (unsigned long)shard.index, marker + 2);
    } else {
        snprintf(name, size, "%s", pattern);
    }
    return name;
}

static void choose_digests(struct sum_output *output, const struct sum_settings *settings,
                           struct algorithm_rule name_rule) {
    output->digests = settings->digests.count ? settings->digests : output->old.digests;
    if (output->digests.count > 0) {
        return;
    }
    struct digest_kind kind = {quern_alg_find(settings->purpose ? "blake3" : "sha256"), 0};
    digest_list_add(&output->digests,
                    output->updating && name_rule.kind.alg ? name_rule.kind : kind);
}

/* A line needs its tag unless `quern check` would find the algorithm without it. */
static bool needs_tag(const struct sum_output *output, struct algorithm_rule name_rule) {
    struct digest_kind kind = output->digests.kinds[0];
    if (output->digests.count > 1 || output->old.tagged ||
        apply_rule(name_rule, kind.len) != kind.alg) {
        return true;
    }
    /* A new file must also pass under a neutral name. */
    return !output->old.has_entries && algorithm_of_length(kind.len) != kind.alg;
}

static void choose_style(struct sum_output *output, const struct sum_settings *settings) {
    struct algorithm_rule name_rule = rule_from_file_name(output->path ? output->path : "");
    choose_digests(output, settings, name_rule);
    const struct old_manifest *old = &output->old;
    output->style = (struct line_style){
        .tag = settings->tag || needs_tag(output, name_rule) ? output->tags[0] : NULL,
        .mode = old->mode,
        .zero = old->status.st_size > 0 ? old->traits.zero : settings->zero,
        .crlf = old->traits.crlf && !old->traits.zero,
        .terminal = isatty(fileno(output->file)),
    };
    for (size_t i = 0; i < output->digests.count; i++) {
        digest_tag(output->tags[i], output->digests.kinds[i]);
    }
}

static void add_own_file(struct sum_output *output, int stat_result) {
    output->own_count += stat_result == 0 && S_ISREG(output->own_files[output->own_count].st_mode);
}

static bool open_file(struct sum_output *output) {
    add_own_file(output, stat(output->path, &output->own_files[0]));
    if (output->updating && output->own_count == 0 && access(output->path, F_OK) == 0) {
        report_name(output->path, "not a regular file");
        return false;
    }
    output->file = atomic_file_open(output->path);
    if (!output->file) {
        report_errno(output->path, errno);
        return false;
    }
    static char buffer[1 << 16];
    setvbuf(output->file, buffer, _IOFBF, sizeof buffer);
    add_own_file(output, fstat(fileno(output->file), &output->own_files[output->own_count]));
    return !output->updating || old_manifest_copy(&output->old, output->path, output->file);
}

bool output_open(struct sum_output *output, const struct sum_settings *settings) {
    const char *pattern = settings->update ? settings->update : settings->output;
    *output = (struct sum_output){
        .file = pattern ? NULL : stdout,
        .path = pattern ? expand_name(pattern, settings->shard) : NULL,
        .json = settings->json,
        .updating = settings->update != NULL,
    };
    if (pattern && !open_file(output)) {
        output_close(output, false);
        return false;
    }
    add_own_file(output, fstat(STDOUT_FILENO, &output->own_files[output->own_count]));
    choose_style(output, settings);
    return true;
}

static void write_json_error(FILE *file, const char *path, int error) {
    struct json json = json_begin(file);
    json_name(&json, "path", path);
    json_string(&json, "error", pipeline_strerror(error));
    json_end(&json);
}

static void write_json(FILE *file, const char *path, uint64_t size, struct digest_kind kind,
                       const uint8_t *digest) {
    struct json json = json_begin(file);
    json_name(&json, "path", path);
    json_uint(&json, "size", size);
    json_string(&json, "algorithm", quern_alg_describe(kind.alg)->name);
    json_hex(&json, "digest", digest, kind.len);
    json_end(&json);
}

bool output_result(struct sum_output *output, const char *path, int error, uint64_t size,
                   const uint8_t *digests) {
    if (error && output->json) {
        write_json_error(output->file, path, error);
    }
    for (size_t i = 0; !error && i < output->digests.count; i++) {
        struct digest_kind kind = output->digests.kinds[i];
        if (output->json) {
            write_json(output->file, path, size, kind, digests);
        } else {
            output->style.tag = output->style.tag ? output->tags[i] : NULL;
            write_line(output->file, &output->style, digests, kind.len, path);
        }
        digests += kind.len;
    }
    output->files += !error;
    if (!output->error && ferror(output->file)) {
        output->error = errno ? errno : EIO;
    }
    return !output->error;
}

static bool replace_file(struct sum_output *output, bool keep) {
    bool nothing_new = output->old.exists && output->files == 0;
    bool raced = keep && !nothing_new && output->updating &&
                 !old_manifest_intact(&output->old, output->path);
    if (!keep || nothing_new || raced || output->error) {
        atomic_file_discard(output->file);
    } else {
        output->error = atomic_file_commit(output->file);
    }
    if (output->error) {
        report_errno(output->path, output->error);
    }
    return !output->error && !raced;
}

/* main reports a failure of standard output. */
bool output_close(struct sum_output *output, bool keep) {
    bool written = output->path && output->file ? replace_file(output, keep) : !output->error;
    file_set_free(&output->old.files);
    free(output->path);
    return written;
}
