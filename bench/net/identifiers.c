/* Each identifier beside libsodium, and the ISN's latency beside half-MD4. */
#include <err.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "candidates/candidates.h"
#include "workload.h"

static struct workload work;
static const uint32_t counters[BURST];

#define OUT ((void *)out)
#define SIPHASH(len) crypto_shorthash_siphash24(OUT, in, len, (const uint8_t *)w->secret)

RUN(siphash, SIPHASH(w->item_len))
RUN(two_siphashes, SIPHASH(w->item_len - 8); SIPHASH(w->item_len - 4))
RUN(sodium_random, check += randombytes_random())
RUN(sodium_uniform, check += randombytes_uniform(64512))

RUN(tcp4, errors |= quern_tcp_seq4(&w->net, OUT, in, n, now))
RUN(tcp6, errors |= quern_tcp_seq6(&w->net, OUT, in, n, now))
RUN(dccp4, errors |= quern_dccp_seq4(&w->net, OUT, in, n, now))
RUN(dccp6, errors |= quern_dccp_seq6(&w->net, OUT, in, n, now))
RUN(make4, errors |= quern_cookie_make4(&w->net, OUT, in, n, now))
RUN(make6, errors |= quern_cookie_make6(&w->net, OUT, in, n, now))
RUN(check4, errors |= quern_cookie_check4(&w->net, OUT, in, n, now))
RUN(check6, errors |= quern_cookie_check6(&w->net, OUT, in, n, now))
RUN(port4, errors |= quern_counted_port4(&w->net, OUT, in, counters, n, NULL))
RUN(port6, errors |= quern_counted_port6(&w->net, OUT, in, counters, n, NULL))
RUN(id4, errors |= quern_counted_id4(&w->net, OUT, in, counters, n))
RUN(id6, errors |= quern_counted_id6(&w->net, OUT, in, counters, n))
RUN(random32, errors |= quern_random32(&w->rng, OUT, n))
RUN(random_below, errors |= quern_random_below(&w->rng, OUT, n, 64512))
RUN(random_port, errors |= quern_random_port(&w->rng, OUT, n, NULL, NULL, NULL))
RUN(random_id4, errors |= quern_random_id4(&w->rng, OUT, n, 0))
RUN(random_id6, errors |= quern_random_id6(&w->rng, OUT, n))

/* In these two, each result picks the next tuple. */
#define PICKED (&w->in[check % BURST * 4])
RUN(chained_tcp4, quern_tcp_seq seq;
    errors |= quern_tcp_seq4(&w->net, &seq, (const quern_tuple4 *)PICKED, 1, now); check = seq.isn)
RUN(chained_half_md4, uint32_t state[4]; memcpy(state, PICKED, sizeof state);
    check = half_md4(state, w->secret))

static const char *calls_label(size_t burst) {
    static char label[32];
    snprintf(label, sizeof label, "bursts of %zu", burst);
    return burst == 1 ? "singly" : label;
}

static void share_one_local_address(struct workload *w) {
    quern_tuple6 *tuples = (quern_tuple6 *)w->in;
    for (size_t i = 1; i < ITEMS; i++) {
        memcpy(tuples[i].laddr, tuples[0].laddr, sizeof tuples[0].laddr);
    }
    w->errors |= quern_net_prehash6(&w->net, tuples[0].laddr);
}

static void compare_isn(const char *table, const char *row, quern_net_backend backend,
                        size_t tuple_len, size_t burst, bool prehashed, double target) {
    if (!workload_open(&work, backend, tuple_len, burst)) {
        return;
    }
    if (prehashed) {
        share_one_local_address(&work);
    }
    compare(&work, (struct comparison){table, row, calls_label(burst),
                                       tuple_len == sizeof(quern_tuple4) ? tcp4 : tcp6,
                                       "libsodium SipHash-2-4", siphash, target});
}

static void compare_default_isn(void) {
    static const struct {
        size_t burst;
        double target;
    } sizes[] = {{1, 2}, {2, 2}, {3, 2}, {5, 2}, {13, 2}, {BURST, 10}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        size_t burst = sizes[i].burst;
        compare_isn("isn", "IPv4", QUERN_NET_AUTO, 12, burst, false, sizes[i].target);
        compare_isn("isn", "IPv6", QUERN_NET_AUTO, 36, burst, false, 0);
        compare_isn("isn", "IPv6, pre-hashed", QUERN_NET_AUTO, 36, burst, true, 0);
    }
    workload_open(&work, QUERN_NET_AUTO, 12, 1);
    compare(&work, (struct comparison){"latency", "IPv4", "each waits for the last", chained_tcp4,
                                       "half-MD4", chained_half_md4, 1});
}

static void compare_backends(void) {
    static const struct {
        const char *name;
        quern_net_backend backend;
        unsigned masked;
    } backends[] = {{"AES without AVX-512", QUERN_NET_AES, QUERN_CPU_AVX512},
                    {"AES without VAES", QUERN_NET_AES, QUERN_CPU_VAES},
                    {"SipHash-2-4", QUERN_NET_SIPHASH, 0},
                    {"SipHash-1-3", QUERN_NET_SIPHASH13, 0},
                    {"Chaskey-12", QUERN_NET_CHASKEY, 0}};
    for (size_t i = 0; i < sizeof backends / sizeof *backends; i++) {
        quern_cpu_allow(~backends[i].masked);
        compare_isn("backends", backends[i].name, backends[i].backend, 12, 1, false, 0);
        compare_isn("backends", backends[i].name, backends[i].backend, 12, BURST, false, 0);
    }
    quern_cpu_allow(~0U);
}

static void compare_others(size_t burst) {
#define ONE_HASH "libsodium SipHash-2-4", siphash
#define TWO_HASHES "libsodium SipHash-2-4, twice", two_siphashes
#define RANDOM "libsodium ChaCha20 generator", sodium_random
#define UNIFORM "libsodium ChaCha20 generator", sodium_uniform
    static const struct {
        const char *name;
        size_t item_len;
        run_fn *ours;
        const char *peer;
        run_fn *theirs;
    } others[] = {
        {"DCCP, IPv4", 12, dccp4, ONE_HASH},
        {"DCCP, IPv6", 36, dccp6, ONE_HASH},
        {"Make a cookie, IPv4", 20, make4, TWO_HASHES},
        {"Make a cookie, IPv6", 44, make6, TWO_HASHES},
        {"Check a cookie, IPv4", 20, check4, TWO_HASHES},
        {"Check a cookie, IPv6", 44, check6, TWO_HASHES},
        {"Counted port, IPv4", 12, port4, ONE_HASH},
        {"Counted port, IPv6", 36, port6, ONE_HASH},
        {"Counted ID, IPv4", 9, id4, ONE_HASH},
        {"Counted ID, IPv6", 32, id6, ONE_HASH},
        {"Random 32 bits", 0, random32, RANDOM},
        {"Random below a bound", 0, random_below, UNIFORM},
        {"Random port", 0, random_port, UNIFORM},
        {"Random ID, IPv4", 0, random_id4, RANDOM},
        {"Random ID, IPv6", 0, random_id6, RANDOM},
    };
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        size_t words = others[i].item_len / 4;
        workload_open(&work, QUERN_NET_AUTO, others[i].item_len, burst);
        /* A SYN's last word is its data, which must fit in the cookie. */
        for (size_t item = 1; others[i].theirs == two_siphashes && item <= ITEMS; item++) {
            work.in[item * words - 1] = 0;
        }
        compare(&work, (struct comparison){"others", others[i].name, calls_label(burst),
                                           others[i].ours, others[i].peer, others[i].theirs, 0});
    }
}

int main(void) {
    /* Its default generator makes a system call for each number. */
    randombytes_set_implementation(&randombytes_internal_implementation);
    if (sodium_init() < 0) {
        errx(1, "libsodium failed to start");
    }
    compare_default_isn();
    compare_backends();
    compare_others(1);
    compare_others(BURST);
    return 0;
}
