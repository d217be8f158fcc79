#include "store/mtime.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

enum {
    /* A time that has passed through a double is off by up to a quarter of this. */
    FINEST_GRAIN = 1000,
    /* exFAT's step. The next that occur are one second and FAT's two. */
    COARSEST_FRACTION = 10 * 1000 * 1000,
    /* Two of the longest ticks of the clock that kernels stamp files with. */
    CLOCK_LAG = 20 * 1000 * 1000
};

/* The coarsest step that the time could have been rounded to. */
static int64_t grain(struct mtime time) {
    if (time.nanos == 0) {
        return time.seconds % 2 ? NANOS_PER_SECOND : 2 * NANOS_PER_SECOND;
    }
    int64_t step = COARSEST_FRACTION;
    while (step > FINEST_GRAIN && time.nanos % step) {
        step /= 10;
    }
    return step;
}

/* a - b in nanoseconds, or INT64_MAX if they are too far apart to matter. */
static int64_t difference(struct mtime a, struct mtime b) {
    int64_t seconds;
    if (__builtin_sub_overflow(a.seconds, b.seconds, &seconds) || seconds < -3 || seconds > 3) {
        return INT64_MAX;
    }
    return seconds * NANOS_PER_SECOND + a.nanos - b.nanos;
}

bool mtime_unchanged(struct mtime sealed, struct mtime seen) {
    return mtime_equal(sealed, seen) || llabs(difference(sealed, seen)) < grain(seen);
}

int64_t time_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * NANOS_PER_SECOND + now.tv_nsec;
}

static int64_t nanos_to_settle(struct mtime time) {
    int64_t now = time_now();
    int64_t age = difference((struct mtime){now / NANOS_PER_SECOND, now % NANOS_PER_SECOND}, time);
    /* Where times are whole seconds, the second after an odd one would pass for FAT's rounding. */
    int64_t margin = (time.nanos ? grain(time) : 2 * NANOS_PER_SECOND) + CLOCK_LAG;
    return llabs(age) < margin ? margin - age : 0;
}

bool mtime_has_settled(struct mtime time) { return nanos_to_settle(time) == 0; }

void mtime_settle(struct mtime time) {
    int64_t wait = nanos_to_settle(time);
    struct timespec left = {(time_t)(wait / NANOS_PER_SECOND), (long)(wait % NANOS_PER_SECOND)};
    while (wait && nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

int mtime_set(int fd, struct mtime time) {
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT},
                                {.tv_sec = (time_t)time.seconds, .tv_nsec = (long)time.nanos}};
    return futimens(fd, times) == 0 ? 0 : errno;
}
