/* Releases many threads into their first hash together, then changes the choice of kernels under
 * them. Meant for ThreadSanitizer, though the digests must agree anywhere. */
#include <pthread.h>
#include <quern/quern.h>

#include "support/check.h"
#include "support/hex.h"

enum { THREADS = 8, MAX_ALGORITHMS = 64, MESSAGES = 20 };

typedef uint8_t digests[MAX_ALGORITHMS][MESSAGES * QUERN_MAX_DIGEST];

static uint8_t data[3000];
static pthread_barrier_t barrier;
static quern_ctx common[MAX_ALGORITHMS];
static digests first_results[THREADS];
static digests later_results[THREADS];

static void start_context(quern_ctx *ctx, const quern_alg *alg) {
    size_t key_len = quern_alg_describe(alg)->min_key_len;
    REQUIRE(quern_init(ctx, alg, &(quern_params){.key = data, .key_len = key_len}) == 0);
}

static void hash_batch(const quern_ctx *start, uint8_t *out) {
    quern_buf in[MESSAGES];
    for (size_t i = 0; i < MESSAGES; i++) {
        in[i] = (quern_buf){data, sizeof data / (i + 1)};
    }
    quern_batch(start, out, in, MESSAGES);
}

static void *run_thread(void *argument) {
    size_t thread = *(const size_t *)argument;
    pthread_barrier_wait(&barrier);
    CHECK(quern_highway64(data, data, 40) != quern_siphash(data, data, 40));
    for (size_t i = 0; quern_alg_at(i); i++) {
        quern_ctx own;
        start_context(&own, quern_alg_at(i));
        hash_batch(&own, first_results[thread][i]);
        if (thread == 0) {
            common[i] = own;
        }
    }

    pthread_barrier_wait(&barrier);
    for (size_t i = 0; quern_alg_at(i); i++) {
        if (thread == 0) {
            quern_cpu_allow(i % 2 ? ~0U : 0);
        } else if (thread == 1) {
            quern_kernel_pin(quern_alg_at(i), quern_kernel_at(quern_alg_at(i), i % 3));
        }
        hash_batch(&common[i], later_results[thread][i]);
    }
    return NULL;
}

int main(void) {
    REQUIRE(!quern_alg_at(MAX_ALGORITHMS));
    fill_pattern(data, sizeof data);
    pthread_t threads[THREADS];
    size_t numbers[THREADS];
    REQUIRE(pthread_barrier_init(&barrier, NULL, THREADS) == 0);
    for (size_t i = 0; i < THREADS; i++) {
        numbers[i] = i;
        REQUIRE(pthread_create(&threads[i], NULL, run_thread, &numbers[i]) == 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        REQUIRE(pthread_join(threads[i], NULL) == 0);
    }

    static digests want;
    quern_cpu_allow(0);
    for (size_t i = 0; quern_alg_at(i); i++) {
        hash_batch(&common[i], want[i]);
    }
    for (size_t i = 0; i < THREADS; i++) {
        CHECK_BYTES(first_results[i], want, sizeof want);
        CHECK_BYTES(later_results[i], want, sizeof want);
    }
    return check_finish();
}
