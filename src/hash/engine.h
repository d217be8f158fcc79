/* Makes every call path from a mode, with its sizes as constants. */
#ifndef QUERN_HASH_ENGINE_H
#define QUERN_HASH_ENGINE_H

#include "hash/mode.h"

ALWAYS_INLINE size_t stride_of(const mode *m, const jobs *all) {
    return block_len_of(m, all->start ? all->start : (const stream *)all->streams[0]);
}

/* If not, a plain loop is faster. */
ALWAYS_INLINE bool gains_from_lanes(const mode *m, const jobs *all) {
    size_t long_enough = 0;
    for (size_t i = 0; m->min_lane_len && all->in && i < all->count && long_enough < 2; i++) {
        long_enough += all->in[i].len >= m->min_lane_len;
    }
    return (!m->min_lane_len || long_enough == 2) &&
           quern_lanes_pay(m->family, stride_of(m, all), all->in, all->count);
}

typedef void finish_fn(const stream *from, uint8_t *out, const uint8_t *in, size_t len);

ALWAYS_INLINE void finish_in_turn(const mode *m, const jobs *all, finish_fn *finish) {
    const stream *start = all->start;
    if (m->finish_unbuffered && start && !start->buffered) {
        const size_t out_len = start->out_len;
        uint8_t *out = all->out;
        for (const quern_buf *in = all->in, *end = in + all->count; in < end;) {
            bool paired = m->finish_pair && end - in >= 2 && in[0].len == in[1].len;
            if (paired) {
                m->finish_pair(start, out, in);
            } else {
                m->finish_unbuffered(start, out, in->data, in->len, start->total + in->len);
            }
            in += paired ? 2 : 1;
            out += paired ? 2 * out_len : out_len;
        }
        return;
    }
    for (size_t i = 0; i < all->count; i++) {
        job j = finishing_job(all, i);
        finish(j.from, j.out, j.in, j.len);
    }
}

/* Whether a batch starts with a whole block, such as a key, that no message will end in. */
ALWAYS_INLINE bool shares_a_block(const mode *m, const jobs *all) {
    bool shares = all->start && all->start->buffered == stride_of(m, all);
    for (size_t i = 0; shares && m->holds_last && i < all->count; i++) {
        shares = all->in[i].len > 0;
    }
    return shares;
}

/* Does a batch's first messages for as long as they come in runs of one length, and counts them. */
ALWAYS_INLINE size_t finish_runs(const mode *m, family last, const jobs *all) {
    size_t done = 0;
    while (all->count - done >= m->fewest_alike &&
           kernel_for(last, min_size(all->count - done, ENDLESS))->info.lanes > 1) {
        const uint8_t *data[MAX_LANES];
        const quern_buf *in = all->in + done;
        const size_t left = all->count - done;
        const size_t most = min_size(left, min_size(MAX_LANES, m->most_alike));
        size_t count = 0;
        for (; count < most && in[count].len == in->len; count++) {
            data[count] = in[count].data;
        }
        /* The scheduler could fill spare lanes with the messages that follow. */
        if (count < left && in->len >= m->min_lane_len) {
            count -= count % kernel_for(m->family, ENDLESS)->info.lanes;
        }
        if (count < m->fewest_alike) {
            break;
        }
        m->finish_alike(all->start, all->out + done * all->start->out_len, data, count, in->len);
        done += count;
    }
    return done;
}

/* Defines quern_NAME_engine from NAME_mode and NAME_init. */
#define DEFINE_ENGINE(name, family_id, last_family_id)                                             \
    NOINLINE static void name##_compress(stream *s, const uint8_t *in, size_t len) {               \
        update_alone(&name##_mode, s, in, len);                                                    \
    }                                                                                              \
    NOINLINE static void name##_update(stream *s, const uint8_t *in, size_t len) {                 \
        if (!update_directly(&name##_mode, s, in, len) && !gather(&name##_mode, s, in, len)) {     \
            name##_compress(s, in, len);                                                           \
        }                                                                                          \
    }                                                                                              \
    NOINLINE static void name##_finish(const stream *from, uint8_t *out, const uint8_t *in,        \
                                       size_t len) {                                               \
        finish_alone(&name##_mode, (job){from, in, len, out});                                     \
    }                                                                                              \
    HOOK segment name##_open_update(const void *source, size_t i, lane *l) {                       \
        const jobs *all = source;                                                                  \
        stream *s = (stream *)all->streams[i];                                                     \
        if (all->in[i].len < name##_mode.min_lane_len) {                                           \
            name##_update(s, all->in[i].data, all->in[i].len);                                     \
            return DONE;                                                                           \
        }                                                                                          \
        return open_update(&name##_mode, l, s, all->in[i].data, all->in[i].len);                   \
    }                                                                                              \
    HOOK segment name##_open_finish(const void *source, size_t i, lane *l) {                       \
        job j = finishing_job(source, i);                                                          \
        if (j.len < name##_mode.min_lane_len) {                                                    \
            name##_finish(j.from, j.out, j.in, j.len);                                             \
            return DONE;                                                                           \
        }                                                                                          \
        prepare_finish(l, j);                                                                      \
        return resume_finish(&name##_mode, l);                                                     \
    }                                                                                              \
    HOOK segment name##_next_update(lane *l) { return next_update(&name##_mode, l); }              \
    HOOK segment name##_next_finish(lane *l) { return next_finish(&name##_mode, l); }              \
    NOINLINE static void name##_update_in_lanes(const jobs *all) {                                 \
        run_lanes(family_id, stride_of(&name##_mode, all), 0, all, all->in, all->count,            \
                  name##_open_update, name##_next_update);                                         \
    }                                                                                              \
    NOINLINE static void name##_finish_in_lanes(const jobs *all) {                                 \
        jobs copy = *all;                                                                          \
        run_lanes(family_id, stride_of(&name##_mode, all), scratch_len(&name##_mode), &copy,       \
                  all->in, all->count, name##_open_finish, name##_next_finish);                    \
    }                                                                                              \
    static void name##_update_many(const jobs *all) {                                              \
        if (gains_from_lanes(&name##_mode, all)) {                                                 \
            name##_update_in_lanes(all);                                                           \
            return;                                                                                \
        }                                                                                          \
        for (size_t i = 0; i < all->count; i++) {                                                  \
            name##_update((stream *)all->streams[i], all->in[i].data, all->in[i].len);             \
        }                                                                                          \
    }                                                                                              \
    static void name##_finish_many(const jobs *all) {                                              \
        if (shares_a_block(&name##_mode, all)) {                                                   \
            quern_batch_after_buffered(all->start, all->out, all->in, all->count);                 \
            return;                                                                                \
        }                                                                                          \
        jobs rest;                                                                                 \
        if (name##_mode.finish_alike && all->count >= name##_mode.fewest_alike && all->start &&    \
            !all->start->buffered) {                                                               \
            size_t done = finish_runs(&name##_mode, last_family_id, all);                          \
            if (done == all->count) {                                                              \
                return;                                                                            \
            }                                                                                      \
            rest = (jobs){.count = all->count - done,                                              \
                          .start = all->start,                                                     \
                          .out = all->out + done * all->start->out_len,                            \
                          .in = all->in + done};                                                   \
            all = &rest;                                                                           \
        }                                                                                          \
        if (gains_from_lanes(&name##_mode, all)) {                                                 \
            name##_finish_in_lanes(all);                                                           \
        } else {                                                                                   \
            finish_in_turn(&name##_mode, all, name##_finish);                                      \
        }                                                                                          \
    }                                                                                              \
    static void name##_copy(stream *to, const stream *from) {                                      \
        copy_stream(&name##_mode, to, from);                                                       \
    }                                                                                              \
    const engine quern_##name##_engine = {family_id,          last_family_id, name##_init,         \
                                          name##_update,      name##_finish,  name##_update_many,  \
                                          name##_finish_many, name##_copy}

#endif
