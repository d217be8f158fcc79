/* The lane scheduler. A job is a series of segments, each a run of whole blocks. All lanes advance
 * by the shortest segment; then each lane that ran dry takes its job's next segment or a new job.
 */
#ifndef QUERN_HASH_SCHEDULER_H
#define QUERN_HASH_SCHEDULER_H

#include "base/bytes.h"
#include "hash/choice.h"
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

typedef struct {
    size_t live, next_job;
    lane *lanes[MAX_LANES];
    uint8_t *states[MAX_LANES];
    const uint8_t *data[MAX_LANES];
    size_t blocks[MAX_LANES];
} schedule;

ALWAYS_INLINE void place_segment(schedule *s, size_t i, segment next) {
    s->data[i] = next.data;
    s->blocks[i] = next.blocks;
}

/* Gives place i the next job that needs a kernel, if there is one. */
ALWAYS_INLINE bool refill(schedule *s, size_t i, const void *source, size_t count,
                          open_job_fn *open_job) {
    lane *l = s->lanes[i];
    while (s->next_job < count) {
        segment first = open_job(source, s->next_job++, l);
        if (first.blocks) {
            s->states[i] = l->state;
            place_segment(s, i, first);
            return true;
        }
    }
    return false;
}

ALWAYS_INLINE void retire(schedule *s, size_t i) {
    size_t last = --s->live;
    s->lanes[i] = s->lanes[last];
    s->states[i] = s->states[last];
    place_segment(s, i, (segment){s->data[last], s->blocks[last]});
}

ALWAYS_INLINE void run_lanes(family id, size_t stride, size_t scratch_len, const void *source,
                             size_t count, open_job_fn *open_job, next_segment_fn *next_segment) {
    _Alignas(64) uint8_t pool[SCRATCH_POOL];
    lane lanes[MAX_LANES];
    schedule s;
    const kernel *widest = kernel_for(id, ENDLESS);
    size_t width = widest->info.lanes;
    if (scratch_len) {
        width = min_size(width, SCRATCH_POOL / scratch_len);
    }
    for (s.live = s.next_job = 0; s.live < width; s.live++) {
        s.lanes[s.live] = &lanes[s.live];
        lanes[s.live].scratch = pool + s.live * scratch_len;
        if (!refill(&s, s.live, source, count, open_job)) {
            break;
        }
    }
    while (s.live) {
        const kernel *chosen = s.live == widest->info.lanes ? widest : kernel_for(id, s.live);
        size_t running = min_size(s.live, chosen->info.lanes);
        size_t step = s.blocks[0];
        for (size_t i = 1; i < running; i++) {
            step = min_size(step, s.blocks[i]);
        }
        for (size_t i = running; i < chosen->info.lanes; i++) {
            s.states[i] = s.states[0];
            s.data[i] = s.data[0];
        }
        chosen->run(s.states, s.data, step, stride);
        for (size_t i = running; i-- > 0;) {
            if (s.blocks[i] > step) {
                s.blocks[i] -= step;
                s.data[i] += step * stride;
                continue;
            }
            segment next = next_segment(s.lanes[i]);
            if (next.blocks) {
                place_segment(&s, i, next);
            } else if (!refill(&s, i, source, count, open_job)) {
                retire(&s, i);
            }
        }
    }
}

#endif
