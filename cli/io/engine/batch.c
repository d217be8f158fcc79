/* A worker's batch: whole messages from many files, hashed together when the buffer is full. */
#include "io/engine/engine.h"

#include <stdlib.h>
#include <string.h>

size_t batch_target(const struct job *job) {
    enum { WITHIN_CACHE = 512 << 10 };
    if (!job->blocks) {
        /* Other hashes need many files at once to fill their lanes. */
        return job_is_tree_hash(job) ? WITHIN_CACHE : BUFFER_LEN;
    }
    size_t block_len = job->blocks->block_len;
    size_t blocks = max_size(job_lanes(job, SIZE_MAX), WITHIN_CACHE / block_len);
    return min_size(blocks, PIPELINE_MAX_BLOCK / block_len) * block_len;
}

static uint8_t *free_space(const struct worker *worker) {
    return worker->buffer + worker->used + worker->gaps;
}

uint8_t *batch_reserve(struct worker *worker, const struct job *job, size_t len, size_t items) {
    size_t target = max_size(batch_target(job), len);
    if (worker->used + len > target || worker->item_count + items > BATCH_ITEMS ||
        target > worker->buffer_len) {
        batch_flush(worker);
    }
    return worker_reserve(worker, target) ? free_space(worker) : NULL;
}

/* Copies run fastest to the start of a cache line. */
static void take_space(struct worker *worker, size_t len) {
    worker->used += len;
    worker->gaps += len % 1024 == 0 ? STAGGER : -len % 64;
}

void batch_add_file(struct worker *worker, struct task *task, size_t len) {
    worker->items[worker->item_count++] =
        (struct batch_item){{free_space(worker), len}, &task->job, task->output, 0};
    take_space(worker, len);
}

static size_t padded_len(const struct block_plan *plan, uint64_t offset, size_t len) {
    if (plan->pad_to == 0) {
        return len;
    }
    size_t unit = offset == 0 && len < plan->block_len ? plan->pad_to : plan->block_len;
    return (len + unit - 1) / unit * unit;
}

size_t batch_add_blocks(struct worker *worker, const struct job *job, uint64_t offset, size_t len,
                        uint8_t *output) {
    const struct block_plan *plan = job->blocks;
    size_t digest_len = plan_digest_len(plan);
    uint8_t *bytes = free_space(worker);
    size_t padded = padded_len(plan, offset, len);
    memset(bytes + len, 0, padded - len);
    size_t count = 0;
    for (size_t at = 0; at < padded; at += plan->block_len) {
        quern_buf block = {bytes + at, min_size(plan->block_len, padded - at)};
        worker->items[worker->item_count++] =
            (struct batch_item){block, job, output + count++ * digest_len, 0};
    }
    if (count > 0) {
        take_space(worker, padded);
    }
    return count;
}

/* What the job's `index`th digest is made with: a plan, a context or nothing. */
static const void *method(const struct job *job, size_t index) {
    if (job->blocks) {
        return index == 0 ? job->blocks : NULL;
    }
    return index < job->start_count ? job->starts[index] : NULL;
}

static int compare_items(const void *left, const void *right) {
    const struct batch_item *a = left, *b = right;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

/* Like methods go together, and long messages first so that the lanes empty together. */
static void sort_items(struct worker *worker) {
    bool alike = true;
    for (size_t i = 0; i < worker->item_count; i++) {
        struct batch_item *item = &worker->items[i];
        item->rank = (uint64_t)(uintptr_t)method(item->job, 0) << 32 | (uint32_t)~item->bytes.len;
        alike &= method(item->job, 0) == method(worker->items->job, 0);
    }
    /* A tree hash fills its lanes in any order. */
    if (worker->item_count > 1 && !(alike && job_is_tree_hash(worker->items->job))) {
        qsort(worker->items, worker->item_count, sizeof *worker->items, compare_items);
    }
}

static void hash_run(struct worker *worker, struct batch_item *items, size_t count, size_t index) {
    const struct block_plan *plan = items->job->blocks;
    const quern_ctx *start = plan ? plan->start : items->job->starts[index];
    size_t digest_len = plan ? plan_digest_len(plan) : quern_out_len(start);
    /* A long digest goes straight to its place. */
    size_t most = digest_len <= QUERN_MAX_DIGEST ? count : 1;
    for (; count > 0; count -= most, items += most) {
        uint8_t *digests = most == 1 ? items->output : worker->run_digests;
        for (size_t i = 0; i < most; i++) {
            worker->run[i] = items[i].bytes;
        }
        if (plan && !start) {
            plan->block_hasher(plan->arg, digests, worker->run, most);
        } else {
            quern_batch(start, digests, worker->run, most);
        }
        for (size_t i = 0; i < most; i++) {
            memmove(items[i].output, digests + i * digest_len, digest_len);
            items[i].output += digest_len;
        }
    }
}

/* False if no item has that many digests. */
static bool hash_runs(struct worker *worker, size_t index) {
    bool any = false;
    struct batch_item *end = worker->items + worker->item_count;
    for (struct batch_item *first = worker->items, *next; first < end; first = next) {
        const void *shared = method(first->job, index);
        for (next = first + 1; next < end && method(next->job, index) == shared;) {
            next++;
        }
        if (shared) {
            hash_run(worker, first, (size_t)(next - first), index);
            any = true;
        }
    }
    return any;
}

void batch_flush(struct worker *worker) {
    sort_items(worker);
    for (size_t index = 0; hash_runs(worker, index);) {
        index++;
    }
    worker->used = worker->gaps = worker->item_count = 0;
    for (struct task *task; (task = queue_pop(&worker->batched));) {
        task_settle(task, task->outcome);
    }
}
