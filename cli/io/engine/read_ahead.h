/* A thread that reads one source while another hashes it. */
#ifndef QUERN_CLI_IO_ENGINE_READ_AHEAD_H
#define QUERN_CLI_IO_ENGINE_READ_AHEAD_H

#include "io/engine/source.h"

struct read_ahead;

/* Reads on from a copy of the source. NULL if memory or threads are short. */
struct read_ahead *read_ahead_start(const struct source *source);
/* The piece lasts until the next call. There must be none after an error or the `last` piece. */
int read_ahead_next(struct read_ahead *reader, quern_buf *piece, bool *last);
/* Takes NULL too. */
void read_ahead_stop(struct read_ahead *reader);

#endif
