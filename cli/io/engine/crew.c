/* The threads. The submitting thread is one of the workers, so the pipeline also runs when no other
 * can be started. */
#include "io/engine/engine.h"
#include "io/system.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    PAGE = 4096,
    BUFFER_SLACK = BATCH_ITEMS * STAGGER + 2 * PAGE,
    STACK_LEN = 1 << 20,
    TASKS_WORTH_A_THREAD = 32,
    CALLER_DESCRIPTORS = 3,
    WORKER_DESCRIPTORS = 2,
    ROOMY_LIMIT = 256
};

static uint8_t *page_aligned(void *memory) { return (uint8_t *)memory + -(uintptr_t)memory % PAGE; }

/* One allocation, hardly touched, keeps a run on one tiny file short. */
struct worker *worker_create(struct pipeline *pipeline) {
    struct worker *worker = malloc(sizeof *worker + BUFFER_LEN + BUFFER_SLACK);
    if (worker) {
        memset(worker, 0, offsetof(struct worker, items));
        worker->pipeline = pipeline;
        worker->buffer = page_aligned(worker + 1);
        worker->buffer_len = BUFFER_LEN;
    }
    return worker;
}

void worker_free(struct worker *worker) {
    free(worker->grown);
    free(worker);
}

bool worker_reserve(struct worker *worker, size_t len) {
    if (len <= worker->buffer_len) {
        return true;
    }
    void *grown = malloc(len + BUFFER_SLACK);
    if (!grown) {
        return false;
    }
    free(worker->grown);
    worker->grown = grown;
    worker->buffer = page_aligned(grown);
    worker->buffer_len = len;
    return true;
}

/* How many descriptors the pipeline may use, up to `wanted`. */
static size_t spare_descriptors(size_t wanted) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) {
        return 0;
    }
    if (limit.rlim_cur >= ROOMY_LIMIT && limit.rlim_cur < wanted + ROOMY_LIMIT) {
        struct rlimit raised = {(rlim_t)min_u64(limit.rlim_max, wanted + ROOMY_LIMIT),
                                limit.rlim_max};
        limit = setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised : limit;
    }
    if (limit.rlim_cur >= ROOMY_LIMIT) {
        return min_size(wanted, limit.rlim_cur - ROOMY_LIMIT / 2);
    }
    size_t unused = 0;
    for (int fd = 0; fd < (int)limit.rlim_cur; fd++) {
        unused += fcntl(fd, F_GETFD) < 0;
    }
    return unused > CALLER_DESCRIPTORS ? min_size(wanted, unused - CALLER_DESCRIPTORS) : 0;
}

/* Once threads share the descriptor table, Linux stalls for milliseconds each time it grows. */
static void grow_descriptor_table(size_t count) {
    int fd = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, (int)count);
    if (fd >= 0) {
        close(fd);
    }
}

unsigned crew_size(struct pipeline *pipeline) {
    if (pipeline->threads == 0) {
        unsigned asked = pipeline->options.threads;
        size_t threads = min_size(asked ? asked : system_cpu_count(), PIPELINE_MAX_THREADS);
        /* More streams are open than have lanes, so that long ones can overtake. */
        size_t wanted = threads * (WORKER_DESCRIPTORS + GROUP_FILES + MAX_LANES * 3 / 2);
        size_t spare = spare_descriptors(wanted);
        grow_descriptor_table(spare + 16);
        pipeline->opens_groups = spare == wanted;
        spare -= pipeline->opens_groups ? threads * GROUP_FILES : 0;
        threads = max_size(1, min_size(threads, spare / (WORKER_DESCRIPTORS + 1)));
        pipeline->pool.limit =
            max_size(spare, WORKER_DESCRIPTORS + 1) - threads * WORKER_DESCRIPTORS;
        pipeline->threads = (unsigned)threads;
    }
    return pipeline->threads;
}

bool worker_step(struct worker *worker) {
    struct pipeline *pipeline = worker->pipeline;
    pipeline->working++;
    bool worked = (!streams_urgent(pipeline) && gather_step(worker)) || gather_finish(worker) ||
                  streams_step(worker) || gather_step(worker);
    pipeline->working--;
    pipeline->counts.bytes += worker->news.bytes;
    pipeline->counts.found_bytes += worker->news.found_bytes;
    worker->news = (struct progress_counts){0};
    return worked;
}

static void *help(void *argument) {
    struct worker *worker = argument;
    struct pipeline *pipeline = worker->pipeline;
    pthread_mutex_lock(&pipeline->lock);
    while (!pipeline->closing) {
        bool worked = worker_step(worker);
        if (pipeline->awaited && (!worked || pipeline->awaited->state != TASK_PENDING)) {
            pthread_cond_signal(&pipeline->submitter_wake);
        }
        if (!worked) {
            pipeline->sleepers++;
            pthread_cond_wait(&pipeline->helper_wake, &pipeline->lock);
            pipeline->sleepers--;
        }
    }
    pthread_mutex_unlock(&pipeline->lock);
    return NULL;
}

static bool start_helper(struct pipeline *pipeline) {
    struct worker *worker = worker_create(pipeline);
    if (!worker) {
        return false;
    }
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_LEN);
    int error = pthread_create(&worker->thread, &attributes, help, worker);
    pthread_attr_destroy(&attributes);
    if (error) {
        worker_free(worker);
        return false;
    }
    system_move_elsewhere(worker->thread);
    worker->next = pipeline->helpers;
    pipeline->helpers = worker;
    pipeline->helper_count++;
    return true;
}

void crew_recruit(struct pipeline *pipeline) {
    const struct task *next = pipeline->sequential ? NULL : pipeline->unclaimed.first;
    bool tasks_wait =
        next && (pipeline->unclaimed.count >= TASKS_WORTH_A_THREAD || next->size >= BUFFER_LEN / 2);
    if (!tasks_wait && !streams_want_help(pipeline)) {
        return;
    }
    if (pipeline->awaited) {
        pipeline->awaited = NULL;
        pthread_cond_signal(&pipeline->submitter_wake);
    } else if (pipeline->sleepers > 0) {
        pthread_cond_signal(&pipeline->helper_wake);
    } else if (pipeline->helper_count + 1 < crew_size(pipeline) && !start_helper(pipeline)) {
        pipeline->threads = pipeline->helper_count + 1;
    }
}

void crew_dismiss(struct pipeline *pipeline) {
    pthread_mutex_lock(&pipeline->lock);
    pipeline->closing = true;
    pthread_cond_broadcast(&pipeline->helper_wake);
    pthread_mutex_unlock(&pipeline->lock);
    for (struct worker *worker; (worker = pipeline->helpers);) {
        pipeline->helpers = worker->next;
        pthread_join(worker->thread, NULL);
        worker_free(worker);
    }
}

bool disk_spins(struct pipeline *pipeline, dev_t device) {
    if (pipeline->options.disk != DISK_DETECT) {
        return pipeline->options.disk == DISK_SPINNING;
    }
    pthread_mutex_lock(&pipeline->lock);
    size_t slot = (size_t)(device % (sizeof pipeline->disks / sizeof *pipeline->disks));
    if (!pipeline->disks[slot].known || pipeline->disks[slot].device != device) {
        pipeline->disks[slot].known = true;
        pipeline->disks[slot].device = device;
        pipeline->disks[slot].spins = system_disk_spins(device);
    }
    bool spins = pipeline->disks[slot].spins;
    if (spins) {
        pipeline->sequential = true;
    }
    pthread_mutex_unlock(&pipeline->lock);
    return spins;
}
