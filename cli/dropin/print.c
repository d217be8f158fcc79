/* A drop-in name without --check. */
#include "command.h"
#include "dropin/tool.h"
#include "io/pipeline.h"
#include "manifest/mode.h"
#include "text/encode.h"

#include <string.h>
#include <unistd.h>

struct printer {
    const struct printing *printing;
    struct line_style style;
    int status;
};

static void put_output(const struct printing *printing, const uint8_t *bytes, size_t len) {
    if (printing->raw) {
        fwrite(bytes, 1, len, stdout);
    } else {
        put_hex(stdout, bytes, len);
    }
}

static void put_stream(const struct printing *printing, const quern_ctx *ctx) {
    quern_xof xof;
    uint8_t piece[1 << 14];
    quern_xof_init(&xof, ctx);
    quern_xof_seek(&xof, printing->seek);
    for (uint64_t left = printing->len; left > 0 && !ferror(stdout);) {
        size_t len = left < sizeof piece ? (size_t)left : sizeof piece;
        quern_xof_read(&xof, piece, len);
        put_output(printing, piece, len);
        left -= len;
    }
    quern_wipe(&xof, sizeof xof);
}

static void put_digest(const struct printer *printer, const struct job_result *result,
                       const uint8_t *digest) {
    const struct printing *printing = printer->printing;
    bool named = !printing->no_names && !printing->raw;
    flockfile(stdout);
    if (named) {
        write_line_start(stdout, &printer->style, result->path);
    }
    if (printing->streamed) {
        put_stream(printing, result->contexts);
    } else {
        put_output(printing, digest, quern_out_len(&printing->start));
    }
    if (named) {
        write_line_end(stdout, &printer->style, result->path);
    } else if (!printing->raw) {
        putchar('\n');
    }
    funlockfile(stdout);
}

static void on_result(void *user, const struct job_result *result) {
    struct printer *printer = user;
    enum dialect dialect = printer->printing->dialect;
    if (!result->path) {
        report_file(dialect, "-", "Cannot open `-` in keyed mode");
        printer->status = STATUS_FAILED;
    } else if (result->error) {
        report_file(dialect, result->path, describe_error(dialect, result->error));
        printer->status = STATUS_FAILED;
    } else if (mode_needs_filter(printer->style.mode)) {
        uint8_t digest[168]; /* sha3sum's longest */
        mode_filter_final(result->payload, digest);
        put_digest(printer, result, digest);
    } else {
        put_digest(printer, result, result->digests);
    }
}

static void feed_filter(void *payload, const uint8_t *data, size_t len) {
    mode_filter_update(payload, data, len);
}

int print_digests(const struct printing *printing, char *const *operands) {
    struct printer printer = {printing, printing->style, STATUS_OK};
    printer.style.terminal = isatty(STDOUT_FILENO);

    const quern_ctx *start = &printing->start;
    struct job job = {.starts = &start, .start_count = 1, .keep_contexts = printing->streamed};
    struct mode_filter filter;
    if (mode_needs_filter(printer.style.mode)) {
        mode_filter_init(&filter, printer.style.mode, start);
        job =
            (struct job){.consume = feed_filter, .payload = &filter, .payload_len = sizeof filter};
    }

    struct pipeline *pipeline = pipeline_open(&(struct pipeline_options){
        .threads = printing->threads, .on_result = on_result, .user = &printer});
    for (operands = or_standard_input(operands); *operands; operands++) {
        job.path = *operands;
        job.is_stdin = strcmp(job.path, "-") == 0;
        bool refused = job.is_stdin && printing->stdin_was_key;
        pipeline_submit(pipeline, refused ? &(struct job){.path = NULL} : &job);
    }
    pipeline_close(pipeline);
    return printer.status;
}
