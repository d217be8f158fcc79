/* Which large files get lanes. A worker takes the most urgent streams for a short turn and puts
 * them back, so the work stays level across threads and the lanes empty together at the end. */
#include "io/engine/stream.h"

#include <stdlib.h>

enum {
    ROUNDS_PER_TURN = 4,
    CONTEXTS_PER_STREAM = 16,
    BYTES_WORTH_A_THREAD = 1 << 20,
    BYTES_WORTH_A_READER = 8 << 20,
    URGENT_BYTES = 64 << 20,
    /* A byte earlier in the output counts for this much less than a byte of the file's own. */
    PATIENCE = 1024
};

/* Long files go first, so that none is left alone in a lane. But earlier files gain on them, which
 * keeps the output flowing. `offset` is the number of bytes admitted before the task. */
static int64_t urgency(const struct task *task, uint64_t remaining) {
    return (int64_t)(remaining / 2) - (int64_t)(task->offset / PATIENCE / 2);
}

void streams_admit(struct pipeline *pipeline, struct task *task) {
    struct stream_pool *pool = &pipeline->pool;
    task->offset = pool->admitted;
    if (!heap_push(&pool->unopened, urgency(task, task->size), task)) {
        task_settle(task, TASK_SERIAL);
        return;
    }
    pool->admitted += task->size;
    pool->remaining += task->size;
}

/* By the size that the task was admitted with. */
static uint64_t stream_remaining(const struct stream *stream) {
    return stream->task->size - min_u64(stream->task->size, stream->source.offset);
}

void streams_rest(struct pipeline *pipeline, struct stream *stream) {
    struct stream_pool *pool = &pipeline->pool;
    uint64_t remaining = stream_remaining(stream);
    if (!stream->ended && heap_push(&pool->resting, urgency(stream->task, remaining), stream)) {
        pool->remaining += remaining;
        return;
    }
    stream->error = stream->ended ? stream->error : STREAM_GIVE_UP;
    pool->open--;
    stream_close(stream);
}

static bool can_open(const struct stream_pool *pool) {
    if (pool->unopened.count == 0) {
        return false;
    }
    /* Streams with very many contexts run out of memory before descriptors. */
    const struct task *task = pool->unopened.entries->item;
    size_t weight = (task->job.start_count + CONTEXTS_PER_STREAM - 1) / CONTEXTS_PER_STREAM;
    return pool->open == 0 || pool->open * weight < pool->limit;
}

/* A task, and its stream if it has been opened. */
struct pick {
    struct task *task;
    struct stream *stream;
    uint64_t remaining;
};

static struct pick peek(const struct stream_pool *pool) {
    const struct heap_entry *resting = pool->resting.count ? pool->resting.entries : NULL;
    const struct heap_entry *unopened = can_open(pool) ? pool->unopened.entries : NULL;
    if (resting && (!unopened || resting->key >= unopened->key)) {
        struct stream *stream = resting->item;
        return (struct pick){stream->task, stream, stream_remaining(stream)};
    }
    struct task *task = unopened ? unopened->item : NULL;
    return (struct pick){task, NULL, task ? task->size : 0};
}

static void take(struct stream_pool *pool, struct pick pick) {
    heap_pop(pick.stream ? &pool->resting : &pool->unopened);
    pool->open += !pick.stream;
    pool->remaining -= pick.remaining;
}

bool streams_urgent(const struct pipeline *pipeline) {
    const struct stream_pool *pool = &pipeline->pool;
    struct pick next = peek(pool);
    return spread_has_work(pool->spread) || (next.task && job_is_tree_hash(&next.task->job)) ||
           (pool->in_turns == 0 && pipeline->threads > 1 && next.remaining >= URGENT_BYTES);
}

bool streams_want_help(const struct pipeline *pipeline) {
    const struct stream_pool *pool = &pipeline->pool;
    return spread_has_work(pool->spread) ||
           (pool->remaining >= BYTES_WORTH_A_THREAD && peek(pool).task);
}

/* `like_it` is each thread's work, in files like the first. A kernel made for two slows each of
 * them less than a wider one does. */
static size_t lanes_kept_up(const struct job *job, double like_it) {
    if (like_it < 3) {
        return like_it >= (job_lanes(job, 2) == 2 ? 1.4 : 1.9) ? 2 : 1;
    }
    return like_it < 2 * MAX_LANES ? min_size(MAX_LANES, (size_t)like_it * 3 / 4) : MAX_LANES;
}

/* Each lane of a wide kernel is slow. So a file that would outlast all the other work gets only as
 * much company as that work can keep up to its end. */
static size_t company(struct pipeline *pipeline, struct pick first) {
    const struct stream_pool *pool = &pipeline->pool;
    size_t streams = pool->open + pool->unopened.count;
    if (streams == 1 && first.remaining < BYTES_WORTH_A_THREAD) {
        return 1;
    }
    size_t threads = crew_size(pipeline);
    size_t wanted = SIZE_MAX;
    if (threads > 1) {
        double work = (double)(pool->remaining + pool->in_turns) / (double)threads;
        wanted = lanes_kept_up(&first.task->job, work / (double)(first.remaining + 1));
    }
    return min_size(job_lanes(&first.task->job, wanted),
                    (min_size(streams, pool->limit) + threads - 1) / threads);
}

static size_t choose(struct pipeline *pipeline, struct pick picks[MAX_LANES]) {
    struct stream_pool *pool = &pipeline->pool;
    struct pick next = peek(pool);
    size_t most = next.task ? company(pipeline, next) : 0;
    size_t count = 0;
    for (; count < most && next.task; next = peek(pool)) {
        take(pool, next);
        picks[count++] = next;
    }
    return count;
}

static int compare_algorithms(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)quern_ctx_alg((*(struct stream *const *)left)->contexts);
    uintptr_t b = (uintptr_t)quern_ctx_alg((*(struct stream *const *)right)->contexts);
    return (a > b) - (a < b);
}

/* Returns how many are open. */
static size_t open_picks(struct worker *worker, const struct pick *picks, size_t count,
                         struct stream **streams) {
    struct pipeline *pipeline = worker->pipeline;
    size_t opened = 0;
    for (size_t i = 0; i < count; i++) {
        struct stream *stream = picks[i].stream;
        if (!stream && !pipeline->sequential && !pipeline->cancelled) {
            stream = stream_open(picks[i].task);
        }
        if (stream) {
            streams[opened++] = stream;
        } else {
            task_settle(picks[i].task, TASK_SERIAL);
        }
    }
    qsort(streams, opened, sizeof(struct stream *), compare_algorithms);
    return opened;
}

static void take_turn(struct worker *worker, struct stream **streams, size_t count) {
    bool all_live = count > 0;
    for (int round = 0; round < ROUNDS_PER_TURN && all_live; round++) {
        streams_advance(worker, streams, count);
        for (size_t i = 0; i < count; i++) {
            all_live &= !streams[i]->ended;
        }
    }
}

/* Gives a stream that is alone in its turn the threads that have nothing else to do. True if it has
 * been spread. */
static bool share_out(struct pipeline *pipeline, struct stream *stream) {
    struct stream_pool *pool = &pipeline->pool;
    uint64_t remaining = stream_remaining(stream);
    if (pipeline->threads < 2 || stream->reader) {
        return false;
    }
    bool outlasts_the_rest = remaining > pool->remaining / pipeline->threads &&
                             (remaining >= URGENT_BYTES || !pipeline->unclaimed.first);
    if (outlasts_the_rest && spread_begin(pipeline, stream)) {
        return true;
    }
    if (remaining >= BYTES_WORTH_A_READER && !pipeline->unclaimed.first && !pipeline->sequential &&
        (pool->open + pool->unopened.count) * 2 <= pipeline->threads) {
        stream->reader =
            read_ahead_start(&stream->source, stream->contexts, stream->task->job.start_count);
    }
    return false;
}

bool streams_step(struct worker *worker) {
    struct pipeline *pipeline = worker->pipeline;
    struct stream_pool *pool = &pipeline->pool;
    if (spread_has_work(pool->spread)) {
        spread_step(worker);
        return true;
    }
    struct pick picks[MAX_LANES];
    size_t count = choose(pipeline, picks);
    if (count == 0) {
        return false;
    }
    if (count == 1 && picks[0].stream && share_out(pipeline, picks[0].stream)) {
        return true;
    }
    crew_recruit(pipeline);
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        bytes += picks[i].remaining;
    }
    pool->in_turns += bytes;
    pthread_mutex_unlock(&pipeline->lock);

    struct stream *streams[MAX_LANES];
    size_t opened = open_picks(worker, picks, count, streams);
    take_turn(worker, streams, opened);
    size_t kept = 0;
    for (size_t i = 0; i < opened; i++) {
        if (streams[i]->ended) {
            stream_close(streams[i]);
        } else {
            streams[kept++] = streams[i];
        }
    }

    pthread_mutex_lock(&pipeline->lock);
    pool->in_turns -= bytes;
    pool->open -= count - kept;
    for (size_t i = 0; i < kept; i++) {
        streams_rest(pipeline, streams[i]);
    }
    return true;
}
