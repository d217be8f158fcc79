/* Adds up the sizes of a long run's files on a thread of its own, so that the progress bar can show
 * the time left before the pipeline has seen them all. */
#ifndef QUERN_CLI_IO_SURVEY_H
#define QUERN_CLI_IO_SURVEY_H

#include "io/shard.h"
#include "io/walk.h"

struct survey;

/* Of `options`, it uses the excludes. The arguments must last until the stop. NULL, which is no
 * error, if no bar can show. */
struct survey *survey_start(const char *const *roots, size_t root_count,
                            const struct walk_options *options, struct shard shard);
void survey_stop(struct survey *survey);

#endif
