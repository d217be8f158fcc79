/* One file over every thread: workers hash a stretch of subtrees in any order, and the last to
 * finish joins them and returns the stream to the pool. */
#include "io/engine/stream.h"

#include <stdlib.h>

enum { SUBTREE_LEN = 256 << 10, SUBTREES_PER_CLAIM = 8, FEWEST_SUBTREES = 8, MOST_SUBTREES = 8192 };

struct spread {
    struct stream *stream;
    size_t count, claimed, finished;
    quern_subtree_result subtrees[];
};

bool spread_begin(struct pipeline *pipeline, struct stream *stream) {
    size_t count = min_size(MOST_SUBTREES, source_remaining(&stream->source) / SUBTREE_LEN);
    if (pipeline->pool.spread || count < FEWEST_SUBTREES || stream->task->job.start_count != 1 ||
        !start_has_subtrees(stream->contexts) || stream->source.offset % SUBTREE_LEN != 0) {
        return false;
    }
    struct spread *spread = malloc(sizeof *spread + count * sizeof *spread->subtrees);
    if (spread) {
        *spread = (struct spread){.stream = stream, .count = count};
    }
    pipeline->pool.spread = spread;
    return spread != NULL;
}

bool spread_has_work(const struct spread *spread) {
    return spread && spread->claimed < spread->count;
}

static int hash_subtrees(struct worker *worker, struct spread *spread, size_t first, size_t count) {
    struct source source = spread->stream->source;
    bool waits = spread->stream->waits;
    source.offset += (uint64_t)first * SUBTREE_LEN;
    for (size_t i = first; i < first + count; i++) {
        uint64_t offset = source.offset;
        size_t got;
        int error =
            stream_read(worker->pipeline, &source, &waits, worker->buffer, SUBTREE_LEN, &got);
        if (error) {
            return error;
        }
        if (got < SUBTREE_LEN || quern_subtree(spread->stream->contexts, &spread->subtrees[i],
                                               worker->buffer, got, offset) != 0) {
            return STREAM_GIVE_UP;
        }
        worker->news.bytes += got;
    }
    return 0;
}

static void join_subtrees(const struct spread *spread) {
    struct stream *stream = spread->stream;
    for (size_t i = 0; i < spread->count && !stream->error; i++) {
        if (quern_update_subtree(stream->contexts, &spread->subtrees[i]) != 0) {
            stream->error = STREAM_GIVE_UP; /* the start context had a prefix */
        }
        stream->source.offset += SUBTREE_LEN;
    }
    stream->ended = stream->error != 0;
}

void spread_step(struct worker *worker) {
    struct pipeline *pipeline = worker->pipeline;
    struct spread *spread = pipeline->pool.spread;
    size_t first = spread->claimed;
    size_t count = min_size(SUBTREES_PER_CLAIM, spread->count - first);
    spread->claimed += count;
    crew_recruit(pipeline);

    pthread_mutex_unlock(&pipeline->lock);
    int error = hash_subtrees(worker, spread, first, count);
    pthread_mutex_lock(&pipeline->lock);

    if (error && !spread->stream->error) {
        spread->stream->error = error;
        spread->count = spread->claimed;
    }
    spread->finished += count;
    if (spread->finished == spread->count) {
        join_subtrees(spread);
        streams_rest(pipeline, spread->stream);
        pipeline->pool.spread = NULL;
        free(spread);
    }
}
