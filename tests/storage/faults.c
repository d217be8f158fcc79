/* Preloaded into quern to inject faults. A step is a call that changes what is on disk.
 *
 *   FAULT_KILL=N       SIGKILL at step N; if that is a write, half of it is done first
 *   FAULT_FULL=N       from step N on, writes and syncs fail with ENOSPC
 *   FAULT_HURRY=1      the clock gains ten seconds whenever it is read, so seal commits often
 *   FAULT_FILE=PATH    the file, by its real path, that these apply to:
 *   FAULT_EIO=OFFSET     reading that byte fails until the file is written to
 *   FAULT_END=OFFSET     the file seems to end there
 *   FAULT_STOP=OFFSET    before that byte is read for the FAULT_STOP_AT-th time (default 1),
 *                        says so on standard error and waits for standard input to end
 *   FAULT_STOP_SYNC=1    likewise before it is synced
 *   FAULT_LOG=PATH     appends a line for each step: the call, the file, and for a write its range
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static atomic_long steps;
static atomic_bool rewritten;

static long setting(const char *name, long otherwise) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : otherwise;
}

static const char *path_of(int fd, char path[PATH_MAX]) {
    char link[40];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    ssize_t len = readlink(link, path, PATH_MAX - 1);
    path[len > 0 ? len : 0] = '\0';
    return path;
}

static bool is_target(int fd) {
    char path[PATH_MAX];
    const char *target = getenv("FAULT_FILE");
    return target && strcmp(path_of(fd, path), target) == 0;
}

static void log_step(const char *call, int fd, off64_t offset, size_t len) {
    const char *name = getenv("FAULT_LOG");
    FILE *log = name ? fopen(name, "a") : NULL;
    if (log) {
        char path[PATH_MAX];
        fprintf(log, "%s\t%s\t%lld\t%zu\n", call, path_of(fd, path), (long long)offset, len);
        fclose(log);
    }
}

static void pause_for_test(void) {
    fputs("paused\n", stderr);
    getchar();
}

static bool is_last_step(void) { return ++steps == setting("FAULT_KILL", -1); }

static bool disk_is_full(void) {
    bool full = steps >= setting("FAULT_FULL", LONG_MAX);
    errno = full ? ENOSPC : errno;
    return full;
}

static void step(const char *call, int fd) {
    log_step(call, fd, 0, 0);
    if (is_last_step()) {
        raise(SIGKILL);
    }
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset) {
    log_step("write", fd, offset, n);
    if (is_last_step()) {
        REAL(pwrite64)(fd, buf, n / 1024 * 512, offset);
        raise(SIGKILL);
    }
    rewritten = rewritten || is_target(fd);
    return disk_is_full() ? -1 : REAL(pwrite64)(fd, buf, n, offset);
}

/* The tests never cut the power, so a sync need not wait for the disk. */
int fsync(int fd) {
    step("sync", fd);
    if (getenv("FAULT_STOP_SYNC") && is_target(fd)) {
        pause_for_test();
    }
    return disk_is_full() ? -1 : 0;
}

int fdatasync(int fildes) { return fsync(fildes); }

int futimens(int fd, const struct timespec times[2]) {
    step("time", fd);
    return REAL(futimens)(fd, times);
}

int ftruncate64(int fd, off64_t length) {
    step("truncate", fd);
    return REAL(ftruncate64)(fd, length);
}

int unlink(const char *name) {
    step("unlink", -1);
    return REAL(unlink)(name);
}

int rename(const char *old, const char *new) {
    step("rename", -1);
    return REAL(rename)(old, new);
}

static bool covers(off64_t offset, size_t len, long byte) {
    return byte >= offset && byte < offset + (off64_t)len;
}

ssize_t pread64(int fd, void *buf, size_t nbytes, off64_t offset) {
    static atomic_long passes;
    if (!is_target(fd)) {
        return REAL(pread64)(fd, buf, nbytes, offset);
    }
    long stop = setting("FAULT_STOP", -1);
    long bad = rewritten ? -1 : setting("FAULT_EIO", -1);
    long end = setting("FAULT_END", LONG_MAX);
    if (offset >= end) {
        return 0;
    }
    if (offset == bad) {
        errno = EIO;
        return -1;
    }
    if (offset == stop && ++passes == setting("FAULT_STOP_AT", 1)) {
        pause_for_test();
    }
    /* As a disk does, it first gives what comes before the trouble. */
    const long marks[] = {stop, bad, end};
    for (size_t i = 0; i < 3; i++) {
        if (marks[i] != offset && covers(offset, nbytes, marks[i])) {
            nbytes = (size_t)(marks[i] - offset);
        }
    }
    return REAL(pread64)(fd, buf, nbytes, offset);
}

/* Refusing the cache-only read sends every read of the file through pread64. */
long syscall(long sysno, ...) {
    long args[6];
    va_list list;
    va_start(list, sysno);
    for (size_t i = 0; i < 6; i++) {
        args[i] = va_arg(list, long);
    }
    va_end(list);
    if (sysno == SYS_preadv2 && is_target((int)args[0])) {
        errno = EOPNOTSUPP;
        return -1;
    }
    return REAL(syscall)(sysno, args[0], args[1], args[2], args[3], args[4], args[5]);
}

int clock_gettime(clockid_t clock_id, struct timespec *tp) {
    static atomic_long gained;
    int result = REAL(clock_gettime)(clock_id, tp);
    if (clock_id == CLOCK_REALTIME && getenv("FAULT_HURRY")) {
        tp->tv_sec += atomic_fetch_add(&gained, 10) + 10;
    }
    return result;
}
