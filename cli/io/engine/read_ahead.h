/* A thread that reads one source while another hashes it. */
#ifndef QUERN_CLI_IO_ENGINE_READ_AHEAD_H
#define QUERN_CLI_IO_ENGINE_READ_AHEAD_H

#include "io/engine/source.h"

struct read_ahead;

/* Reads on from a copy of the source. Of several contexts it also updates some, which are its own
 * until the last piece or the stop. NULL if memory or threads are short. */
struct read_ahead *read_ahead_start(const struct source *source, quern_ctx *contexts, size_t count);
/* Whether that context is one of those. Takes NULL too. */
bool read_ahead_updates(const struct read_ahead *reader, size_t index);
/* The piece lasts until the next call. There must be none after an error or the `last` piece. */
int read_ahead_next(struct read_ahead *reader, quern_buf *piece, bool *last);
/* Takes NULL too. */
void read_ahead_stop(struct read_ahead *reader);

#endif
