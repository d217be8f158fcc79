/* What only Linux can do, with a POSIX answer behind each call. */
#ifndef QUERN_CLI_IO_SYSTEM_H
#define QUERN_CLI_IO_SYSTEM_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

/* Opens a folder only to look names up in it. */
extern const int system_search_flags;

/* The CPUs that the affinity mask and the control groups leave to this process; at least 1. */
unsigned system_cpu_count(void);

/* False when it is not known. */
bool system_disk_spins(dev_t device);

/* As fstat, by the shortest way. */
int system_stat(int fd, struct stat *status);

/* As pread, but only from the cache. Fails with EAGAIN, having started the disk read, if the first
 * byte is not there, and with EOPNOTSUPP if the system cannot tell. 0 need not mean the end. */
ssize_t system_read_cached(int fd, void *buffer, size_t len, uint64_t offset);

/* Whether the file, open only for reading, is open or mapped for writing anywhere. False when it is
 * not known. It leaves SIGIO ignored. */
bool system_has_writers(int fd);

/* Hints. */

/* A new thread may otherwise wait many milliseconds behind its creator while a CPU idles. */
void system_move_elsewhere(pthread_t thread);
void system_grow_pipe(int fd);
void system_drop_cache(int fd);
void system_read_far_ahead(int fd);

#endif
