/* The inside of the pipeline.
 *
 * A job becomes a task, or one for each part of a long block job. A task takes one of three roads:
 *
 *   gather.c   reads small files and blocks whole, into a batch that shares lanes (batch.c);
 *   streams.c  reads large files a piece at a time, a lane each, or spreads one (spread.c);
 *   serial.c   reads on the submitting thread when the task's turn comes.
 *
 * The serial road takes pipes, a spinning disk's files, and whatever the fast roads give up on: a
 * failed open, a file that is not the size it claimed, no memory. So those need few error paths. */
#ifndef QUERN_CLI_IO_ENGINE_ENGINE_H
#define QUERN_CLI_IO_ENGINE_ENGINE_H

#include "io/engine/heap.h"
#include "io/engine/source.h"
#include "io/pipeline.h"
#include "io/progress.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    CACHE_LINE = 64,
    BUFFER_LEN = 2 << 20, /* a worker's, unless blocks need more */
    /* Lanes that lie a power of two apart compete for cache sets, so this goes between them. */
    STAGGER = 5 * CACHE_LINE,
    MAX_LANES = 64,
    BATCH_ITEMS = 1024,
    GROUP_FILES = 16 /* small ones, open at once in a worker */
};

enum task_state { TASK_PENDING, TASK_DONE, TASK_SERIAL };

struct task {
    struct task *next;      /* in order of submission */
    struct task *next_work; /* in whichever queue holds it */
    /* Once it leaves TASK_PENDING, only the submitting thread touches the task. */
    _Atomic enum task_state state;
    enum task_state outcome; /* the state that it gets when its batch has been hashed */
    struct job job;
    size_t folder_len; /* of the path, with the last slash */
    size_t footprint;
    uint8_t *output; /* digests or contexts */
    int error;
    bool opened;
    dev_t device;
    uint64_t size;    /* as stated, and then as read */
    uint64_t counted; /* bytes that the progress bar knows to expect */

    /* A block task reads `size` bytes from `offset`. */
    struct block_file *file;
    uint64_t offset;
    bool to_end; /* and any that follow */
};

/* What the parts of a block job share. It lives in the last part. Workers only read `submitted`,
 * which a glance, having no other part, also writes. */
struct block_file {
    struct task *last_part;
    struct stat submitted;
    bool begun, changed;
    int error;
    uint64_t reached;
};

struct task_queue {
    struct task *first, *last;
    size_t count;
};

struct batch_item {
    quern_buf bytes;
    const struct job *job;
    uint8_t *output;
    uint64_t rank; /* orders the batch */
};

struct worker {
    struct pipeline *pipeline;
    pthread_t thread;
    struct worker *next;
    uint8_t *buffer;
    size_t buffer_len;
    void *grown;                 /* holds the buffer, once blocks have outgrown the first */
    struct progress_counts news; /* not yet added to the pipeline's */

    size_t used, gaps, item_count; /* of the batch */
    struct task_queue batched;     /* tasks that wait for it to be hashed */
    struct task_queue missed;      /* tasks whose data is on its way from the disk */
    bool knows_blind;
    dev_t blind_device;

    /* From here on nothing starts as zero. */
    struct batch_item items[BATCH_ITEMS];
    quern_buf run[BATCH_ITEMS];
    uint8_t run_digests[BATCH_ITEMS * QUERN_MAX_DIGEST];
};

/* The large files. */
struct stream_pool {
    struct heap unopened, resting; /* of tasks and of streams, by urgency */
    size_t open, limit;            /* descriptors */
    uint64_t admitted, remaining;  /* bytes; the second counts those in the heaps */
    uint64_t in_turns;             /* what the streams in a turn had left when it began */
    struct spread *spread;
};

struct pipeline {
    struct pipeline_options options;
    atomic_bool cancelled;
    /* Reads have been missing the cache on a spinning disk, so workers take no new task. */
    atomic_bool sequential;

    /* The submitting thread's own. Each of these parts has its own cache lines. */
    _Alignas(CACHE_LINE) struct task *oldest;
    struct task *newest;
    size_t footprint;
    struct task_queue staged; /* not yet offered to the workers */
    uint64_t files;
    struct stat before, after; /* of the block job being delivered, once it has begun */
    unsigned cached_streak;
    bool shows_progress, shares_terminal, draining;
    struct worker *own;

    _Alignas(CACHE_LINE) pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t helper_wake, submitter_wake;
    struct task_queue unclaimed;
    struct stream_pool pool;
    struct progress_counts counts;
    struct worker *helpers;
    unsigned threads; /* 0 until crew_size has worked it out */
    unsigned helper_count, sleepers, working;
    const struct task *awaited; /* by the submitting thread, asleep */
    bool opens_groups;          /* there are descriptors for that */
    bool closing;
    struct {
        bool known, spins;
        dev_t device;
    } disks[13];
};

static inline void queue_push(struct task_queue *queue, struct task *task) {
    task->next_work = NULL;
    *(queue->first ? &queue->last->next_work : &queue->first) = task;
    queue->last = task;
    queue->count++;
}

static inline struct task *queue_pop(struct task_queue *queue) {
    struct task *task = queue->first;
    if (task) {
        queue->first = task->next_work;
        queue->count--;
    }
    return task;
}

/* Tasks pass between cores. This asks for the lines that a small file's task takes up. They
 * may end past it, where pointer arithmetic may not go. */
static inline void task_prefetch(const struct task *task) {
    for (size_t line = 0; task && line < 6; line++) {
        uintptr_t address = (uintptr_t)task + line * CACHE_LINE;
        __builtin_prefetch((const void *)address); // NOLINT(performance-no-int-to-ptr)
    }
}

static inline void task_settle(struct task *task, enum task_state state) {
    atomic_store_explicit(&task->state, state, memory_order_release);
}

static inline uint64_t min_u64(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline size_t min_size(size_t a, uint64_t b) { return a < b ? a : (size_t)b; }
static inline size_t max_size(size_t a, size_t b) { return a > b ? a : b; }

/* task.c */

/* `last_part` is NULL for a job's last or only task. NULL if memory is short. */
struct task *task_create(const struct job *job, struct task *last_part, uint64_t block_bytes);
void task_free(struct task *task);
/* Tells the progress bar of the task's size, once. */
void task_count(struct worker *worker, struct task *task, uint64_t size);
/* For a job with a glance: whether to read the file. */
bool task_glance(struct task *task, const struct stat *status);
/* The lanes of the widest kernel that would run on that many of the job's messages. */
size_t job_lanes(const struct job *job, size_t messages);
bool start_has_subtrees(const quern_ctx *start);
/* Whether the job has one hash, and that has subtrees. */
bool job_is_tree_hash(const struct job *job);
size_t plan_digest_len(const struct block_plan *plan);
/* Stores the digests of finished contexts, or the contexts themselves. */
void task_finish(struct task *task, const quern_ctx *contexts);

/* crew.c. A function that says "locked" is called with the lock held, and may let go of it. */

struct worker *worker_create(struct pipeline *pipeline);
void worker_free(struct worker *worker);
/* Makes the buffer hold `len` bytes and their staggers. Its contents may be lost. */
bool worker_reserve(struct worker *worker, size_t len);
/* Locked. Does a millisecond or so of work; false if there is none. */
bool worker_step(struct worker *worker);
/* Locked. The threads that may run, the submitting one included. */
unsigned crew_size(struct pipeline *pipeline);
/* Locked. Sets one more thread to work, if there is enough for it. */
void crew_recruit(struct pipeline *pipeline);
void crew_dismiss(struct pipeline *pipeline);
/* To be asked after a miss. If true, the pipeline has turned sequential. */
bool disk_spins(struct pipeline *pipeline, dev_t device);

/* batch.c */

/* The bytes that a batch of the job's messages should reach before it is hashed. */
size_t batch_target(const struct job *job);
/* Space for `len` bytes in `items` messages, after hashing the batch if need be. NULL if memory is
 * short. */
uint8_t *batch_reserve(struct worker *worker, const struct job *job, size_t len, size_t items);
/* Takes `len` bytes of that space as one file, or as blocks from `offset` in a file, padded by the
 * plan. batch_add_blocks returns their number. */
void batch_add_file(struct worker *worker, struct task *task, size_t len);
size_t batch_add_blocks(struct worker *worker, const struct job *job, uint64_t offset, size_t len,
                        uint8_t *output);
void batch_flush(struct worker *worker);

/* gather.c: both locked, and false if there was nothing to do. */

bool gather_step(struct worker *worker);
bool gather_finish(struct worker *worker);

/* streams.c: all locked. */

void streams_admit(struct pipeline *pipeline, struct task *task);
/* Whether a large file should not wait for the small ones: it is huge, or it gains nothing from
 * company and would only hold up the output. */
bool streams_urgent(const struct pipeline *pipeline);
bool streams_want_help(const struct pipeline *pipeline);
bool streams_step(struct worker *worker);

/* serial.c and pipeline.c, on the submitting thread. */

void serial_run(struct pipeline *pipeline, struct task *task);
void deliver_blocks(struct pipeline *pipeline, struct task *task, uint64_t offset, uint64_t bytes,
                    const uint8_t *digests, int error);
void show_progress(struct pipeline *pipeline);
/* Works and waits until no other task holds a descriptor or memory. */
void settle_workers(struct pipeline *pipeline);

#endif
