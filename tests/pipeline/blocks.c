/* Prints what the pipeline delivers for block jobs, a line for each block and each file. */
#include "io/pipeline.h"
#include "text/encode.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DIGEST_LEN = 16 };

static void hash_blocks(const void *start, void *out, const quern_buf *blocks, size_t n) {
    quern_batch(start, out, blocks, n);
}

static void on_blocks(void *user, const struct block_run *run) {
    (void)user;
    for (size_t i = 0; i < run->count; i++) {
        printf("%s %llu ", run->path, (unsigned long long)run->first + i);
        if (run->error) {
            fputs("bad", stdout);
        } else {
            put_hex(stdout, run->digests + i * DIGEST_LEN, DIGEST_LEN);
        }
        putchar('\n');
    }
}

static void on_result(void *user, const struct job_result *result) {
    (void)user;
    if (result->error) {
        printf("%s error %s\n", result->path, pipeline_strerror(result->error));
    } else {
        printf("%s end %llu%s\n", result->path, (unsigned long long)result->size,
               result->changed ? " changed" : "");
    }
}

int main(int argc, char **argv) {
    quern_ctx start;
    quern_init(&start, quern_alg_find("md5"), NULL);
    struct block_plan plan = {
        .start = &start, .block_hasher = hash_blocks, .arg = &start, .digest_len = DIGEST_LEN};
    struct job job = {.blocks = &plan};
    for (int option; (option = getopt(argc, argv, "b:p:f:n:cs")) != -1;) {
        size_t value = strchr("bpfn", option) ? strtoul(optarg, NULL, 10) : 0;
        plan.block_len = option == 'b' ? value : plan.block_len;
        plan.pad_to = option == 'p' ? value : plan.pad_to;
        job.first_block = option == 'f' ? value : job.first_block;
        job.block_count = option == 'n' ? value : job.block_count;
        plan.start = option == 'c' ? NULL : plan.start;
        plan.skip_bad_blocks |= option == 's';
    }
    struct pipeline *pipeline = pipeline_open(
        &(struct pipeline_options){.threads = 3, .on_result = on_result, .on_blocks = on_blocks});
    for (int i = optind; i < argc; i++) {
        job.path = argv[i];
        job.is_stdin = strcmp(job.path, "-") == 0;
        pipeline_submit(pipeline, &job);
    }
    pipeline_close(pipeline);
    return 0;
}
