/* Threads share a context from its first use through many rekeys. Run under ThreadSanitizer too. */
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixture.h"

enum { READERS = 3, EPOCHS = 300, BURST = 21 };
#define EPOCH_SPACING (361 * SECOND)

static quern_tuple4 tuples4[BURST];
static quern_tuple6 tuples6[BURST];

/* Every call is made at time 0, so each epoch has one right answer. */
static struct answers {
    quern_tcp_seq tcp4[BURST], tcp6[BURST];
    uint64_t dccp;
} answers[EPOCHS + 1];

static fixture shared;
static pthread_barrier_t start;
static atomic_bool finished;

static void ask(quern_net *net, struct answers *out, size_t n) {
    CHECK_EQUAL(quern_tcp_seq4(net, out->tcp4, tuples4, n, 0), 0);
    CHECK_EQUAL(quern_tcp_seq6(net, out->tcp6, tuples6, n, 0), 0);
    CHECK_EQUAL(quern_dccp_seq4(net, &out->dccp, tuples4, 1, 0), 0);
}

/* A result must be whole, and from the epoch of the last one or a later one. */
static size_t find_epoch(size_t from, const struct answers *got, size_t offset, size_t len) {
    for (size_t epoch = from; epoch <= EPOCHS; epoch++) {
        if (memcmp((char *)&answers[epoch] + offset, (const char *)got + offset, len) == 0) {
            return epoch;
        }
    }
    CHECK(!"the result belongs to an epoch that is not past");
    return from;
}

static void *read_until_finished(void *unused) {
    pthread_barrier_wait(&start);
    size_t epoch = 0;
    for (unsigned turn = 0; !atomic_load_explicit(&finished, memory_order_relaxed); turn++) {
        size_t n = turn % 2 ? 1 : BURST;
        struct answers got;
        ask(&shared.net, &got, n);
        if (turn == 0) {
            pthread_barrier_wait(&start);
        }
        epoch = find_epoch(epoch, &got, offsetof(struct answers, tcp4), n * sizeof *got.tcp4);
        epoch = find_epoch(epoch, &got, offsetof(struct answers, tcp6), n * sizeof *got.tcp6);
        epoch = find_epoch(epoch, &got, offsetof(struct answers, dccp), sizeof got.dccp);
    }
    return unused;
}

static void enter_epoch(quern_net *net, uint64_t epoch) {
    CHECK_EQUAL(quern_tcp_seq4(net, NULL, NULL, 0, epoch * EPOCH_SPACING), 0);
}

static void test_rekeys_under_readers(quern_net_backend backend) {
    fixture_open(&shared, (quern_net_config){.backend = backend}, 1);
    for (size_t epoch = 0; epoch <= EPOCHS; epoch++) {
        enter_epoch(&shared.net, epoch);
        ask(&shared.net, &answers[epoch], BURST);
    }

    fixture_open(&shared, (quern_net_config){.backend = backend}, 1);
    atomic_store(&finished, false);
    pthread_t readers[READERS];
    for (size_t i = 0; i < READERS; i++) {
        REQUIRE(pthread_create(&readers[i], NULL, read_until_finished, NULL) == 0);
    }
    pthread_barrier_wait(&start);
    enter_epoch(&shared.net, 0);
    /* A reader may hold the lock during its first use, and a rekey does not wait for it. */
    pthread_barrier_wait(&start);
    for (size_t epoch = 1; epoch <= EPOCHS; epoch++) {
        /* Two edits in a row reuse the slot that a slow reader is in. */
        CHECK_EQUAL(quern_net_prehash6(&shared.net, tuples6[epoch % 2 ? 0 : BURST - 1].laddr), 0);
        enter_epoch(&shared.net, epoch);
        if (epoch % 50 == 0) {
            sched_yield();
        }
    }
    atomic_store(&finished, true);
    for (size_t i = 0; i < READERS; i++) {
        REQUIRE(pthread_join(readers[i], NULL) == 0);
    }
    CHECK_EQUAL(status_of(&shared).rekeys, EPOCHS);
    CHECK_EQUAL(shared.entropy.roots, EPOCHS + 2);
}

static sem_t stalled, resume;
static atomic_bool stall_next_draw;

static int stalling_entropy(void *arg, void *out, size_t len) {
    if (atomic_exchange(&stall_next_draw, false)) {
        sem_post(&stalled);
        sem_wait(&resume);
    }
    return draw_from(arg, out, len);
}

static void *enter_second_epoch(void *unused) {
    enter_epoch(&shared.net, 1);
    return unused;
}

static void test_stalled_rekey_blocks_nobody(void) {
    quern_net_config config = {.entropy = stalling_entropy, .entropy_arg = &shared.entropy};
    REQUIRE(quern_net_init(&shared.net, &config) == 0);
    REQUIRE(sem_init(&stalled, 0, 0) == 0 && sem_init(&resume, 0, 0) == 0);
    enter_epoch(&shared.net, 0);
    atomic_store(&stall_next_draw, true);
    pthread_t writer;
    REQUIRE(pthread_create(&writer, NULL, enter_second_epoch, NULL) == 0);
    sem_wait(&stalled);

    enter_epoch(&shared.net, 1);
    CHECK_EQUAL(status_of(&shared).rekeys, 0);

    /* The writer does not exist in a child, which must still be able to rekey. */
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        enter_epoch(&shared.net, 1);
        _exit(status_of(&shared).rekeys != 1);
    }
    int status = -1;
    CHECK_EQUAL(waitpid(child, &status, 0), child);
    CHECK_EQUAL(status, 0);

    sem_post(&resume);
    REQUIRE(pthread_join(writer, NULL) == 0);
    CHECK_EQUAL(status_of(&shared).rekeys, 1);
}

int main(void) {
    seeded rng = {6};
    seeded_fill(&rng, tuples4, sizeof tuples4);
    seeded_fill(&rng, tuples6, sizeof tuples6);
    REQUIRE(pthread_barrier_init(&start, NULL, READERS + 1) == 0);
    for_each_kernel(test_rekeys_under_readers);
    test_stalled_rekey_blocks_nobody();
    return check_finish();
}
