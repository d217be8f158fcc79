/* The lane scheduler. A job is a series of segments, each a run of whole blocks. All lanes advance
 * by the shortest segment; then each lane that ran dry takes its job's next segment or a new job.
 */
#ifndef QUERN_HASH_SCHEDULER_H
#define QUERN_HASH_SCHEDULER_H

#include "base/bytes.h"
#include "hash/stream.h"

typedef struct {
    const uint8_t *data;
    size_t blocks; /* 0: the job is done */
} segment;

#define DONE ((segment){NULL, 0})

/* A job in progress. */
typedef struct {
    uint8_t *state;
    uint8_t *scratch; /* the lane's own memory, aligned as a state */
    const stream *from;
    const uint8_t *rest; /* input that no segment has covered yet */
    size_t rest_len;
    uint64_t total;
    uint8_t *out;
    size_t out_len;
    size_t step;   /* how far the ending has come */
    unsigned role; /* for the mode's own use */
} lane;

/* Both are constants where the scheduler is inlined, so they are inlined in turn. */
typedef segment open_job_fn(const void *source, size_t index, lane *l);
typedef segment next_segment_fn(lane *l);

enum { SCRATCH_POOL = 64 * 208 };

/* A long job that starts late would end alone in its lane, so jobs are taken in passes by length,
 * the longest first. Pass p takes the lengths from least[p] up to those of the pass before. */
typedef struct {
    const quern_buf *in; /* NULL: one pass takes all */
    size_t least[4];
} job_order;

job_order quern_order_jobs(const quern_buf *in, size_t count);

typedef struct {
    const void *source;
    size_t count, next, pass;
    job_order order;
} job_queue;

/* The first segment of the next job that needs a kernel. */
ALWAYS_INLINE segment take_job(job_queue *q, lane *l, open_job_fn *open_job) {
    for (;;) {
        if (UNLIKELY(q->next == q->count)) {
            if (!q->order.in || !q->order.least[q->pass]) {
                return DONE;
            }
            q->pass++;
            q->next = 0;
        }
        size_t index = q->next++;
        if (q->order.in) {
            size_t len = q->order.in[index].len;
            if (len < q->order.least[q->pass] || (q->pass && len >= q->order.least[q->pass - 1])) {
                continue;
            }
        }
        segment first = open_job(q->source, index, l);
        if (first.blocks) {
            return first;
        }
    }
}

/* The live lanes come first. */
typedef struct {
    lane *lanes[MAX_LANES];
    uint8_t *states[MAX_LANES];
    const uint8_t *data[MAX_LANES];
    size_t blocks[MAX_LANES];
} schedule;

ALWAYS_INLINE void place(schedule *s, size_t i, lane *l, segment next) {
    s->lanes[i] = l;
    s->states[i] = l->state;
    s->data[i] = next.data;
    s->blocks[i] = next.blocks;
}

/* `in` has the jobs' lengths, or is NULL if they are much alike. */
ALWAYS_INLINE void run_lanes(family id, size_t stride, size_t scratch_len, const void *source,
                             const quern_buf *in, size_t count, open_job_fn *open_job,
                             next_segment_fn *next_segment) {
    _Alignas(64) uint8_t pool[SCRATCH_POOL];
    lane lanes[MAX_LANES];
    schedule s;
    const kernel *widest = kernel_for(id, ENDLESS);
    size_t width = widest->info.lanes;
    if (scratch_len) {
        width = min_size(width, SCRATCH_POOL / scratch_len);
    }
    job_queue queue = {.source = source, .count = count};
    if (in && count > width && width > 1) {
        queue.order = quern_order_jobs(in, count);
    }

    size_t live = 0;
    size_t step = SIZE_MAX;
    for (; live < width; live++) {
        lanes[live].scratch = pool + live * scratch_len;
        segment first = take_job(&queue, &lanes[live], open_job);
        if (!first.blocks) {
            break;
        }
        place(&s, live, &lanes[live], first);
        step = min_size(step, first.blocks);
    }

    while (live) {
        const kernel *chosen = live == widest->info.lanes ? widest : kernel_for(id, live);
        size_t running = min_size(live, chosen->info.lanes);
        size_t waiting = live - running;
        if (!step || waiting) {
            step = SIZE_MAX;
            for (size_t i = 0; i < running; i++) {
                step = min_size(step, s.blocks[i]);
            }
        }
        for (size_t i = running; i < chosen->info.lanes; i++) {
            s.states[i] = s.states[0];
            s.data[i] = s.data[0];
        }
        if (running == chosen->info.lanes) {
            run_full(chosen, s.states, s.data, step, stride);
        } else {
            chosen->run(s.states, s.data, step, stride);
        }

        size_t shortest = waiting ? 0 : SIZE_MAX; /* 0: look again */
        for (size_t i = running; i-- > 0;) {
            segment next;
            if (s.blocks[i] > step) {
                next = (segment){s.data[i] + step * stride, s.blocks[i] - step};
            } else if (!(next = next_segment(s.lanes[i])).blocks) {
                next = take_job(&queue, s.lanes[i], open_job);
                s.states[i] = s.lanes[i]->state;
            }
            if (next.blocks) {
                s.data[i] = next.data;
                s.blocks[i] = next.blocks;
                shortest = min_size(shortest, next.blocks);
            } else {
                live--;
                place(&s, i, s.lanes[live], (segment){s.data[live], s.blocks[live]});
            }
        }
        step = shortest;
    }
}

#endif
