/* The submitting thread's side: a bounded window of tasks, delivered in order. */
#include "io/engine/engine.h"
#include "io/memory.h"
#include "io/path.h"
#include "io/system.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    /* A wide window finds large files early, and keeps the threads busy behind a slow one. */
    WINDOW_BYTES = 24 << 20,
    STAGED_TASKS = 64,
    BACKLOG_A_THREAD = 512,
    /* The system's read-ahead starts afresh in each part, and the window holds its digests. */
    PART_BYTES = 8 << 20,
    PART_BLOCKS = 4096,
    TICK_NANOSECONDS = 100 * 1000 * 1000
};

const char *pipeline_strerror(int error) {
    switch (error) {
    case READ_SHRANK:
        return "File shrank while it was read";
    case READ_REPLACED:
        return "No longer a regular file";
    case READ_BUSY:
        return "Open for writing by another program";
    default:
        return strerror(error);
    }
}

bool disk_kind_parse(const char *text, enum disk_kind *kind) {
    static const char *const names[] = {
        [DISK_DETECT] = "auto", [DISK_SPINNING] = "hdd", [DISK_SOLID] = "ssd"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(text, names[i]) == 0) {
            *kind = (enum disk_kind)i;
            return true;
        }
    }
    return false;
}

struct pipeline *pipeline_open(const struct pipeline_options *options) {
    struct pipeline *pipeline = must_have(aligned_alloc(CACHE_LINE, sizeof *pipeline));
    *pipeline =
        (struct pipeline){.options = *options, .sequential = options->disk == DISK_SPINNING};
    pipeline->own = must_have(worker_create(pipeline));
    pthread_mutex_init(&pipeline->lock, NULL);
    pthread_cond_init(&pipeline->helper_wake, NULL);
    pthread_cond_init(&pipeline->submitter_wake, NULL);
    pipeline->shows_progress = options->progress && progress_start();
    pipeline->shares_terminal = pipeline->shows_progress && isatty(STDOUT_FILENO);
    return pipeline;
}

void show_progress(struct pipeline *pipeline) {
    if (!pipeline->shows_progress) {
        return;
    }
    pthread_mutex_lock(&pipeline->lock);
    struct progress_counts counts = pipeline->counts;
    counts.found_all = pipeline->draining && !pipeline->unclaimed.first;
    pthread_mutex_unlock(&pipeline->lock);
    counts.files = pipeline->files;
    counts.bytes += pipeline->own->news.bytes;
    counts.found_bytes += pipeline->own->news.found_bytes;
    progress_tick(&counts);
}

/* Whether to run a callback, which may print. */
static bool prepare_callback(const struct pipeline *pipeline) {
    if (pipeline->shares_terminal) {
        progress_clear();
    }
    return !pipeline->cancelled;
}

void deliver_blocks(struct pipeline *pipeline, struct task *task, uint64_t offset, uint64_t bytes,
                    const uint8_t *digests, int error) {
    size_t block_len = task->job.blocks->block_len;
    struct block_run run = {.path = task->job.path,
                            .payload = (void *)task->job.payload,
                            .before = &pipeline->before,
                            .first = offset / block_len,
                            .count = (size_t)((bytes + block_len - 1) / block_len),
                            .bytes = bytes,
                            .digests = digests,
                            .error = error};
    task->file->reached = bytes > 0 ? offset + bytes : task->file->reached;
    if (bytes > 0 && prepare_callback(pipeline)) {
        pipeline->options.on_blocks(pipeline->options.user, &run);
    }
}

static void deliver_part(struct pipeline *pipeline, struct task *task) {
    struct block_file *file = task->file;
    if (file->error || pipeline->cancelled) {
        return;
    }
    if (task->state == TASK_SERIAL) {
        serial_run(pipeline, task);
        file->error = task->error;
        return;
    }
    /* The worker found the file as it was submitted. */
    if (!file->begun) {
        file->begun = true;
        pipeline->before = pipeline->after = file->submitted;
    }
    file->error = task->error;
    if (!task->error) {
        deliver_blocks(pipeline, task, task->offset, task->size, task->output, 0);
    }
}

static void deliver(struct pipeline *pipeline, struct task *task) {
    const struct block_file *file = task->file;
    if (file) {
        deliver_part(pipeline, task);
        if (task != file->last_part) {
            return;
        }
    } else if (task->state == TASK_SERIAL && !pipeline->cancelled) {
        serial_run(pipeline, task);
    }
    struct job_result result = {.path = task->job.path,
                                .payload = (void *)task->job.payload,
                                .error = file ? file->error : task->error,
                                .opened = file ? file->begun : task->opened,
                                .size = file ? file->reached : task->size};
    if (file && file->begun) {
        result.before = &pipeline->before;
        result.after = &pipeline->after;
        result.changed = file->changed;
    } else if (!result.error && task->job.keep_contexts) {
        result.contexts = (const void *)task->output;
    } else if (!result.error) {
        result.digests = task->output;
    }
    pipeline->files += result.path != NULL;
    if (prepare_callback(pipeline)) {
        pipeline->options.on_result(pipeline->options.user, &result);
    }
}

static void deliver_settled(struct pipeline *pipeline) {
    for (struct task *task; (task = pipeline->oldest) && task->state != TASK_PENDING;) {
        task_prefetch(task->next);
        deliver(pipeline, task);
        pipeline->oldest = task->next;
        pipeline->footprint -= task->footprint;
        task_free(task);
    }
    show_progress(pipeline);
}

/* Locked. */
static void offer_staged(struct pipeline *pipeline) {
    for (struct task *task; (task = queue_pop(&pipeline->staged));) {
        queue_push(&pipeline->unclaimed, task);
    }
}

/* Locked. Sleeps until the oldest task settles, work appears or the progress bar is due. */
static void doze(struct pipeline *pipeline) {
    struct timespec due;
    clock_gettime(CLOCK_REALTIME, &due);
    due.tv_nsec += TICK_NANOSECONDS;
    due.tv_sec += due.tv_nsec / 1000000000;
    due.tv_nsec %= 1000000000;
    pipeline->awaited = pipeline->oldest;
    pthread_cond_timedwait(&pipeline->submitter_wake, &pipeline->lock, &due);
    pipeline->awaited = NULL;
}

void settle_workers(struct pipeline *pipeline) {
    pthread_mutex_lock(&pipeline->lock);
    for (bool busy = true; busy;) {
        busy = worker_step(pipeline->own);
        if (!busy && pipeline->working > 0) {
            doze(pipeline);
            busy = true;
        }
    }
    pthread_mutex_unlock(&pipeline->lock);
}

/* Works and delivers until the window holds no more than `footprint`. */
static void shrink_window(struct pipeline *pipeline, size_t footprint) {
    while (pipeline->oldest && pipeline->footprint > footprint) {
        struct task *oldest = pipeline->oldest;
        pthread_mutex_lock(&pipeline->lock);
        offer_staged(pipeline);
        if (pipeline->sequential && pipeline->unclaimed.first == oldest) {
            task_settle(queue_pop(&pipeline->unclaimed), TASK_SERIAL);
        } else if (oldest->state == TASK_PENDING && !worker_step(pipeline->own) &&
                   oldest->state == TASK_PENDING) {
            doze(pipeline);
        }
        /* What this thread leaves behind must not wait for its return. */
        if (oldest->state != TASK_PENDING) {
            crew_recruit(pipeline);
        }
        pthread_mutex_unlock(&pipeline->lock);
        deliver_settled(pipeline);
    }
}

static struct task *create_task(struct pipeline *pipeline, const struct job *job,
                                struct task *last_part, uint64_t block_bytes) {
    struct task *task = task_create(job, last_part, block_bytes);
    if (!task) {
        shrink_window(pipeline, 0);
        task = task_create(job, last_part, block_bytes);
    }
    return must_have(task);
}

/* Offers the staged tasks, and helps until few wait: they would fall out of the cache. */
static void hand_over(struct pipeline *pipeline) {
    for (bool helped = true; helped;) {
        pthread_mutex_lock(&pipeline->lock);
        offer_staged(pipeline);
        crew_recruit(pipeline);
        helped =
            pipeline->unclaimed.count > (size_t)BACKLOG_A_THREAD * (pipeline->helper_count + 1) &&
            !pipeline->sequential && worker_step(pipeline->own);
        pthread_mutex_unlock(&pipeline->lock);
        deliver_settled(pipeline);
    }
}

static void enqueue(struct pipeline *pipeline, struct task *task, enum task_state state) {
    bool is_long = task->size >= BUFFER_LEN / 2;
    atomic_init(&task->state, state);
    *(pipeline->oldest ? &pipeline->newest->next : &pipeline->oldest) = task;
    pipeline->newest = task;
    pipeline->footprint += task->footprint;
    if (state == TASK_PENDING) {
        queue_push(&pipeline->staged, task);
    }
    if (pipeline->staged.count >= STAGED_TASKS || is_long) {
        hand_over(pipeline);
    }
    if (pipeline->footprint > WINDOW_BYTES) {
        shrink_window(pipeline, WINDOW_BYTES - WINDOW_BYTES / 32);
    }
}

static void drop_cache(const struct job *job) {
    int fd = path_open(AT_FDCWD, job->path, O_RDONLY | O_NONBLOCK);
    if (fd >= 0) {
        system_drop_cache(fd);
        close(fd);
    }
}

/* Cuts a regular file into parts that any worker can read. */
static void submit_blocks(struct pipeline *pipeline, const struct job *job) {
    struct stat status = {0};
    if (job->known) {
        status = *job->known;
    } else if (job->is_stdin || path_stat(AT_FDCWD, job->path, &status,
                                          job->walked ? AT_SYMLINK_NOFOLLOW : 0) != 0) {
        status.st_mode = 0;
    }
    bool regular = S_ISREG(status.st_mode) && !job->is_stdin;
    uint64_t offset = job->first_block * job->blocks->block_len;
    uint64_t left =
        regular && (uint64_t)status.st_size > offset ? (uint64_t)status.st_size - offset : 0;
    bool to_end = job->block_count == 0 || job->block_count > left / job->blocks->block_len;
    left = to_end ? left : job->block_count * job->blocks->block_len;
    size_t target = batch_target(job);
    size_t most = min_size(PART_BYTES, (uint64_t)PART_BLOCKS * job->blocks->block_len);
    size_t part_len = max_size(1, most / target) * target;
    uint64_t last_len = left ? (left - 1) % part_len + 1 : 0;
    if (left > 0 && job->blocks->drop_cache) {
        drop_cache(job);
    }
    pipeline->own->news.found_bytes += left;

    struct task *last = create_task(pipeline, job, NULL, last_len);
    if (regular) {
        last->file->submitted = status;
        last->file->reached = min_u64(offset, (uint64_t)status.st_size);
    }
    for (; left > last_len && !last->file->error && !pipeline->cancelled; left -= part_len) {
        struct task *part = create_task(pipeline, job, last, part_len);
        part->offset = offset;
        offset += part_len;
        enqueue(pipeline, part, TASK_PENDING);
    }
    last->offset = offset;
    last->to_end = to_end;
    enqueue(pipeline, last, left > 0 ? TASK_PENDING : TASK_SERIAL);
}

void pipeline_submit(struct pipeline *pipeline, const struct job *job) {
    if (pipeline->cancelled) {
        return;
    }
    if (!job->path) {
        struct job note = {.payload = job->payload, .payload_len = job->payload_len};
        enqueue(pipeline, create_task(pipeline, &note, NULL, 0), TASK_DONE);
    } else if (job->glance) {
        struct task *task = create_task(pipeline, job, NULL, job->blocks->block_len);
        task->size = 0;
        task->to_end = true;
        enqueue(pipeline, task, TASK_PENDING);
    } else if (job->blocks) {
        submit_blocks(pipeline, job);
    } else {
        bool serial = job->is_stdin || job->start_count == 0 || job->consume;
        enqueue(pipeline, create_task(pipeline, job, NULL, 0), serial ? TASK_SERIAL : TASK_PENDING);
    }
}

void pipeline_drain(struct pipeline *pipeline) {
    pipeline->draining = true;
    shrink_window(pipeline, 0);
    pipeline->draining = false;
    progress_clear();
}

void pipeline_cancel(struct pipeline *pipeline) { pipeline->cancelled = true; }

void pipeline_close(struct pipeline *pipeline) {
    pipeline_drain(pipeline);
    crew_dismiss(pipeline);
    worker_free(pipeline->own);
    free(pipeline->pool.unopened.entries);
    free(pipeline->pool.resting.entries);
    pthread_cond_destroy(&pipeline->submitter_wake);
    pthread_cond_destroy(&pipeline->helper_wake);
    pthread_mutex_destroy(&pipeline->lock);
    free(pipeline);
}
