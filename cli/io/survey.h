/* Adds up the sizes of a long run's files on a thread of its own, so that the progress bar can show
 * the time left before the pipeline has seen them all. */
#ifndef QUERN_CLI_IO_SURVEY_H
#define QUERN_CLI_IO_SURVEY_H

#include "io/shard.h"
#include "io/walk.h"

#include <stdatomic.h>

struct survey;

/* Returns the total in bytes, and soon once `*stopping` is set. */
typedef uint64_t survey_fn(void *user, const atomic_bool *stopping);

/* The arguments of these two must last until the stop. They give NULL, which is no error, if no bar
 * can show. */
struct survey *survey_run(survey_fn *add_up, void *user);
/* Surveys files and trees, less what `options` excludes. */
struct survey *survey_start(const char *const *roots, size_t root_count,
                            const struct walk_options *options, struct shard shard);
void survey_stop(struct survey *survey);

#endif
