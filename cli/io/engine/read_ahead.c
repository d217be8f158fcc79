#include "io/engine/read_ahead.h"

#include "io/system.h"

#include <pthread.h>
#include <stdlib.h>

enum { SLOTS = 8, SLOT_LEN = 256 << 10 };

struct read_ahead {
    pthread_t thread;
    struct source source;
    quern_ctx *contexts;
    size_t first_context, context_count;
    pthread_mutex_t lock;
    pthread_cond_t filled_one, freed_half;
    unsigned first, filled; /* the consumer's slot is the first, and counts as filled */
    bool holding, stopping;
    struct slot {
        _Alignas(64) uint8_t bytes[SLOT_LEN];
        size_t len;
        int error;
    } slots[SLOTS];
};

static void *read_slots(void *argument) {
    struct read_ahead *reader = argument;
    bool more = true;
    for (unsigned index = 0; more; index = (index + 1) % SLOTS) {
        struct slot *slot = &reader->slots[index];
        slot->error = source_read(&reader->source, slot->bytes, SLOT_LEN, &slot->len, true);
        more = !slot->error && slot->len == SLOT_LEN;
        for (size_t i = reader->first_context; i < reader->context_count; i++) {
            quern_update(&reader->contexts[i], slot->bytes, slot->len);
        }

        pthread_mutex_lock(&reader->lock);
        reader->filled++;
        pthread_cond_signal(&reader->filled_one);
        while (more && reader->filled == SLOTS && !reader->stopping) {
            pthread_cond_wait(&reader->freed_half, &reader->lock);
        }
        more = more && !reader->stopping;
        pthread_mutex_unlock(&reader->lock);
    }
    return NULL;
}

static void destroy(struct read_ahead *reader) {
    pthread_cond_destroy(&reader->freed_half);
    pthread_cond_destroy(&reader->filled_one);
    pthread_mutex_destroy(&reader->lock);
    free(reader);
}

struct read_ahead *read_ahead_start(const struct source *source, quern_ctx *contexts,
                                    size_t count) {
    struct read_ahead *reader = aligned_alloc(_Alignof(struct read_ahead), sizeof *reader);
    if (!reader) {
        return NULL;
    }
    reader->source = *source;
    reader->contexts = contexts;
    reader->first_context = count > 1 ? count / 2 : count;
    reader->context_count = count;
    reader->first = reader->filled = 0;
    reader->holding = reader->stopping = false;
    pthread_mutex_init(&reader->lock, NULL);
    pthread_cond_init(&reader->filled_one, NULL);
    pthread_cond_init(&reader->freed_half, NULL);
    if (pthread_create(&reader->thread, NULL, read_slots, reader) != 0) {
        destroy(reader);
        return NULL;
    }
    system_move_elsewhere(reader->thread);
    return reader;
}

bool read_ahead_updates(const struct read_ahead *reader, size_t index) {
    return reader && index >= reader->first_context;
}

int read_ahead_next(struct read_ahead *reader, quern_buf *piece, bool *last) {
    pthread_mutex_lock(&reader->lock);
    if (reader->holding) {
        reader->first = (reader->first + 1) % SLOTS;
        /* Waking a thread costs the hasher several microseconds, so it does so seldom. */
        if (--reader->filled <= SLOTS / 2) {
            pthread_cond_signal(&reader->freed_half);
        }
    }
    while (reader->filled == 0) {
        pthread_cond_wait(&reader->filled_one, &reader->lock);
    }
    reader->holding = true;
    const struct slot *slot = &reader->slots[reader->first];
    pthread_mutex_unlock(&reader->lock);
    *piece = (quern_buf){slot->bytes, slot->len};
    *last = slot->len < SLOT_LEN;
    return slot->error;
}

void read_ahead_stop(struct read_ahead *reader) {
    if (!reader) {
        return;
    }
    pthread_mutex_lock(&reader->lock);
    reader->stopping = true;
    pthread_cond_signal(&reader->freed_half);
    pthread_mutex_unlock(&reader->lock);
    pthread_join(reader->thread, NULL);
    destroy(reader);
}
