#include "hash/blake3_forest.h"

#include "hash/blake3_queue.h"

ALWAYS_INLINE bool is_one_chunk(const tree *t) {
    return t->out && !t->from->tree.chunks && t->has_head && !t->whole_chunks && !t->rest_len;
}

void quern_forest_plant(forest *f, job j, size_t out_len) {
    const stream *s = j.from;
    if (f->tree_count == FOREST_TREES || f->node_count + j.len / CHUNK + 3 > COUNT_OF(f->nodes)) {
        quern_forest_grow(f);
    }
    tree *t = &f->trees[f->tree_count++];
    size_t fill = chunk_fill(s);
    if (stays_in_chunk(s, j.len)) {
        t->has_head = j.out && (fill || j.len || !s->tree.chunks);
        t->head_len = t->has_head ? (uint32_t)j.len : 0;
    } else {
        t->has_head = fill != 0;
        t->head_len = fill ? (uint32_t)(CHUNK - fill) : 0;
    }
    size_t after_head = j.len - t->head_len;
    t->whole_chunks = stays_in_chunk(s, j.len) ? 0 : (uint32_t)(after_head / CHUNK);
    t->rest_len = (uint32_t)after_head - t->whole_chunks * CHUNK;
    t->from = s;
    t->in = j.in;
    t->out = j.out;
    t->out_len = out_len;
    t->level = 0;
    t->position = s->tree.chunks;
    t->count = is_one_chunk(t) ? 0 : t->has_head + t->whole_chunks + (j.out && t->rest_len);
    t->nodes = f->nodes + f->node_count + 1;
    f->node_count += (t->count ? t->count : 1) + 1;
}

ALWAYS_INLINE const uint8_t *rest_of(const tree *t) {
    return t->in + t->head_len + (size_t)t->whole_chunks * CHUNK;
}

NOINLINE static void hash_whole_chunks(const forest *f) {
    queue q;
    open_queue(&q, CHUNK / BLOCK);
    for (const tree *t = f->trees; t < f->trees + f->tree_count; t++) {
        if (t->whole_chunks) {
            enqueue_chunks(&q, &t->from->tree, t->has_head, t->in + t->head_len,
                           t->nodes + t->has_head, t->whole_chunks);
        }
    }
    flush(&q);
}

/* Jobs 2i and 2i + 1 are the head and the rest of tree i, where those end a chunk. */
HOOK segment open_ending_chunk(const void *source, size_t index, lane *l) {
    const tree *t = &((const forest *)source)->trees[index / 2];
    bool head = index % 2 == 0;
    if (head ? !t->has_head : !t->out || !t->rest_len) {
        return DONE;
    }
    job j = head ? (job){t->from, t->in, t->head_len, t->nodes[0].bytes}
                 : (job){t->from, rest_of(t), t->rest_len, t->nodes[t->count - 1].bytes};
    prepare_finish(l, j);
    l->role = CHUNK_END;
    l->out_len = NODE;
    if (!head) {
        start_chunk(l->state, &t->from->tree, t->count - 1);
        return next_finish(&chunk_mode, l);
    }
    if (!t->count) {
        l->role |= ROOT;
        l->out = t->out;
        l->out_len = t->out_len;
    }
    return resume_finish(&chunk_mode, l);
}

HOOK segment next_of_ending_chunk(lane *l) { return next_finish(&chunk_mode, l); }

NOINLINE static void hash_ending_chunks(const forest *f) {
    run_lanes(FAMILY_BLAKE3, BLOCK, scratch_len(&chunk_mode), f, NULL, 2 * f->tree_count,
              open_ending_chunk, next_of_ending_chunk);
}

HOOK segment open_rest(const void *source, size_t index, lane *l) {
    const tree *t = &((const forest *)source)->trees[index];
    if (t->out || !t->rest_len) {
        return DONE;
    }
    return open_update(&chunk_mode, l, (stream *)t->from, rest_of(t), t->rest_len);
}

HOOK segment next_of_rest(lane *l) { return next_update(&chunk_mode, l); }

NOINLINE static void absorb_rests(const forest *f) {
    run_lanes(FAMILY_BLAKE3, BLOCK, 0, f, NULL, f->tree_count, open_rest, next_of_rest);
}

static void skip_chunks(stream *s, uint64_t count) {
    s->tree.chunks += count;
    s->total = s->tree.chunks * CHUNK;
    s->buffered = 0;
    start_chunk(&s->state, &s->tree, 0);
}

/* Queues a level's parents, which replace the row. Its level becomes JOINED when none are left. */
enum { JOINED = UINT8_MAX };

static void queue_root(queue *q, tree *t, const blake3_node *children) {
    t->level = JOINED;
    t->count = fits_in_node(t->out_len);
    if (t->count) {
        enqueue_parents(q, &t->from->tree, PARENT | ROOT, children, t->nodes, 1);
    } else {
        uint32_t state[BLAKE3_WORDS];
        start_node(state, &t->from->tree, 0, PARENT | ROOT);
        quern_blake3_write_root(state, children->bytes, t->out, t->out_len);
    }
}

/* Returns the node without a sibling that moves up a level, if the tree is being finished. */
static const blake3_node *queue_level(queue *q, tree *t) {
    blake3_tree *kept = (blake3_tree *)&t->from->tree;
    blake3_node *row = t->nodes;
    size_t count = t->count;
    if (t->position % 2) {
        *--row = kept->waiting[t->level];
        count++;
    }
    t->position /= 2;
    if (t->out && !t->position && count <= 2) {
        queue_root(q, t, count == 2 ? row : kept->top);
        return NULL;
    }
    if (!t->out && count % 2) {
        kept->waiting[t->level] = row[count - 1];
    }
    if (!t->out && !t->position && count >= 2) {
        copy_bytes(kept->top, row, sizeof kept->top);
    }
    t->count = count / 2;
    enqueue_parents(q, kept, PARENT, row, t->nodes, t->count);
    t->level = t->out || t->count ? (uint8_t)(t->level + 1) : JOINED;
    return t->out && count % 2 ? &row[count - 1] : NULL;
}

NOINLINE static void join(tree **trees, size_t count) {
    queue q;
    open_queue(&q, 1);
    while (count) {
        const blake3_node *carried[FOREST_TREES];
        for (size_t i = 0; i < count; i++) {
            carried[i] = queue_level(&q, trees[i]);
        }
        flush(&q);
        size_t left = 0;
        for (size_t i = 0; i < count; i++) {
            tree *t = trees[i];
            if (carried[i]) {
                t->nodes[t->count++] = *carried[i];
            }
            if (t->level != JOINED) {
                trees[left++] = t;
            } else if (t->count) {
                copy_short(t->out, t->nodes->bytes, t->out_len);
            }
        }
        count = left;
    }
}

void quern_forest_grow(forest *f) {
    tree *unjoined[FOREST_TREES];
    size_t unjoined_count = 0;
    bool whole = false;
    bool endings = false;
    bool rests = false;
    for (tree *t = f->trees; t < f->trees + f->tree_count; t++) {
        whole |= t->whole_chunks != 0;
        endings |= t->has_head || (t->out && t->rest_len);
        rests |= !t->out && t->rest_len;
        if (t->count || (t->out && t->position)) {
            unjoined[unjoined_count++] = t;
        }
    }
    if (whole) {
        hash_whole_chunks(f);
    }
    if (endings) {
        hash_ending_chunks(f);
    }
    for (size_t i = 0; i < unjoined_count; i++) {
        if (!unjoined[i]->out) {
            skip_chunks((stream *)unjoined[i]->from, unjoined[i]->count);
        }
    }
    join(unjoined, unjoined_count);
    if (rests) {
        absorb_rests(f);
    }
    clear_forest(f);
}

void quern_forest_graft(stream *s, const blake3_node halves[2], unsigned level) {
    blake3_node nodes[3] = {{{0}}, halves[0], halves[1]};
    tree t = {.from = s,
              .level = (uint8_t)level,
              .count = 2,
              .nodes = nodes + 1,
              .position = s->tree.chunks >> level};
    join(&(tree *){&t}, 1);
    // NOLINTNEXTLINE(*UndefinedBinaryOperatorResult): level comes from a checked length
    skip_chunks(s, (uint64_t)2 << level);
}
