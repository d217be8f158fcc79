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

struct trees {
    const char *const *roots;
    size_t root_count;
    struct walk_options options;
    struct shard shard;
    const atomic_bool *stopping;
    uint64_t bytes;
};

struct survey {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t stop;
    atomic_bool stopping;
    survey_fn *add_up;
    void *user;
    struct trees trees;
};

static bool add_size(void *user, const struct walk_entry *entry) {
    struct trees *trees = user;
    if (!entry->error && shard_owns(&trees->shard, entry->path)) {
        trees->bytes += (uint64_t)entry->stat->st_size;
    }
    return !*trees->stopping;
}

static uint64_t add_up_trees(void *user, const atomic_bool *stopping) {
    struct trees *trees = user;
    trees->stopping = stopping;
    trees->options.want_stat = true;
    trees->options.visit = add_size;
    trees->options.user = trees;
    for (size_t i = 0; i < trees->root_count && !*stopping; i++) {
        const char *root = trees->roots[i];
        struct stat status;
        if (path_stat(AT_FDCWD, root, &status, 0) != 0) {
            continue;
        }
        if (S_ISDIR(status.st_mode)) {
            walk_tree(root, &trees->options);
        } else if (!walk_excludes(&trees->options, root)) {
            add_size(trees, &(struct walk_entry){.path = root, .stat = &status});
        }
    }
    return trees->bytes;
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

static void *conduct(void *argument) {
    struct survey *survey = argument;
    wait_a_second(survey);
    if (!survey->stopping) {
        progress_expect(survey->add_up(survey->user, &survey->stopping));
    }
    return NULL;
}

static void destroy(struct survey *survey) {
    pthread_cond_destroy(&survey->stop);
    pthread_mutex_destroy(&survey->lock);
    free(survey);
}

static struct survey *launch(survey_fn *add_up, void *user, const struct trees *trees) {
    bool worthwhile = isatty(STDERR_FILENO) && sysconf(_SC_OPEN_MAX) >= FEWEST_DESCRIPTORS;
    struct survey *survey = worthwhile ? malloc(sizeof *survey) : NULL;
    if (!survey) {
        return NULL;
    }
    *survey = (struct survey){.add_up = add_up, .user = user};
    if (trees) {
        survey->trees = *trees;
        survey->user = &survey->trees;
    }
    pthread_mutex_init(&survey->lock, NULL);
    pthread_cond_init(&survey->stop, NULL);
    if (pthread_create(&survey->thread, NULL, conduct, survey) != 0) {
        destroy(survey);
        return NULL;
    }
    return survey;
}

struct survey *survey_run(survey_fn *add_up, void *user) {
    return launch(add_up, user, NULL);
}

struct survey *survey_start(const char *const *roots, size_t root_count,
                            const struct walk_options *options, struct shard shard) {
    return launch(add_up_trees, NULL, &(struct trees){roots, root_count, *options, shard, NULL, 0});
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
