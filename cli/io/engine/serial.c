/* Reads one task from start to end, in its turn. This road handles every kind of file and error. */
#include "io/engine/engine.h"
#include "io/engine/read_ahead.h"
#include "io/memory.h"
#include "io/path.h"
#include "io/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    PIECE_LEN = 128 << 10,
    BYTES_BEFORE_A_READER = 1 << 20,
    CACHED_FILES_TO_RESUME = 16 /* in a row, before the workers are trusted with a disk again */
};

static int open_job(struct pipeline *pipeline, const struct job *job, struct source *source) {
    if (job->is_stdin) {
        int error = source_adopt(source, STDIN_FILENO);
        off_t position = source->regular ? lseek(STDIN_FILENO, 0, SEEK_CUR) : 0;
        /* Blocks count from where the input stands. */
        source->regular &= position == 0 || (position > 0 && !job->blocks);
        source->offset = source->regular ? (uint64_t)position : 0;
        return error;
    }
    int error = source_open(source, AT_FDCWD, job->path, job->walked, job->walked);
    if (error == EMFILE || error == ENFILE) {
        settle_workers(pipeline);
        error = source_open(source, AT_FDCWD, job->path, job->walked, job->walked);
    }
    return error;
}

/* Ends sequential reading once the files are cached again, or on another kind of disk. */
static void reconsider_disk(struct pipeline *pipeline, struct source probe) {
    if (!pipeline->sequential || pipeline->options.disk != DISK_DETECT ||
        source_remaining(&probe) == 0) {
        return;
    }
    uint8_t byte;
    size_t got;
    if (source_read(&probe, &byte, 1, &got, false) == READ_MISSED &&
        disk_spins(pipeline, probe.status.st_dev)) {
        pipeline->cached_streak = 0;
    } else if (++pipeline->cached_streak == CACHED_FILES_TO_RESUME) {
        pipeline->cached_streak = 0;
        pipeline->sequential = false;
    }
}

static void count_bytes(struct pipeline *pipeline, size_t len) {
    pipeline->own->news.bytes += len;
    show_progress(pipeline);
}

/* Returns whether a thread can be spared to read ahead. */
static bool prepare_long_read(struct pipeline *pipeline, const struct source *source) {
    if (S_ISFIFO(source->status.st_mode)) {
        system_grow_pipe(source->fd);
    } else {
        system_read_far_ahead(source->fd);
    }
    pthread_mutex_lock(&pipeline->lock);
    unsigned threads = crew_size(pipeline);
    pthread_mutex_unlock(&pipeline->lock);
    return threads > 1;
}

static int read_whole(struct pipeline *pipeline, struct task *task, struct source *source) {
    const struct job *job = &task->job;
    size_t contexts_len = job->start_count * sizeof(quern_ctx);
    _Static_assert(PIECE_LEN + PIPELINE_MAX_HASHES * sizeof(quern_ctx) <= BUFFER_LEN, "both fit");
    quern_ctx *contexts = (void *)pipeline->own->buffer;
    uint8_t *buffer = pipeline->own->buffer + contexts_len;
    for (size_t i = 0; i < job->start_count; i++) {
        quern_copy(&contexts[i], job->starts[i]);
    }
    struct read_ahead *reader = NULL;
    int error = 0;
    task->size = 0;
    for (bool last = false; !last && !error && !pipeline->cancelled;) {
        quern_buf piece = {buffer, 0};
        if (task->size == BYTES_BEFORE_A_READER && prepare_long_read(pipeline, source)) {
            reader = read_ahead_start(source, contexts, job->start_count);
        }
        if (reader) {
            error = read_ahead_next(reader, &piece, &last);
            source->offset += piece.len;
        } else {
            error = source_read(source, buffer, PIECE_LEN, &piece.len, true);
            last = piece.len < PIECE_LEN;
        }
        for (size_t i = 0; i < job->start_count && !read_ahead_updates(reader, i); i++) {
            quern_update(&contexts[i], piece.data, piece.len);
        }
        if (job->consume && piece.len > 0) {
            job->consume((void *)job->payload, piece.data, piece.len);
        }
        task->size += piece.len;
        count_bytes(pipeline, piece.len);
    }
    read_ahead_stop(reader);
    task_finish(task, contexts);
    quern_wipe(contexts, contexts_len);
    return error;
}

/* Reads a batch of blocks and delivers them. Sets `*ended` at the end of the data. */
static int read_run(struct pipeline *pipeline, struct task *task, struct source *source, size_t len,
                    uint8_t *digests, bool *ended) {
    const struct block_plan *plan = task->job.blocks;
    uint64_t offset = source->offset;
    uint8_t *buffer = batch_reserve(pipeline->own, &task->job, len, len / plan->block_len);
    if (!buffer) {
        return ENOMEM;
    }
    size_t got;
    int error = source_read(source, buffer, len, &got, true);
    *ended = !error && got < len;
    if (error) {
        got -= got % plan->block_len;
    }
    batch_add_blocks(pipeline->own, &task->job, offset, got, digests);
    batch_flush(pipeline->own);
    deliver_blocks(pipeline, task, offset, got, digests, 0);
    count_bytes(pipeline, got);

    source->offset = offset + got;
    size_t bad_len = min_size(plan->block_len, source_remaining(source));
    if (error > 0 && plan->skip_bad_blocks && bad_len > 0) {
        deliver_blocks(pipeline, task, source->offset, bad_len, NULL, error);
        source->offset += bad_len;
        *ended = source_remaining(source) == 0;
        return 0;
    }
    return error;
}

static int read_part(struct pipeline *pipeline, struct task *task, struct source *source) {
    const struct block_plan *plan = task->job.blocks;
    struct block_file *file = task->file;
    if (!file->begun) {
        file->begun = true;
        pipeline->before = pipeline->after = source->status;
        file->changed = file->submitted.st_mode != 0 && !task->job.glance &&
                        !same_version(&file->submitted, &source->status);
    }
    if (task->job.glance && !task_glance(task, &source->status)) {
        return READ_DECLINED;
    }
    if (task->job.refuse_writers && source->regular && system_has_writers(source->fd)) {
        return READ_BUSY;
    }
    size_t blocks = min_size(BATCH_ITEMS, batch_target(&task->job) / plan->block_len);
    uint8_t *digests = must_allocate(blocks * plan_digest_len(plan));
    uint64_t end = task->to_end ? UINT64_MAX : task->offset + task->size;
    source->offset = source->regular ? task->offset : 0;
    int error = 0;
    bool ended = false;
    while (!error && !ended && source->offset < end && !pipeline->cancelled) {
        size_t len = min_size(blocks * plan->block_len, end - source->offset);
        error = read_run(pipeline, task, source, len, digests, &ended);
    }
    free(digests);
    if (source->regular) {
        if (fstat(source->fd, &pipeline->after) != 0 && !error) {
            error = errno;
        }
        file->changed |= !same_version(&pipeline->before, &pipeline->after);
    }
    bool cut_short = (source->offset < end && !task->to_end) ||
                     pipeline->after.st_size < pipeline->before.st_size;
    return !error && cut_short ? READ_SHRANK : error;
}

void serial_run(struct pipeline *pipeline, struct task *task) {
    struct source source;
    batch_flush(pipeline->own);
    task->error = open_job(pipeline, &task->job, &source);
    if (task->error) {
        return;
    }
    task->opened = true;
    reconsider_disk(pipeline, source);
    if (task->file) {
        task->error = read_part(pipeline, task, &source);
    } else {
        task_count(pipeline->own, task, source_remaining(&source));
        task->error = read_whole(pipeline, task, &source);
    }
    if (!task->job.is_stdin) {
        close(source.fd);
    } else if (source.regular) {
        lseek(source.fd, (off_t)source.offset, SEEK_SET);
    }
}
