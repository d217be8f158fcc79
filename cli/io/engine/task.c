#include "io/engine/engine.h"
#include "text/file_name.h"

#include <stdlib.h>
#include <string.h>

static size_t aligned(size_t size) {
    return (size + _Alignof(max_align_t) - 1) & ~(_Alignof(max_align_t) - 1);
}

/* Copies to `*space` and moves that on. NULL stays NULL. */
static void *place(uint8_t **space, const void *bytes, size_t len) {
    if (!bytes) {
        return NULL;
    }
    void *copy = memcpy(*space, bytes, len);
    *space += aligned(len);
    return copy;
}

size_t plan_digest_len(const struct block_plan *plan) {
    return plan->start ? quern_out_len(plan->start) : plan->digest_len;
}

static size_t output_size(const struct job *job, uint64_t block_bytes) {
    if (job->blocks) {
        size_t block_len = job->blocks->block_len;
        return (size_t)((block_bytes + block_len - 1) / block_len) * plan_digest_len(job->blocks);
    }
    size_t size = 0;
    for (size_t i = 0; i < job->start_count; i++) {
        size += job->keep_contexts ? sizeof(quern_ctx) : quern_out_len(job->starts[i]);
    }
    return size;
}

/* One allocation holds the task, its output and everything that the job points to. */
struct task *task_create(const struct job *job, struct task *last_part, uint64_t block_bytes) {
    size_t output_len = aligned(output_size(job, block_bytes));
    size_t starts_len = job->start_count * sizeof(const quern_ctx *);
    size_t path_size = job->path ? strlen(job->path) + 1 : 0;
    size_t footprint = aligned(sizeof(struct task)) + output_len;
    if (!last_part) {
        footprint += aligned(job->payload_len) + aligned(starts_len) + aligned(path_size) +
                     (job->blocks ? aligned(sizeof(struct block_file)) : 0);
    }
    struct task *task = malloc(footprint);
    if (!task) {
        return NULL;
    }
    uint8_t *space = (uint8_t *)task + aligned(sizeof *task);
    *task =
        (struct task){.job = *job, .footprint = footprint, .output = space, .size = block_bytes};
    space += output_len;
    if (last_part) {
        task->job = last_part->job;
        task->file = last_part->file;
        return task;
    }
    task->job.payload = place(&space, job->payload, job->payload_len);
    task->job.starts = place(&space, job->starts, starts_len);
    task->job.path = place(&space, job->path, path_size);
    if (job->blocks) {
        task->file = place(&space, &(struct block_file){.last_part = task}, sizeof *task->file);
    }
    size_t folder_len = job->path ? folder_part_len(job->path) : 0;
    task->folder_len = folder_len > 0 && job->path[folder_len] ? folder_len : 0;
    return task;
}

void task_free(struct task *task) {
    if (task->job.keep_contexts) {
        quern_wipe(task->output, task->job.start_count * sizeof(quern_ctx));
    }
    free(task);
}

void task_count(struct worker *worker, struct task *task, uint64_t size) {
    worker->news.found_bytes += size - task->counted;
    task->counted = size;
}

bool task_glance(struct task *task, const struct stat *status) {
    struct job *job = &task->job;
    enum glance verdict = (uint64_t)status->st_size <= job->blocks->block_len
                              ? job->glance(job->payload, status)
                              : GLANCE_DECLINE;
    job->refuse_writers = verdict == GLANCE_REFUSE_WRITERS;
    return verdict != GLANCE_DECLINE;
}

void task_finish(struct task *task, const quern_ctx *contexts) {
    if (task->job.keep_contexts) {
        memcpy(task->output, contexts, task->job.start_count * sizeof *contexts);
        return;
    }
    uint8_t *output = task->output;
    for (size_t i = 0; i < task->job.start_count; i++) {
        output += quern_final(&contexts[i], output);
    }
}

bool start_has_subtrees(const quern_ctx *start) {
    return quern_alg_describe(quern_ctx_alg(start))->flags & QUERN_ALG_SUBTREES;
}

bool job_is_tree_hash(const struct job *job) {
    return job->blocks ? job->blocks->start && start_has_subtrees(job->blocks->start)
                       : job->start_count == 1 && start_has_subtrees(job->starts[0]);
}

/* A tree hash fills its lanes from one long message. */
static size_t start_lanes(const quern_ctx *start, size_t messages) {
    return start_has_subtrees(start) ? 1 : quern_kernel_for(quern_ctx_alg(start), messages)->lanes;
}

size_t job_lanes(const struct job *job, size_t messages) {
    enum { HASHER_LANES = 16 };
    size_t lanes = 1;
    if (job->blocks) {
        lanes = job->blocks->start ? start_lanes(job->blocks->start, messages) : HASHER_LANES;
    }
    for (size_t i = 0; i < job->start_count; i++) {
        lanes = max_size(lanes, start_lanes(job->starts[i], messages));
    }
    return min_size(lanes, MAX_LANES);
}
