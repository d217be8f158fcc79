#include "io/survey.h"

#include "io/path.h"
#include "io/progress.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { FEWEST_DESCRIPTORS = 256 };

struct survey {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t stop;
    atomic_bool stopping;
    const char *const *roots;
    size_t root_count;
    struct walk_options options;
    struct shard shard;
    uint64_t bytes;
};

static bool add_size(void *user, const struct walk_entry *entry) {
    struct survey *survey = user;
    if (!entry->error && shard_owns(&survey->shard, entry->path)) {
        survey->bytes += (uint64_t)entry->stat->st_size;
    }
    return !survey->stopping;
}

/* A short run is over before the survey would slow it. */
static void wait_a_second(struct survey *survey) {
    struct timespec due;
    clock_gettime(CLOCK_REALTIME, &due);
    due.tv_sec++;
    pthread_mutex_lock(&survey->lock);
    for (int timed_out = 0; !survey->stopping && !timed_out;) {
        timed_out = pthread_cond_timedwait(&survey->stop, &survey->lock, &due);
    }
    pthread_mutex_unlock(&survey->lock);
}

static void *add_sizes(void *argument) {
    struct survey *survey = argument;
    wait_a_second(survey);
    for (size_t i = 0; i < survey->root_count && !survey->stopping; i++) {
        const char *root = survey->roots[i];
        struct stat status;
        if (path_stat(AT_FDCWD, root, &status, 0) != 0) {
            continue;
        }
        if (S_ISDIR(status.st_mode)) {
            walk_tree(root, &survey->options);
        } else if (!walk_excludes(&survey->options, root)) {
            add_size(survey, &(struct walk_entry){.path = root, .stat = &status});
        }
    }
    progress_expect(survey->bytes);
    return NULL;
}

static void destroy(struct survey *survey) {
    pthread_cond_destroy(&survey->stop);
    pthread_mutex_destroy(&survey->lock);
    free(survey);
}

struct survey *survey_start(const char *const *roots, size_t root_count,
                            const struct walk_options *options, struct shard shard) {
    bool worthwhile = isatty(STDERR_FILENO) && sysconf(_SC_OPEN_MAX) >= FEWEST_DESCRIPTORS;
    struct survey *survey = worthwhile ? malloc(sizeof *survey) : NULL;
    if (!survey) {
        return NULL;
    }
    *survey = (struct survey){
        .roots = roots, .root_count = root_count, .options = *options, .shard = shard};
    survey->options.want_stat = true;
    survey->options.visit = add_size;
    survey->options.user = survey;
    pthread_mutex_init(&survey->lock, NULL);
    pthread_cond_init(&survey->stop, NULL);
    if (pthread_create(&survey->thread, NULL, add_sizes, survey) != 0) {
        destroy(survey);
        return NULL;
    }
    return survey;
}

void survey_stop(struct survey *survey) {
    if (!survey) {
        return;
    }
    pthread_mutex_lock(&survey->lock);
    survey->stopping = true;
    pthread_cond_signal(&survey->stop);
    pthread_mutex_unlock(&survey->lock);
    pthread_join(survey->thread, NULL);
    destroy(survey);
}
