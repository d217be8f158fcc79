#include "io/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

static unsigned online_cpus(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

#if defined(__linux__) && !defined(QUERN_POSIX_ONLY)

#include <dirent.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <sys/vfs.h>

const int system_search_flags = O_PATH | O_DIRECTORY;

/* Leaves `text` empty if the file cannot be read. */
static char *read_setting(char *text, size_t size, const char *folder, const char *name) {
    char path[PATH_MAX];
    ssize_t len = 0;
    if (snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path) {
        int fd = open(path, O_RDONLY | O_CLOEXEC);
        if (fd >= 0) {
            len = read(fd, text, size - 1);
            close(fd);
        }
    }
    text[len > 0 ? len : 0] = '\0';
    return text;
}

/* Rounded up. No limit reads as "max" or -1. */
static unsigned group_cpus(const char *folder, bool unified) {
    char text[64];
    char *rest;
    read_setting(text, sizeof text, folder, unified ? "cpu.max" : "cpu.cfs_quota_us");
    long long quota = strtoll(text, &rest, 10);
    if (quota <= 0) {
        return UINT_MAX;
    }
    if (!unified) {
        rest = read_setting(text, sizeof text, folder, "cpu.cfs_period_us");
    }
    long long period = strtoll(rest, NULL, 10);
    if (period <= 0 || quota / period >= UINT_MAX) {
        return UINT_MAX;
    }
    return (unsigned)((quota - 1) / period + 1);
}

/* A limit may be set on any ancestor. In a container, only the mount's root may be visible. */
static unsigned lineage_cpus(const char *group, bool unified, unsigned count) {
    const char *mount = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu";
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s", mount, strcmp(group, "/") == 0 ? "" : group);
    while (strlen(folder) >= strlen(mount)) {
        unsigned limit = group_cpus(folder, unified);
        count = limit < count ? limit : count;
        *strrchr(folder, '/') = '\0';
    }
    return count;
}

static bool lists_cpu(char *controllers) {
    for (char *name; (name = strsep(&controllers, ","));) {
        if (strcmp(name, "cpu") == 0) {
            return true;
        }
    }
    return false;
}

unsigned system_cpu_count(void) {
    cpu_set_t mask[8];
    unsigned count = sched_getaffinity(0, sizeof mask, mask) == 0
                         ? (unsigned)CPU_COUNT_S(sizeof mask, mask)
                         : online_cpus();
    char text[4096];
    char *lines = read_setting(text, sizeof text, "/proc/self", "cgroup");
    /* Each line is ID:CONTROLLERS:GROUP, with no controllers for version 2. */
    for (char *line; (line = strsep(&lines, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        bool unified = line && *controllers == '\0';
        if (line && (unified || lists_cpu(controllers))) {
            count = lineage_cpus(line, unified, count);
        }
    }
    return count;
}

/* `folder` is the device's link in /sys. */
static bool device_spins(const char *folder) {
    char text[PATH_MAX];
    ssize_t len = readlink(folder, text, sizeof text - 1);
    if (len < 0) {
        return false;
    }
    text[len] = '\0';
    /* Virtual disks claim to rotate whatever lies behind them. */
    if (strstr(text, "/virtio") || strstr(text, "/vbd-")) {
        return false;
    }
    /* RAID, LVM and encryption inherit that claim, so ask the disks under them. */
    bool stacked = false, spins = false;
    snprintf(text, sizeof text, "%s/slaves", folder);
    DIR *disks = opendir(text);
    for (const struct dirent *disk; disks && !spins && (disk = readdir(disks));) {
        if (disk->d_name[0] != '.') {
            char lower[NAME_MAX + 32];
            snprintf(lower, sizeof lower, "/sys/class/block/%s", disk->d_name);
            stacked = true;
            spins = device_spins(lower);
        }
    }
    if (disks) {
        closedir(disks);
    }
    /* A partition's queue is its parent's. */
    return stacked ? spins
                   : *read_setting(text, 2, folder, "queue/rotational") == '1' ||
                         *read_setting(text, 2, folder, "../queue/rotational") == '1';
}

bool system_disk_spins(dev_t device) {
    char folder[64];
    snprintf(folder, sizeof folder, "/sys/dev/block/%u:%u", major(device), minor(device));
    return device_spins(folder);
}

int system_stat(int fd, struct stat *status) {
#if defined(__LP64__) && (defined(__x86_64__) || defined(__aarch64__))
    /* glibc's fstat goes through the slower call for paths. Here the two structs are the same. */
    return (int)syscall(SYS_fstat, (long)fd, status);
#else
    return fstat(fd, status);
#endif
}

ssize_t system_read_cached(int fd, void *buffer, size_t len, uint64_t offset) {
    /* Older C libraries have neither the call nor RWF_NOWAIT. The offset goes in two words. */
    const long no_wait = 8;
    struct iovec piece = {buffer, len};
    long got = syscall(SYS_preadv2, (long)fd, &piece, 1L, (unsigned long)offset,
                       (unsigned long)(offset >> 32), no_wait);
    if (got < 0 && (errno == ENOSYS || errno == EINVAL || errno == EPERM)) {
        errno = EOPNOTSUPP;
    }
    return got;
}

bool system_has_writers(int fd) {
    /* A read lease is refused while there is a writer. One who comes during it raises SIGIO. */
    static atomic_bool ignoring;
    if (!ignoring) {
        signal(SIGIO, SIG_IGN);
        ignoring = true;
    }
    if (fcntl(fd, F_SETLEASE, F_RDLCK) == 0) {
        fcntl(fd, F_SETLEASE, F_UNLCK);
        return false;
    }
    /* A network file system also refuses whenever its server has not delegated the file. */
    const uint32_t nfs = 0x6969, cifs = 0xff534d42, smb2 = 0xfe534d42;
    struct statfs about;
    if (errno != EAGAIN || fstatfs(fd, &about) != 0) {
        return false;
    }
    uint32_t type = (uint32_t)about.f_type;
    return type != nfs && type != cifs && type != smb2;
}

void system_move_elsewhere(pthread_t thread) {
    cpu_set_t allowed;
    int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        return;
    }
    cpu_set_t others = allowed;
    CPU_CLR((size_t)here, &others);
    if (pthread_setaffinity_np(thread, sizeof others, &others) == 0) {
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
    }
}

void system_grow_pipe(int fd) { fcntl(fd, F_SETPIPE_SZ, 1 << 20); }
void system_drop_cache(int fd) { posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED); }
void system_read_far_ahead(int fd) { posix_fadvise(fd, 0, 0, POSIX_FADV_SEQUENTIAL); }

#else

const int system_search_flags = O_RDONLY | O_DIRECTORY;

unsigned system_cpu_count(void) { return online_cpus(); }

bool system_disk_spins(dev_t device) {
    (void)device;
    return false;
}

int system_stat(int fd, struct stat *status) { return fstat(fd, status); }

ssize_t system_read_cached(int fd, void *buffer, size_t len, uint64_t offset) {
    (void)fd, (void)buffer, (void)len, (void)offset;
    errno = EOPNOTSUPP;
    return -1;
}

bool system_has_writers(int fd) {
    (void)fd;
    return false;
}

void system_move_elsewhere(pthread_t thread) { (void)thread; }
void system_grow_pipe(int fd) { (void)fd; }
void system_drop_cache(int fd) { (void)fd; }
void system_read_far_ahead(int fd) { (void)fd; }

#endif
