/* Wrappers, put in place by the linker, that fail as FAULT_* variables say. A rate of N strikes
 * about one call in N. At exit the number of faults goes to the file named by FAULT_LOG.
 *
 *   SHORT, EINTR, MISS, ALLOC, THREAD   rates: short reads, interrupted reads, cache misses, failed
 *                                       allocations, failed thread creation
 *   ALLOC_AT                            the one allocation that fails, from 1
 *   INODE with EIO_AT, CUT_AT, GROW_AT  that file has a bad byte, or is halved or extended once a
 *                                       read reaches that byte
 *   BLIND, SPINS, ENOSPC                no cache-only reads; the disk rotates; fsync fails
 *   REAL_DISK                           nothing is cached; counts if the system says the disk
 * rotates */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static atomic_ulong faults;

static uint64_t setting(const char *name) {
    const char *value = getenv(name);
    return value ? strtoull(value, NULL, 10) : 0;
}

static bool count(bool struck) {
    atomic_fetch_add_explicit(&faults, struck, memory_order_relaxed);
    return struck;
}

/* Relaxed, so as not to hide a race from ThreadSanitizer. */
static uint64_t draw(void) {
    static _Atomic uint64_t calls;
    uint64_t x =
        (atomic_fetch_add_explicit(&calls, 1, memory_order_relaxed) + 1) * 0x9e3779b97f4a7c15U;
    return ((x ^ x >> 32) * 0x9e3779b97f4a7c15U) >> 32;
}

static bool strikes(const char *name) {
    uint64_t rate = setting(name);
    return count(rate > 0 && draw() % rate == 0);
}

__attribute__((destructor)) static void write_log(void) {
    const char *path = getenv("FAULT_LOG");
    FILE *log = path ? fopen(path, "w") : NULL;
    if (log) {
        fprintf(log, "%lu\n", (unsigned long)faults);
        fclose(log);
    }
}

static bool covers(const char *name, uint64_t offset, size_t len) {
    uint64_t at = setting(name);
    return at > 0 && at >= offset && at - offset < len;
}

static void resize_once(int fd, off_t size) {
    static atomic_bool done;
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fd);
    if (count(!atomic_exchange(&done, true)) && truncate(path, size) != 0) {
        abort();
    }
}

/* False, with errno, if the read is to fail. It may shorten the read instead. */
static bool allow_read(int fd, size_t *len, uint64_t offset) {
    if (strikes("FAULT_EINTR")) {
        errno = EINTR;
        return false;
    }
    if (*len > 1 && strikes("FAULT_SHORT")) {
        *len = 1 + draw() % (*len - 1);
    }
    struct stat status;
    if (!getenv("FAULT_INODE") || fstat(fd, &status) != 0 ||
        status.st_ino != setting("FAULT_INODE")) {
        return true;
    }
    if (covers("FAULT_CUT_AT", offset, *len)) {
        resize_once(fd, status.st_size / 2);
    }
    if (covers("FAULT_GROW_AT", offset, *len)) {
        resize_once(fd, status.st_size * 2);
    }
    if (count(covers("FAULT_EIO_AT", offset, *len))) {
        *len = (size_t)(setting("FAULT_EIO_AT") - offset);
        errno = EIO;
        return *len > 0;
    }
    return true;
}

static bool allow_allocation(void) {
    static _Atomic uint64_t calls;
    uint64_t call = atomic_fetch_add_explicit(&calls, 1, memory_order_relaxed) + 1;
    if (count(call == setting("FAULT_ALLOC_AT")) || strikes("FAULT_ALLOC")) {
        errno = ENOMEM;
        return false;
    }
    return true;
}

#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters

WRAP(ssize_t, read, (int fd, void *buffer, size_t len)) {
    return allow_read(fd, &len, 0) ? __real_read(fd, buffer, len) : -1;
}

/* glibc gives the call this name when offsets have 64 bits. */
#ifdef __GLIBC__
WRAP(ssize_t, pread64, (int fd, void *buffer, size_t len, off_t offset)) {
    return allow_read(fd, &len, (uint64_t)offset) ? __real_pread64(fd, buffer, len, offset) : -1;
}
#else
WRAP(ssize_t, pread, (int fd, void *buffer, size_t len, off_t offset)) {
    return allow_read(fd, &len, (uint64_t)offset) ? __real_pread(fd, buffer, len, offset) : -1;
}
#endif

WRAP(ssize_t, system_read_cached, (int fd, void *buffer, size_t len, uint64_t offset)) {
    if (strikes("FAULT_BLIND")) {
        errno = EOPNOTSUPP;
        return -1;
    }
    if (getenv("FAULT_REAL_DISK") || strikes("FAULT_MISS")) {
        errno = EAGAIN;
        return -1;
    }
    return allow_read(fd, &len, offset) ? __real_system_read_cached(fd, buffer, len, offset) : -1;
}

WRAP(bool, system_disk_spins, (dev_t device)) {
    return getenv("FAULT_REAL_DISK") ? count(__real_system_disk_spins(device))
                                     : strikes("FAULT_SPINS");
}

WRAP(int, fsync, (int fd)) {
    errno = ENOSPC;
    return strikes("FAULT_ENOSPC") ? -1 : __real_fsync(fd);
}

WRAP(void *, malloc, (size_t size)) { return allow_allocation() ? __real_malloc(size) : NULL; }

WRAP(void *, calloc, (size_t items, size_t size)) {
    return allow_allocation() ? __real_calloc(items, size) : NULL;
}

WRAP(void *, realloc, (void *old, size_t size)) {
    return allow_allocation() ? __real_realloc(old, size) : NULL;
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size)) {
    return allow_allocation() ? __real_aligned_alloc(alignment, size) : NULL;
}

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument)) {
    return strikes("FAULT_THREAD") ? EAGAIN
                                   : __real_pthread_create(thread, attributes, run, argument);
}
