/* The first look at each task. A small file costs more in system calls than in hashing, so it gets
 * four: open, stat, read and close. Each is made for several files in a row, which keeps the
 * system's code for it warm. */
#include "io/engine/engine.h"
#include "io/path.h"
#include "io/system.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    CLAIM_TASKS = 64,
    CLAIM_BYTES = 1 << 20,
    SMALL_FILE = 128 << 10,
    BLOCK_READ = 128 << 10,
    MISSES_IN_FLIGHT = 256,
    FOLDER_PAYS_OFF = 4 /* files in a row */
};

enum verdict { BATCHED, LARGE, MISSED, DECLINED, GIVE_UP };

/* The folder of the last path, kept open to spare the system from walking to it again. */
struct folder {
    int fd;
    size_t len;
    char path[1024];
};

static bool in_folder(const struct task *task, const char *path, size_t len) {
    return task->folder_len == len && memcmp(task->job.path, path, len) == 0;
}

static void leave_folder(struct folder *folder) {
    if (folder->len > 0) {
        close(folder->fd);
    }
    folder->fd = AT_FDCWD;
    folder->len = 0;
}

static void enter_folder(struct folder *folder, const struct task *task) {
    if (in_folder(task, folder->path, folder->len)) {
        return;
    }
    leave_folder(folder);
    size_t len = task->folder_len, run = 1;
    for (const struct task *next = task->next_work;
         next && run < FOLDER_PAYS_OFF && in_folder(next, task->job.path, len);
         next = next->next_work) {
        run++;
    }
    if (run == FOLDER_PAYS_OFF && len > 0 && len < sizeof folder->path) {
        memcpy(folder->path, task->job.path, len);
        folder->path[len] = '\0';
        int fd = path_open(AT_FDCWD, folder->path, system_search_flags);
        if (fd >= 0) {
            folder->fd = fd;
            folder->len = len;
        }
    }
}

/* After a miss the task steps aside while the disk works, so that many reads are in flight. */
static enum verdict read_exactly(struct worker *worker, struct source *source, uint8_t *buffer,
                                 size_t len, bool at_end, bool wait) {
    dev_t device = source->status.st_dev;
    size_t got, more = 0;
    source->blind = worker->knows_blind && worker->blind_device == device;
    /* Asking for a byte too many shows that the file ends where it should. */
    int error = source_read(source, buffer, len + at_end, &got, wait);
    if (error == READ_MISSED) {
        if (disk_spins(worker->pipeline, device)) {
            return GIVE_UP;
        }
        if (!source->blind) {
            return MISSED;
        }
        worker->knows_blind = true;
        worker->blind_device = device;
        error = source_read(source, buffer + got, len + at_end - got, &more, true);
    }
    return !error && got + more == len ? BATCHED : GIVE_UP;
}

static enum verdict read_file(struct worker *worker, struct task *task, struct source *source,
                              bool wait) {
    size_t len = (size_t)task->size;
    uint8_t *buffer = batch_reserve(worker, &task->job, len ? len : SMALL_FILE, 1);
    if (!buffer) {
        return GIVE_UP;
    }
    /* Files in /proc claim to be empty, and some give nothing to a short read. */
    enum verdict verdict = len > 0 ? read_exactly(worker, source, buffer, len, true, wait)
                           : pread(source->fd, buffer, SMALL_FILE, 0) == 0 ? BATCHED
                                                                           : GIVE_UP;
    if (verdict == BATCHED) {
        batch_add_file(worker, task, len);
    }
    return verdict;
}

static enum verdict read_blocks(struct worker *worker, struct task *task, struct source *source,
                                bool wait) {
    const struct block_plan *plan = task->job.blocks;
    size_t per_read = min_size(BATCH_ITEMS, max_size(1, BLOCK_READ / plan->block_len));
    if (wait && task->size > BLOCK_READ) {
        system_read_far_ahead(source->fd);
    }
    uint8_t *output = task->output;
    source->offset = task->offset;
    for (uint64_t left = task->size; left > 0;) {
        uint64_t offset = source->offset;
        size_t len = min_size(per_read * plan->block_len, left);
        size_t count = (len + plan->block_len - 1) / plan->block_len;
        bool only_block = offset == 0 && count == 1;
        size_t room =
            only_block ? min_size(len + plan->pad_to, plan->block_len) : count * plan->block_len;
        uint8_t *buffer = batch_reserve(worker, &task->job, room, count);
        left -= len;
        bool at_end = left == 0 && task->to_end;
        enum verdict verdict =
            buffer ? read_exactly(worker, source, buffer, len, at_end, wait) : GIVE_UP;
        if (verdict != BATCHED) {
            return verdict;
        }
        output += batch_add_blocks(worker, &task->job, offset, len, output) * plan_digest_len(plan);
        wait = true;
    }
    return BATCHED;
}

static enum verdict size_up(struct worker *worker, struct task *task, const struct stat *status) {
    if (!S_ISREG(status->st_mode)) {
        return GIVE_UP;
    }
    task->size = (uint64_t)status->st_size;
    task->device = status->st_dev;
    task_count(worker, task, task->size);
    /* A batch cannot fill the widest kernels with files near the limit. A tree hash needs no other
     * file to fill them. */
    bool small = task->size <= SMALL_FILE / 2 ||
                 (job_is_tree_hash(&task->job)
                      ? task->size <= batch_target(&task->job)
                      : task->size <= SMALL_FILE && job_lanes(&task->job, SIZE_MAX) < MAX_LANES);
    return small && !task->job.keep_contexts ? BATCHED : LARGE;
}

/* A task on its way through the four calls. It goes on while its verdict is BATCHED. */
struct visit {
    struct task *task;
    enum verdict verdict;
    struct source source;
};

static enum verdict open_task(struct worker *worker, struct visit *visit, struct folder *folder) {
    struct task *task = visit->task;
    struct source *source = &visit->source;
    if (worker->pipeline->cancelled || worker->pipeline->sequential) {
        return GIVE_UP;
    }
    enter_folder(folder, task);
    const char *name = task->job.path + folder->len;
    if (task->file) {
        source->status = task->file->submitted;
    } else if (!task->job.walked) {
        /* Merely opening a FIFO or a device has effects, so the stat comes first. */
        enum verdict verdict = path_stat(folder->fd, name, &source->status, 0) == 0
                                   ? size_up(worker, task, &source->status)
                                   : GIVE_UP;
        if (verdict != BATCHED) {
            return verdict;
        }
    }
    source->fd =
        path_open(folder->fd, name, O_RDONLY | O_NONBLOCK | (task->job.walked ? O_NOFOLLOW : 0));
    return source->fd < 0 ? GIVE_UP : BATCHED;
}

static enum verdict glance(struct worker *worker, struct task *task, const struct stat *status) {
    if (!S_ISREG(status->st_mode) || status->st_size == 0) {
        return GIVE_UP;
    }
    task->file->submitted = *status;
    if (!task_glance(task, status)) {
        return DECLINED;
    }
    task->size = (uint64_t)status->st_size;
    task_count(worker, task, task->size);
    return BATCHED;
}

static enum verdict stat_before(struct worker *worker, struct visit *visit) {
    struct task *task = visit->task;
    struct source *source = &visit->source;
    if (task->file ? !task->job.glance : !task->job.walked) {
        return BATCHED;
    }
    if (system_stat(source->fd, &source->status) != 0) {
        return GIVE_UP;
    }
    return (task->file ? glance : size_up)(worker, task, &source->status);
}

static enum verdict stat_after(const struct visit *visit) {
    const struct task *task = visit->task;
    struct stat after;
    bool unchanged = !task->file || task->job.blocks->skip_final_stat ||
                     (system_stat(visit->source.fd, &after) == 0 &&
                      same_version(&task->file->submitted, &after));
    return unchanged ? BATCHED : GIVE_UP;
}

static void visit_group(struct worker *worker, struct visit *first, const struct visit *end,
                        struct folder *folder, bool wait) {
    for (struct visit *visit = first; visit < end; visit++) {
        visit->verdict = open_task(worker, visit, folder);
    }
    for (struct visit *visit = first; visit < end; visit++) {
        if (visit->verdict == BATCHED) {
            visit->verdict = stat_before(worker, visit);
        }
    }
    for (struct visit *visit = first; visit < end; visit++) {
        if (visit->verdict == BATCHED && visit->task->job.refuse_writers &&
            system_has_writers(visit->source.fd)) {
            visit->verdict = GIVE_UP;
        }
    }
    for (struct visit *visit = first; visit < end; visit++) {
        if (visit->verdict == BATCHED) {
            visit->verdict = worker->pipeline->sequential ? GIVE_UP
                             : visit->task->file
                                 ? read_blocks(worker, visit->task, &visit->source, wait)
                                 : read_file(worker, visit->task, &visit->source, wait);
        }
    }
    for (struct visit *visit = first; visit < end; visit++) {
        if (visit->verdict == BATCHED) {
            visit->verdict = stat_after(visit);
        }
    }
    for (struct visit *visit = first; visit < end; visit++) {
        if (visit->source.fd >= 0) {
            close(visit->source.fd);
        }
    }
}

static void pass_on(struct worker *worker, const struct visit *visit, struct task_queue *large) {
    struct task *task = visit->task;
    if (visit->verdict == LARGE || visit->verdict == MISSED) {
        queue_push(visit->verdict == LARGE ? large : &worker->missed, task);
        return;
    }
    /* Even a task that was given up may have blocks in the batch. */
    task->opened = visit->verdict == BATCHED;
    task->error = visit->verdict == DECLINED ? READ_DECLINED : 0;
    task->outcome = visit->verdict == GIVE_UP ? TASK_SERIAL : TASK_DONE;
    worker->news.bytes += task->opened ? task->size : 0;
    queue_push(&worker->batched, task);
}

/* Locked. */
static void gather_all(struct worker *worker, struct task_queue tasks, bool wait) {
    struct pipeline *pipeline = worker->pipeline;
    size_t most = pipeline->opens_groups ? GROUP_FILES : 1;
    struct task_queue large = {0};
    struct folder folder;
    folder.fd = AT_FDCWD;
    folder.len = 0;
    pthread_mutex_unlock(&pipeline->lock);
    while (tasks.first) {
        struct visit group[GROUP_FILES];
        size_t count = 0;
        for (; count < most && tasks.first; count++) {
            group[count] = (struct visit){queue_pop(&tasks), BATCHED, {.fd = -1, .regular = true}};
        }
        visit_group(worker, group, group + count, &folder, wait);
        for (size_t i = 0; i < count; i++) {
            pass_on(worker, &group[i], &large);
        }
    }
    leave_folder(&folder);
    pthread_mutex_lock(&pipeline->lock);
    for (struct task *task; (task = queue_pop(&large));) {
        streams_admit(pipeline, task);
    }
}

static struct task_queue claim(struct task_queue *from, size_t most) {
    struct task_queue tasks = {0};
    for (uint64_t bytes = 0; from->first && tasks.count < most && bytes < CLAIM_BYTES;) {
        task_prefetch(from->first);
        bytes += from->first->size;
        queue_push(&tasks, queue_pop(from));
    }
    return tasks;
}

bool gather_step(struct worker *worker) {
    struct pipeline *pipeline = worker->pipeline;
    /* A long part that missed goes next: the system reads ahead only while it is being read. */
    if (worker->missed.count >= MISSES_IN_FLIGHT ||
        (worker->missed.first && worker->missed.last->size >= CLAIM_BYTES)) {
        gather_all(worker, claim(&worker->missed, CLAIM_TASKS), true);
        return true;
    }
    if (!pipeline->unclaimed.first || pipeline->sequential) {
        return false;
    }
    struct task_queue tasks = claim(&pipeline->unclaimed, CLAIM_TASKS);
    crew_recruit(pipeline);
    gather_all(worker, tasks, false);
    return true;
}

bool gather_finish(struct worker *worker) {
    if (worker->missed.first) {
        gather_all(worker, claim(&worker->missed, CLAIM_TASKS), true);
        return true;
    }
    if (!worker->batched.first) {
        return false;
    }
    pthread_mutex_unlock(&worker->pipeline->lock);
    batch_flush(worker);
    pthread_mutex_lock(&worker->pipeline->lock);
    return true;
}
