#include "io/atomic_file.h"

#include "io/path.h"
#include "text/file_name.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE, SIGALRM,
                                    SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ, SIGABRT};

static char target[PATH_MAX];
static char draft[PATH_MAX];
static atomic_bool draft_exists;

static void remove_draft(void) {
    if (draft_exists) {
        unlink(draft);
        draft_exists = false;
    }
}

static void remove_draft_and_die(int number) {
    remove_draft();
    signal(number, SIG_DFL);
    raise(number);
}

/* Returns the signals that it watches. One that is ignored, as under nohup, stays so. */
static sigset_t watch_for_the_end(void) {
    sigset_t watched;
    sigemptyset(&watched);
    for (size_t i = 0; i < sizeof fatal_signals / sizeof *fatal_signals; i++) {
        struct sigaction action;
        if (sigaction(fatal_signals[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            action.sa_handler = remove_draft_and_die;
            sigaction(fatal_signals[i], &action, NULL);
        }
        sigaddset(&watched, fatal_signals[i]);
    }
    atexit(remove_draft);
    return watched;
}

/* Writes `name` after the first `keep` bytes of the target. */
static bool beside_target(char path[PATH_MAX], size_t keep, const char *name) {
    size_t size = strlen(name) + 1;
    if (keep + size > PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memmove(path, target, keep);
    memcpy(path + keep, name, size);
    return true;
}

/* Follows symbolic links, dangling ones too, so that the link stays and its file is replaced. */
static bool find_target(const char *path) {
    bool fits = beside_target(target, 0, path);
    for (int links = 0; fits && links < MAX_LINKS; links++) {
        char link[PATH_MAX + 1];
        ssize_t len = readlink(target, link, PATH_MAX);
        if (len < 0) {
            return true;
        }
        link[len] = '\0';
        errno = ELOOP;
        fits = beside_target(target, link[0] == '/' ? 0 : folder_part_len(target), link);
    }
    return false;
}

static int create_draft(void) {
    if (!beside_target(draft, folder_part_len(target), ".quern-XXXXXX")) {
        return -1;
    }
    sigset_t watched = watch_for_the_end();
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &watched, &before);
    int fd = mkstemp(draft);
    draft_exists = fd >= 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return fd;
}

/* Some file systems have no owners or modes, so a failure is not an error. */
static void set_access(int fd, const struct stat *old) {
    mode_t mask = umask(0);
    umask(mask);
    mode_t mode = old ? old->st_mode & 0777 : 0666 & ~mask;
    if (old && fchown(fd, old->st_uid, old->st_gid) != 0 &&
        fchown(fd, (uid_t)-1, old->st_gid) != 0) {
        mode &= ~(mode_t)0070 | (mode & 0007) << 3; /* another group gets no more than anyone */
    }
    fchmod(fd, mode);
}

FILE *atomic_file_open(const char *path) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if ((exists && !S_ISREG(old.st_mode)) || *path == '\0' || names_descriptor(path)) {
        return fopen(path, "a");
    }
    /* A rename would replace a read-only file, which a redirection would refuse. */
    if ((exists ? access(path, W_OK) != 0 : errno != ENOENT) || !find_target(path)) {
        return NULL;
    }
    int fd = create_draft();
    if (fd < 0) {
        return NULL;
    }
    set_access(fd, exists ? &old : NULL);
    FILE *file = fdopen(fd, "w");
    if (!file) {
        int error = errno;
        close(fd);
        remove_draft();
        errno = error;
    }
    return file;
}

/* Makes the rename last through a power cut, where the folder allows it. */
static void sync_folder(void) {
    char folder[PATH_MAX];
    int fd = beside_target(folder, folder_part_len(target), ".") ? open(folder, O_RDONLY) : -1;
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
}

int atomic_file_commit(FILE *file) {
    int error = 0;
    if (fflush(file) != 0 || (draft_exists && fsync(fileno(file)) != 0 && errno != EINVAL)) {
        error = errno;
    } else if (ferror(file)) {
        error = EIO;
    }
    if (fclose(file) != 0 && !error) {
        error = errno;
    }
    if (draft_exists && !error) {
        if (rename(draft, target) == 0) {
            draft_exists = false;
            sync_folder();
        } else {
            error = errno;
        }
    }
    remove_draft();
    return error;
}

void atomic_file_discard(FILE *file) {
    fclose(file);
    remove_draft();
}
