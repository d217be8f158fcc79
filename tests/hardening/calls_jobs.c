/* The calls of <quern/zfs.h> and <quern/net.h>. Salts, blocks and drawn keys are secret; addresses,
 * sequence numbers and time are not. */
#include <quern/net.h>
#include <quern/zfs.h>
#include <string.h>

#include "hardening/calls.h"

enum { BURST = 70 };

static void call_zfs(void) {
    static quern_zfs zfs;
    static quern_buf blocks[BURST];
    static quern_zfs_sum sums[BURST];
    for (size_t i = 0; i < BURST; i++) {
        blocks[i] = (quern_buf){secret + i, i ? 512 << i % 3 : 1 << 17};
    }
    for (size_t i = 0; quern_zfs_at(i); i++) {
        REQUIRE(quern_zfs_init(&zfs, quern_zfs_at(i)->alg, secret) == 0);
        CHECK_EQUAL(quern_zfs_checksum(&zfs, sums, blocks, 1, QUERN_ZFS_LITTLE_ENDIAN), 0);
        observe_result(sums, sizeof *sums);
        CHECK_EQUAL(quern_zfs_checksum(&zfs, sums, blocks, BURST, QUERN_ZFS_BIG_ENDIAN), 0);
        observe_result(&sums[BURST - 1], sizeof *sums);
    }
}

/* A draw of one word sets the time of the next rekey, which any observer can see. */
static int secret_entropy(void *unused, void *out, size_t len) {
    (void)unused;
    memcpy(out, len == 4 ? (const void *)"time" : secret, len);
    return 0;
}

static union {
    quern_tcp_seq seq[BURST];
    uint64_t u64[BURST];
    uint32_t u32[BURST];
    uint16_t u16[BURST];
    quern_cookie_verdict verdict[BURST];
} out;

static void observe_call(int error) {
    CHECK_EQUAL(error, 0);
    observe_result(&out, 2);
    memset(&out, 0, sizeof out);
}

#define CALL_FAMILY(v)                                                                             \
    static void call_ipv##v(quern_net *net, size_t n, uint64_t now) {                              \
        static const quern_tuple##v tuples[BURST];                                                 \
        static const quern_syn##v syns[BURST];                                                     \
        static const quern_ack##v acks[BURST];                                                     \
        static const quern_flow##v flows[BURST];                                                   \
        static const uint32_t counters[BURST];                                                     \
        observe_call(quern_tcp_seq##v(net, out.seq, tuples, n, now));                              \
        observe_call(quern_dccp_seq##v(net, out.u64, tuples, n, now));                             \
        observe_call(quern_cookie_make##v(net, out.u32, syns, n, now));                            \
        observe_call(quern_counted_port##v(net, out.u16, tuples, counters, n, NULL));              \
        observe_call(quern_counted_id##v(net, (void *)&out, flows, counters, n));                  \
        CHECK_EQUAL(quern_cookie_check##v(net, out.verdict, acks, n, now), 0);                     \
    }
CALL_FAMILY(4)
CALL_FAMILY(6)

static void call_context(const quern_net_config *config) {
    static quern_net net;
    int error = quern_net_init(&net, config);
    if (error) {
        CHECK(config->backend == QUERN_NET_AES && error == QUERN_ERR_UNSUPPORTED);
        return;
    }
    const uint64_t ten_minutes = UINT64_C(600000000000);
    uint64_t now = 0;
    for (size_t n = 1; n <= BURST; n += BURST - 1) {
        call_ipv4(&net, n, now += ten_minutes);
        call_ipv6(&net, n, now);
        CHECK_EQUAL(quern_net_prehash6(&net, (uint8_t[16]){0}), 0);
        CHECK_EQUAL(quern_net_rekey(&net, now), 0);
        call_ipv6(&net, n, now);
    }
}

static void call_net(void) {
    for (int kind = QUERN_NET_AES; kind <= QUERN_NET_SIPHASH13; kind++) {
        quern_net_config config = {.entropy = secret_entropy, .backend = kind};
        call_context(&config);
        config.isn_mode = QUERN_ISN_RFC6528;
        config.cookie_secret = secret;
        call_context(&config);
    }

    /* The bounded forms are left out: they discard some draws, by design. */
    static quern_rng generator;
    REQUIRE(quern_rng_init(&generator, secret_entropy, NULL) == 0);
    observe_call(quern_random32(&generator, out.u32, 1));
    observe_call(quern_random64(&generator, out.u64, BURST));
    observe_call(quern_random_id4(&generator, out.u16, BURST, 0));
}

void call_jobs(void (*run)(const char *name, void (*calls)(void))) {
    const unsigned narrower[] = {~0U, ~(unsigned)QUERN_CPU_AVX512,
                                 ~(unsigned)(QUERN_CPU_AVX512 | QUERN_CPU_AVX2 | QUERN_CPU_VAES),
                                 0};
    for (size_t i = 0; i < LENGTH_OF(narrower); i++) {
        quern_cpu_allow(narrower[i]);
        run("ZFS checksums", call_zfs);
        run("network identifiers", call_net);
    }
}
