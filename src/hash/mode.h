/* Buffering for any hash that chains blocks. A mode supplies only its start and ending. */
#ifndef QUERN_HASH_MODE_H
#define QUERN_HASH_MODE_H

#include "hash/scheduler.h"
#include "hash/short_copy.h"
#include "hash/strips.h"

typedef void finish_unbuffered_fn(const stream *from, uint8_t *out, const uint8_t *in, size_t len,
                                  uint64_t total);
typedef void finish_alike_fn(const stream *from, uint8_t *out, const uint8_t *const *data,
                             size_t count, size_t len);

typedef struct {
    family family;
    size_t state_len;
    size_t block_len; /* 0: it differs between the algorithms, up to MAX_BLOCK */
    bool holds_last;  /* the last block is flagged, so a full one waits for more input */
    /* Small updates wait in the buffer, for kernels that are dear to enter or that look ahead. */
    bool gathers;
    bool in_strips; /* one stream's kernel wants its input stored as strips.h does */
    /* The ending can take this much input, so that a short message costs one kernel call. */
    size_t most_in_tail;
    /* Shorter messages gain nothing from lanes. */
    size_t min_lane_len;
    /* Called with l->step from 0 up, when l->rest is what remains after the body.
     * Returns blocks to compress, or writes the digest and returns DONE. */
    segment (*end)(lane *l);
    /* Optional: a faster way to finish one stream, given all that its state has not taken in. */
    finish_unbuffered_fn *finish_unbuffered;
    /* Optional: a faster way for messages of one length, from a stream that has buffered nothing.
     */
    finish_alike_fn *finish_alike;
    size_t fewest_alike, most_alike; /* in one call, and no more than MAX_LANES */
    /* Optional, with finish_unbuffered: a faster way for two such messages. */
    void (*finish_pair)(const stream *from, uint8_t *out, const quern_buf *in);
    /* Optional: takes whole blocks into a state for less than it costs to gather them. */
    void (*update_blocks)(stream *s, const uint8_t *in, size_t len);
} mode;

/* A finishing lane's scratch is its state, a spare block, then two blocks for padding. */

ALWAYS_INLINE size_t block_room(const mode *m) {
    return ((m->block_len ? m->block_len : MAX_BLOCK) + 15) / 16 * 16;
}
ALWAYS_INLINE size_t scratch_len(const mode *m) { return m->state_len + 3 * block_room(m); }
ALWAYS_INLINE uint8_t *spare_of(const mode *m, const lane *l) { return l->scratch + m->state_len; }
ALWAYS_INLINE uint8_t *tail_of(const mode *m, const lane *l) {
    return spare_of(m, l) + block_room(m);
}
enum { MAX_SCRATCH = MAX_STATE + 3 * (MAX_BLOCK + 8) };

ALWAYS_INLINE size_t block_len_of(const mode *m, const stream *s) {
    return m->block_len ? m->block_len : s->alg->info.block_len;
}

ALWAYS_INLINE uint8_t *zeroed_tail(const mode *m, const lane *l) {
    zero_short(tail_of(m, l), block_room(m));
    return tail_of(m, l);
}

/* The rest of the message, filled to a block with zeros. */
ALWAYS_INLINE uint8_t *rest_in_tail(const mode *m, const lane *l) {
    uint8_t *tail = zeroed_tail(m, l);
    copy_short(tail, l->rest, l->rest_len);
    return tail;
}

ALWAYS_INLINE segment held_block(const mode *m, const lane *l) {
    return (segment){l->rest_len == m->block_len ? l->rest : rest_in_tail(m, l), 1};
}

/* Takes the blocks of l->rest that can be compressed where they lie. */
ALWAYS_INLINE segment take_body(const mode *m, lane *l) {
    size_t block_len = block_len_of(m, l->from);
    if (l->rest_len < block_len + m->holds_last) {
        return DONE;
    }
    // NOLINTNEXTLINE(*DivideZero): no algorithm has empty blocks
    segment body = {l->rest, (l->rest_len - m->holds_last) / block_len};
    l->rest += body.blocks * block_len;
    l->rest_len -= body.blocks * block_len;
    return body;
}

/* Adds input to `filled` bytes, up to the end of a block. Returns them once they can be run. */
ALWAYS_INLINE segment top_up(const mode *m, lane *l, uint8_t *buffer, size_t filled) {
    size_t block_len = block_len_of(m, l->from);
    size_t blocks = m->gathers ? (filled + block_len - 1) / block_len : 1;
    size_t room = blocks * block_len - filled;
    if (room > block_len) {
        __builtin_unreachable();
    }
    if (l->rest_len < room + m->holds_last) {
        copy_short(buffer + filled, l->rest, l->rest_len);
        return DONE;
    }
    if (room) {
        copy_short(buffer + filled, l->rest, room);
        l->rest += room;
        l->rest_len -= room;
    }
    return (segment){buffer, blocks};
}

ALWAYS_INLINE void copy_stream(const mode *m, stream *to, const stream *from) {
    copy_fixed(to, from, offsetof(stream, state) + m->state_len);
    if (from->hmac) {
        copy_fixed(&to->outer, &from->outer, m->state_len);
    }
    copy_short(to->buffer, from->buffer, from->buffered);
}

/* Updating, in the stream's own state and buffer */

ALWAYS_INLINE segment next_update(const mode *m, lane *l) {
    segment body = take_body(m, l);
    if (!body.blocks) {
        stream *s = (stream *)l->from;
        copy_short(s->buffer, l->rest, l->rest_len);
        s->buffered = (uint32_t)l->rest_len;
    }
    return body;
}

ALWAYS_INLINE segment open_update(const mode *m, lane *l, stream *s, const uint8_t *in,
                                  size_t len) {
    l->state = (uint8_t *)&s->state;
    l->from = s;
    l->rest = in;
    l->rest_len = len;
    s->total += len;
    if (!s->buffered) {
        return next_update(m, l);
    }
    segment head = top_up(m, l, s->buffer, s->buffered);
    s->buffered += head.blocks ? 0 : (uint32_t)len;
    return head;
}

/* True if the update needed no buffer. */
ALWAYS_INLINE bool update_directly(const mode *m, stream *s, const uint8_t *in, size_t len) {
    if (!m->update_blocks || s->buffered || len % block_len_of(m, s)) {
        return false;
    }
    s->total += len;
    m->update_blocks(s, in, len);
    return true;
}

/* True if the update was small enough to be only stored. */
ALWAYS_INLINE bool gather(const mode *m, stream *s, const uint8_t *in, size_t len) {
    enum { SMALL = 256 }; /* twice that, if it would have to top up a block first */
    size_t buffered = s->buffered;
    if (m->gathers ? len > (buffered ? 2 * SMALL : SMALL) || buffered + len > MOST_GATHERED
                   : len >= block_len_of(m, s) - buffered) {
        return false;
    }
    s->buffered = (uint32_t)(buffered + len);
    s->total += len;
    if (m->in_strips && !buffered) {
        copy_in_strips(s->buffer, in, len);
    } else {
        copy_short(s->buffer + buffered, in, len);
    }
    return true;
}

ALWAYS_INLINE void update_alone(const mode *m, stream *s, const uint8_t *in, size_t len) {
    lane l;
    for (segment next = open_update(m, &l, s, in, len); next.blocks; next = next_update(m, &l)) {
        run_alone(m->family, l.state, next.data, next.blocks, block_len_of(m, s));
    }
}

/* Finishing, on a copy of the state */

ALWAYS_INLINE segment next_finish(const mode *m, lane *l) {
    if (!l->step && l->rest_len > m->most_in_tail) {
        segment body = take_body(m, l);
        if (body.blocks) {
            return body;
        }
    }
    segment next = m->end(l);
    l->step++;
    return next;
}

/* Leaves the state to the caller. */
ALWAYS_INLINE void prepare_finish(lane *l, job j) {
    l->state = l->scratch;
    l->from = j.from;
    l->rest = j.in;
    l->rest_len = j.len;
    l->total = j.from->total + j.len;
    l->out = j.out;
    l->out_len = j.from->out_len;
    l->step = 0;
    l->role = 0;
}

/* The first segment of a prepared lane that continues from its stream. If there is more input, the
 * stream has buffered a block at most. */
ALWAYS_INLINE segment resume_finish(const mode *m, lane *l) {
    const stream *s = l->from;
    copy_bytes(l->state, &s->state, m->state_len);
    if (s->buffered && !l->rest_len) {
        l->rest = s->buffer;
        l->rest_len = s->buffered;
    } else if (s->buffered) {
        uint8_t *head = spare_of(m, l);
        copy_short(head, s->buffer, s->buffered);
        if (top_up(m, l, head, s->buffered).blocks) {
            return (segment){head, 1};
        }
        l->rest = head;
        l->rest_len += s->buffered;
        if (l->rest_len > block_len_of(m, s)) {
            __builtin_unreachable();
        }
    }
    return next_finish(m, l);
}

ALWAYS_INLINE void run_to_end(const mode *m, lane *l, segment next) {
    for (; next.blocks; next = next_finish(m, l)) {
        run_alone(m->family, l->state, next.data, next.blocks, block_len_of(m, l->from));
    }
}

ALWAYS_INLINE void finish_alone(const mode *m, job j) {
    if (m->finish_unbuffered && (!j.from->buffered || !j.len)) {
        size_t buffered = j.from->buffered;
        m->finish_unbuffered(j.from, j.out, buffered ? j.from->buffer : j.in, buffered + j.len,
                             j.from->total + j.len);
        return;
    }
    _Alignas(64) uint8_t scratch[MAX_SCRATCH];
    lane l;
    l.scratch = scratch;
    prepare_finish(&l, j);
    run_to_end(m, &l, resume_finish(m, &l));
}

#endif
