/* The random generator, and the ports and IDs that it draws. */
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixture.h"
#include "model.h"

enum { POOL = 128, KEY = 8, WORDS = 5 * (POOL - KEY) };

static source entropy;
static quern_rng rng;

static void restart(uint64_t seed) {
    entropy = (source){.rng = {seed}};
    REQUIRE(quern_rng_init(&rng, draw_from, &entropy) == 0);
}

/* Eight blocks, interleaved by word. The first eight words are the next key. */
static void expected_stream(uint32_t out[WORDS], const uint8_t first_key[32]) {
    uint8_t pool[POOL][4];
    memcpy(pool, first_key, 32);
    for (size_t done = 0; done < WORDS;) {
        uint8_t key[32];
        memcpy(key, pool, sizeof key);
        for (uint32_t counter = 0; counter < 8; counter++) {
            uint8_t block[64];
            model_chacha20(block, key, counter, 0);
            for (size_t word = 0; word < 16; word++) {
                memcpy(pool[8 * word + counter], block + 4 * word, 4);
            }
        }
        for (size_t i = POOL - 1; i >= KEY; i--) {
            out[done++] = (uint32_t)little_endian(pool[i], 4);
        }
    }
}

static bool remembers(uint32_t word) { return memmem(&rng, sizeof rng, &word, sizeof word); }

static void test_stream(unsigned features) {
    quern_cpu_allow(features);
    check_case("features %#x", quern_cpu_features());
    restart(features);
    CHECK_EQUAL(entropy.calls, 0);
    uint32_t got[WORDS];
    for (size_t done = 0, n = 1; done < WORDS; done += n, n = n * 7 % 150) {
        n = n < WORDS - done ? n : WORDS - done;
        CHECK_EQUAL(quern_random32(&rng, got + done, n), 0);
        CHECK(!remembers(got[done]) && !remembers(got[done + n - 1]));
    }
    CHECK(!remembers((uint32_t)little_endian(entropy.first_root, 4)));
    CHECK_EQUAL(entropy.calls, 1);
    uint32_t want[WORDS];
    expected_stream(want, entropy.first_root);
    CHECK_BYTES(got, want, sizeof want);

    restart(features);
    uint64_t wide[WORDS / 2];
    CHECK_EQUAL(quern_random64(&rng, wide, WORDS / 2), 0);
    for (size_t i = 0; i < WORDS / 2; i++) {
        CHECK_EQUAL(wide[i], (uint64_t)want[2 * i] << 32 | want[2 * i + 1]);
    }
}

static void test_no_entropy(void) {
    restart(1);
    uint32_t word;
    CHECK_EQUAL(quern_random32(&rng, &word, 1), 0);
    quern_rng_reset(&rng);
    entropy.failing = true;
    for (int wiped = 0; wiped < 2; wiped++) {
        CHECK_EQUAL(quern_random32(&rng, &word, 1), QUERN_ERR_ENTROPY);
        CHECK_EQUAL(quern_random64(&rng, &(uint64_t){0}, 1), QUERN_ERR_ENTROPY);
        CHECK_EQUAL(quern_random_below(&rng, &word, 1, 6), QUERN_ERR_ENTROPY);
        CHECK_EQUAL(quern_random_port(&rng, &(uint16_t){0}, 1, NULL, NULL, NULL),
                    QUERN_ERR_ENTROPY);
        CHECK_EQUAL(quern_random_id4(&rng, &(uint16_t){0}, 1, 0), QUERN_ERR_ENTROPY);
        CHECK_EQUAL(quern_random_id6(&rng, &word, 1), QUERN_ERR_ENTROPY);
        quern_wipe(&rng, quern_rng_size());
    }
}

/* Under this bound, a remainder would favour the low third, and a bare product multiples of 3. */
static void test_below_has_no_bias(void) {
    enum { DRAWS = 9000 };
    static uint32_t draws[DRAWS];
    restart(2);
    CHECK_EQUAL(quern_random_below(&rng, draws, DRAWS, 3U << 30), 0);
    unsigned low = 0;
    unsigned multiples = 0;
    for (size_t i = 0; i < DRAWS; i++) {
        CHECK(draws[i] < 3U << 30);
        low += draws[i] < 1U << 30;
        multiples += draws[i] % 3 == 0;
    }
    CHECK(low > 2800 && low < 3200);
    CHECK(multiples > 2800 && multiples < 3200);
    CHECK_EQUAL(quern_random_below(&rng, draws, 1, 0), QUERN_ERR_RANGE);
}

typedef struct {
    unsigned offers;
    bool taken[65536];
} port_table;

static int take_if_free(void *arg, size_t index, uint16_t port) {
    port_table *table = arg;
    (void)index;
    table->offers++;
    bool was_free = !table->taken[port];
    table->taken[port] = true;
    return was_free;
}

static void test_ports_fill_a_range(uint16_t first, uint16_t last) {
    static port_table table;
    memset(&table, 0, sizeof table);
    quern_port_range range = {first, last};
    size_t count = last - first + 1U;
    uint16_t ports[400];
    CHECK_EQUAL(quern_random_port(&rng, ports, count, &range, take_if_free, &table), 0);
    for (size_t i = 0; i < count; i++) {
        CHECK(table.taken[first + i] && ports[i] >= first && ports[i] <= last);
    }
    table.offers = 0;
    CHECK_EQUAL(quern_random_port(&rng, ports, 1, &range, take_if_free, &table),
                QUERN_ERR_EXHAUSTED);
    CHECK_EQUAL(table.offers, 8 + count);
}

static void test_ports(void) {
    restart(3);
    test_ports_fill_a_range(443, 443);
    test_ports_fill_a_range(1, 2);
    test_ports_fill_a_range(65536 - 210, 65535);
    test_ports_fill_a_range(5000, 5255);

    uint16_t ports[2000];
    CHECK_EQUAL(quern_random_port(&rng, ports, 2000, NULL, NULL, NULL), 0);
    uint16_t lowest = UINT16_MAX;
    uint16_t highest = 0;
    for (size_t i = 0; i < 2000; i++) {
        lowest = ports[i] < lowest ? ports[i] : lowest;
        highest = ports[i] > highest ? ports[i] : highest;
    }
    CHECK(lowest >= 1024 && lowest < 1300 && highest > 65200);
    CHECK_EQUAL(quern_random_port(&rng, ports, 1, &(quern_port_range){9, 8}, NULL, NULL),
                QUERN_ERR_RANGE);
}

static void test_ids(void) {
    restart(4);
    uint16_t ids[4] = {1, 1, 1, 1};
    CHECK_EQUAL(quern_random_id4(&rng, ids, 3, 1), 0);
    CHECK(ids[0] == 0 && ids[1] == 0 && ids[2] == 0 && ids[3] == 1);
    CHECK_EQUAL(quern_random_id4(&rng, ids, 3, 0), 0);
    uint32_t want[WORDS];
    expected_stream(want, entropy.first_root);
    CHECK(ids[0] == (uint16_t)want[0] && ids[1] == want[0] >> 16 && ids[2] == (uint16_t)want[1]);
    CHECK_EQUAL(ids[3], 1);

    /* Plants a zero as the generator's next word. */
    void *next = memmem(&rng, sizeof rng, &want[2], sizeof want[2]);
    REQUIRE(next);
    memset(next, 0, sizeof want[2]);
    uint32_t id;
    CHECK_EQUAL(quern_random_id6(&rng, &id, 1), 0);
    CHECK_EQUAL(id, want[3]);
}

/* It runs no fork handlers. */
static pid_t raw_fork(void) { return (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0); }

/* Another generator is used first in the child, which must not hide the fork from this one. */
static void test_child_has_its_own_stream(pid_t (*spawn)(void)) {
    quern_rng other;
    uint64_t ours;
    uint64_t theirs = 0;
    int ends[2];
    REQUIRE(quern_rng_init(&rng, NULL, NULL) == 0 && quern_rng_init(&other, NULL, NULL) == 0);
    REQUIRE(quern_random64(&rng, &ours, 1) == 0 && pipe(ends) == 0);
    pid_t child = spawn();
    REQUIRE(child >= 0);
    if (child == 0) {
        _exit(quern_random64(&other, &theirs, 1) != 0 || quern_random64(&rng, &theirs, 1) != 0 ||
              write(ends[1], &theirs, sizeof theirs) < 0);
    }
    close(ends[1]);
    CHECK_EQUAL(read(ends[0], &theirs, sizeof theirs), sizeof theirs);
    close(ends[0]);
    CHECK_EQUAL(waitpid(child, NULL, 0), child);
    CHECK_EQUAL(quern_random64(&rng, &ours, 1), 0);
    CHECK(ours != theirs);
}

int main(int argc, char **argv) {
    test_stream(0);
    test_stream(QUERN_CPU_SSSE3);
    test_stream(~(unsigned)QUERN_CPU_AVX512);
    test_stream(~0U);
    test_no_entropy();
    test_below_has_no_bias();
    test_ports();
    test_ids();
    test_child_has_its_own_stream(fork);
    if (argc > 1 && strcmp(argv[1], "--raw-clone") == 0) {
        test_child_has_its_own_stream(raw_fork);
    }
    return check_finish();
}
