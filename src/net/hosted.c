/* The library's only system calls: entropy, and noticing a fork. A freestanding build leaves this
 * file out. */
#define _DEFAULT_SOURCE 1 /* the C library's switch for getentropy and madvise */
#include "net/hosted.h"

#ifdef NET_HOSTED

#include <pthread.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

/* getentropy waits until the system's generator is seeded, and never returns part of a request. */
int quern_system_entropy(void *unused, void *out, size_t len) {
    (void)unused;
    return getentropy(out, len);
}

/* Unlike a yield, a sleep also lets a thread of lower priority run. */
bool quern_system_wait(void) {
    nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
    return true;
}

static uint32_t always_zero;
uint32_t *quern_fork_marker = &always_zero;

static void clear_marker(void) { store_release(load_acquire(&quern_fork_marker), 0); }

/* Two mechanisms, as each has a gap: the handler misses _Fork and a raw clone, and the advice is
 * ignored by qemu-user and unknown before Linux 4.14. */
static bool install_marker(void) {
    const size_t len = sizeof *quern_fork_marker;
    void *page = mmap(NULL, len, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) {
        return false;
    }
#ifdef MADV_WIPEONFORK
    (void)madvise(page, len, MADV_WIPEONFORK);
#endif
    uint32_t *expected = &always_zero;
    if (pthread_atfork(NULL, NULL, clear_marker) != 0 ||
        !__atomic_compare_exchange_n(&quern_fork_marker, &expected, (uint32_t *)page, false,
                                     __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
        munmap(page, len);
    }
    return load_acquire(&quern_fork_marker) != &always_zero;
}

uint32_t quern_start_generation(void) {
    /* A child inherits this count, so its number is above those of all its ancestors. */
    static uint32_t generations;
    if (load_acquire(&quern_fork_marker) == &always_zero && !install_marker()) {
        return 0;
    }
    uint32_t unmarked = 0;
    __atomic_compare_exchange_n(load_acquire(&quern_fork_marker), &unmarked,
                                __atomic_add_fetch(&generations, 1, __ATOMIC_RELAXED), false,
                                __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return marked_generation();
}

#endif
