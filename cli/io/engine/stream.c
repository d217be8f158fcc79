#include "io/engine/stream.h"

#include "io/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { LONE_PIECE = 512 << 10, LONGEST_PIECE = 256 << 10 };

struct stream *stream_open(struct task *task) {
    const struct job *job = &task->job;
    struct stream *stream = malloc(sizeof *stream + job->start_count * sizeof(quern_ctx));
    if (!stream) {
        return NULL;
    }
    *stream = (struct stream){.task = task};
    if (source_open(&stream->source, AT_FDCWD, job->path, job->walked, true) != 0) {
        free(stream);
        return NULL;
    }
    for (size_t i = 0; i < job->start_count; i++) {
        quern_copy(&stream->contexts[i], job->starts[i]);
    }
    return stream;
}

void stream_close(struct stream *stream) {
    struct task *task = stream->task;
    bool gave_up = stream->error == STREAM_GIVE_UP;
    read_ahead_stop(stream->reader);
    close(stream->source.fd);
    if (!gave_up) {
        task->opened = true;
        task->error = stream->error;
        task->size = stream->source.offset;
    }
    quern_wipe(stream->contexts, task->job.start_count * sizeof(quern_ctx));
    free(stream);
    task_settle(task, gave_up ? TASK_SERIAL : TASK_DONE);
}

int stream_read(struct pipeline *pipeline, struct source *source, bool *waits, uint8_t *buffer,
                size_t len, size_t *got) {
    *got = 0;
    if (pipeline->cancelled) {
        return ECANCELED;
    }
    int error = source_read(source, buffer, len, got, *waits);
    if (error != READ_MISSED) {
        return error;
    }
    if (disk_spins(pipeline, source->status.st_dev)) {
        return STREAM_GIVE_UP;
    }
    *waits = true;
    system_read_far_ahead(source->fd);
    size_t more;
    error = source_read(source, buffer + *got, len - *got, &more, true);
    *got += more;
    return error;
}

static quern_buf next_piece(struct worker *worker, struct stream *stream, uint8_t *buffer,
                            size_t len) {
    quern_buf piece = {buffer, 0};
    if (stream->reader && !worker->pipeline->cancelled) {
        stream->error = read_ahead_next(stream->reader, &piece, &stream->ended);
        stream->source.offset += piece.len;
    } else {
        /* The last piece asks for a byte more, to see the end without another round. */
        len += source_remaining(&stream->source) == len;
        stream->error =
            stream_read(worker->pipeline, &stream->source, &stream->waits, buffer, len, &piece.len);
        stream->ended = piece.len < len;
    }
    stream->ended |= stream->error != 0;
    worker->news.bytes += piece.len;
    return piece;
}

/* Hashes into each stream's `index`th context. False if none had anything to do. */
static bool hash_pieces(struct stream **streams, const quern_buf *pieces, uint8_t **outputs,
                        size_t count, size_t index) {
    quern_ctx *contexts[MAX_LANES], *finished[MAX_LANES];
    quern_buf inputs[MAX_LANES];
    void *digests[MAX_LANES];
    size_t live = 0, finished_count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct job *job = &streams[i]->task->job;
        if (index >= job->start_count || streams[i]->error) {
            continue;
        }
        quern_ctx *context = &streams[i]->contexts[index];
        if (!read_ahead_updates(streams[i]->reader, index)) {
            contexts[live] = context;
            inputs[live++] = pieces[i];
        }
        if (streams[i]->ended && !job->keep_contexts) {
            finished[finished_count] = context;
            digests[finished_count++] = outputs[i];
            outputs[i] += quern_out_len(context);
        }
    }
    if (live > 0) {
        quern_update_many(contexts, inputs, live);
    }
    if (finished_count > 0) {
        quern_final_many(finished, digests, finished_count);
    }
    return live > 0 || finished_count > 0;
}

void streams_advance(struct worker *worker, struct stream **streams, size_t count) {
    size_t len = count == 1 ? LONE_PIECE : LONGEST_PIECE;
    while (len * count > BUFFER_LEN) {
        len /= 2;
    }
    quern_buf pieces[MAX_LANES];
    uint8_t *outputs[MAX_LANES];
    for (size_t i = 0; i < count; i++) {
        pieces[i] = next_piece(worker, streams[i], worker->buffer + i * (len + STAGGER), len);
        outputs[i] = streams[i]->task->output;
    }
    for (size_t index = 0; hash_pieces(streams, pieces, outputs, count, index);) {
        index++;
    }
    for (size_t i = 0; i < count; i++) {
        if (streams[i]->ended && !streams[i]->error && streams[i]->task->job.keep_contexts) {
            task_finish(streams[i]->task, streams[i]->contexts);
        }
    }
}
