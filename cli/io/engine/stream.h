/* A large file in the middle of being hashed. */
#ifndef QUERN_CLI_IO_ENGINE_STREAM_H
#define QUERN_CLI_IO_ENGINE_STREAM_H

#include "io/engine/engine.h"
#include "io/engine/read_ahead.h"

/* Beside errors: the task must start again on the serial road. */
enum { STREAM_GIVE_UP = -101 };

struct stream {
    struct task *task;
    struct source source;
    struct read_ahead *reader;
    bool waits; /* it has missed the cache on a disk that does not spin */
    bool ended;
    int error;
    quern_ctx contexts[];
};

/* NULL if the file cannot be opened or memory is short. */
struct stream *stream_open(struct task *task);
/* As source_read, from a copy of the stream's source or from its own. */
int stream_read(struct pipeline *pipeline, struct source *source, bool *waits, uint8_t *buffer,
                size_t len, size_t *got);
/* Hashes the next piece of each stream. Those that end get their digests. */
void streams_advance(struct worker *worker, struct stream **streams, size_t count);
/* Frees the stream and settles its task. */
void stream_close(struct stream *stream);

/* streams.c, locked. Puts an open stream back in the pool. */
void streams_rest(struct pipeline *pipeline, struct stream *stream);

/* spread.c, locked. One stream at a time is shared by all workers, if its hash is a tree. */
bool spread_begin(struct pipeline *pipeline, struct stream *stream);
bool spread_has_work(const struct spread *spread);
void spread_step(struct worker *worker);

#endif
