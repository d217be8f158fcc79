/* Modification times, which alone tell an edit from damage. */
#ifndef QUERN_CLI_STORE_MTIME_H
#define QUERN_CLI_STORE_MTIME_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

#define NANOS_PER_SECOND INT64_C(1000000000)

struct mtime {
    int64_t seconds, nanos;
};

static inline struct mtime mtime_of(const struct stat *status) {
    return (struct mtime){status->st_mtim.tv_sec, status->st_mtim.tv_nsec};
}

static inline bool mtime_equal(struct mtime a, struct mtime b) {
    return a.seconds == b.seconds && a.nanos == b.nanos;
}

/* Whether `seen` is `sealed`, or what a copy or a file system could have rounded it to. */
bool mtime_unchanged(struct mtime sealed, struct mtime seen);

/* Returns once a write to a file with this time would be sure to give it another. */
void mtime_settle(struct mtime time);
/* Whether that would return at once. */
bool mtime_has_settled(struct mtime time);

/* Leaves the access time alone. Returns 0 or an errno value. */
int mtime_set(int fd, struct mtime time);

/* Nanoseconds since 1970. */
int64_t time_now(void);

#endif
