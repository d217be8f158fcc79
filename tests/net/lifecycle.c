/* When keys are drawn and replaced, and what happens when that goes wrong. */
#include <string.h>

#include "fixture.h"

static const quern_tuple4 tuple = {{192, 0, 2, 2}, {192, 0, 2, 1}, {0, 80}, {0xc0, 0}};

static quern_tcp_seq seq_at(fixture *f, uint64_t now) {
    quern_tcp_seq seq;
    REQUIRE(quern_tcp_seq4(&f->net, &seq, &tuple, 1, now) == 0);
    return seq;
}

static quern_cookie_verdict verdict_at(quern_net *net, quern_ack4 ack, uint64_t now) {
    quern_cookie_verdict verdict;
    REQUIRE(quern_cookie_check4(net, &verdict, &ack, 1, now) == 0);
    return verdict;
}

static quern_ack4 handshake_at(quern_net *net, uint32_t data, uint64_t now) {
    uint32_t cookie;
    REQUIRE(quern_cookie_make4(net, &cookie, &(quern_syn4){tuple, UINT32_MAX, data}, 1, now) == 0);
    return (quern_ack4){tuple, 0, cookie + 1};
}

static void check_every_call_fails(quern_net *net, int error) {
    union {
        uint64_t u64;
        uint32_t u32;
        uint16_t u16;
        quern_tcp_seq seq;
    } out = {0};
    const uint32_t counter = 0;
    const quern_tuple6 tuple6 = {.lport = {0, 80}};
    CHECK_EQUAL(quern_tcp_seq4(net, &out.seq, &tuple, 1, 0), error);
    CHECK_EQUAL(quern_tcp_seq6(net, &out.seq, &tuple6, 1, SECOND), error);
    CHECK_EQUAL(quern_dccp_seq4(net, &out.u64, &tuple, 1, 0), error);
    CHECK_EQUAL(quern_dccp_seq6(net, &out.u64, &tuple6, 1, 0), error);
    CHECK_EQUAL(quern_cookie_make4(net, &out.u32, &(quern_syn4){.seq = 1}, 1, 0), error);
    CHECK_EQUAL(quern_cookie_make6(net, &out.u32, &(quern_syn6){.seq = 1}, 1, 0), error);
    CHECK_EQUAL(quern_counted_port4(net, &out.u16, &tuple, &counter, 1, NULL), error);
    CHECK_EQUAL(quern_counted_port6(net, &out.u16, &tuple6, &counter, 1, NULL), error);
    CHECK_EQUAL(quern_counted_id4(net, &out.u16, &(quern_flow4){.protocol = 6}, &counter, 1),
                error);
    CHECK_EQUAL(quern_counted_id6(net, &out.u32, &(quern_flow6){.laddr = {1}}, &counter, 1), error);
    CHECK_EQUAL(quern_net_rekey(net, 0), error);
    CHECK_EQUAL(out.u64, 0);

    quern_cookie_verdict verdicts[2] = {{1, 1}, {1, 1}};
    CHECK_EQUAL(quern_cookie_check4(net, &verdicts[0], &(quern_ack4){.seq = 1}, 1, 0), error);
    CHECK_EQUAL(quern_cookie_check6(net, &verdicts[1], &(quern_ack6){.seq = 1}, 1, 0), error);
    CHECK_HEX(verdicts, "00000000");
}

static void test_keys_wait_for_entropy(void) {
    fixture f;
    fixture_open(&f, (quern_net_config){0}, 1);
    CHECK_EQUAL(quern_net_prehash6(&f.net, (const uint8_t[16]){1}), 0);
    CHECK_EQUAL(f.entropy.calls, 0);
    f.entropy.failing = true;
    check_every_call_fails(&f.net, QUERN_ERR_ENTROPY);
    CHECK_EQUAL(status_of(&f).entropy_failures, f.entropy.calls);

    /* The fixed keys alone make no ISN. */
    f.entropy.failing = false;
    handshake_at(&f.net, 0, 0);
    f.entropy.failing = true;
    CHECK_EQUAL(quern_tcp_seq4(&f.net, &(quern_tcp_seq){0}, &tuple, 1, 0), QUERN_ERR_ENTROPY);

    f.entropy.failing = false;
    fixture untroubled;
    fixture_open(&untroubled, (quern_net_config){0}, 1);
    CHECK_EQUAL(seq_at(&f, 0).isn, seq_at(&untroubled, 0).isn);
    CHECK_EQUAL(quern_tcp_seq4(&f.net, NULL, NULL, 0, 0), 0);

    quern_wipe(&f.net, sizeof f.net);
    check_every_call_fails(&f.net, QUERN_ERR_KEY);
}

static void test_bad_options(void) {
    const quern_net_config bad[] = {{.backend = QUERN_NET_SIPHASH13 + 1},
                                    {.isn_mode = QUERN_ISN_RFC6528 + 1},
                                    {.tick_ns = 128},
                                    {.cookie_data_bits = 8},
                                    {.cookie_secret = (const uint8_t[32]){1}}};
    fixture f;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        fixture_open(&f, (quern_net_config){0}, 2);
        seq_at(&f, 0);
        CHECK_EQUAL(quern_net_init(&f.net, &bad[i]), QUERN_ERR_RANGE);
        check_every_call_fails(&f.net, QUERN_ERR_KEY);
    }
    fixture_open(&f, (quern_net_config){.cookie_data_bits = 2}, 2);
    CHECK_EQUAL(quern_cookie_make4(&f.net, &(uint32_t){0}, &(quern_syn4){tuple, 0, 4}, 1, 0),
                QUERN_ERR_RANGE);
    CHECK_EQUAL(quern_counted_port4(&f.net, &(uint16_t){0}, &tuple, &(uint32_t){0}, 1,
                                    &(quern_port_range){2, 1}),
                QUERN_ERR_RANGE);
}

static void test_defaults(void) {
    quern_net nets[2];
    quern_tcp_seq seqs[2];
    for (size_t i = 0; i < 2; i++) {
        CHECK_EQUAL(quern_net_init(&nets[i], NULL), 0);
        CHECK_EQUAL(quern_tcp_seq4(&nets[i], &seqs[i], &tuple, 1, 0), 0);
    }
    CHECK(memcmp(&seqs[0], &seqs[1], sizeof seqs[0]) != 0);
    CHECK_EQUAL(quern_net_size(), sizeof(quern_net));

    fixture f;
    fixture_open(&f, (quern_net_config){0}, 3);
    CHECK_EQUAL(f.backend == QUERN_NET_AES, (quern_cpu_features() & QUERN_CPU_AES) != 0);
    quern_cpu_allow(0);
    fixture_open(&f, (quern_net_config){0}, 3);
    CHECK_EQUAL(f.backend, sizeof(void *) == 8 ? QUERN_NET_SIPHASH : QUERN_NET_CHASKEY);
    CHECK_EQUAL(quern_net_init(&f.net, &(quern_net_config){.backend = QUERN_NET_AES}),
                QUERN_ERR_UNSUPPORTED);
    quern_cpu_allow(~0U);
}

static void test_schedule(void) {
    fixture f;
    fixture_open(&f, (quern_net_config){0}, 4);
    uint64_t now = 0;
    quern_tcp_seq last = seq_at(&f, now);
    uint64_t shortest = UINT64_MAX;
    uint64_t longest = 0;
    for (uint32_t epoch = 0; epoch < 100; epoch++) {
        uint64_t start = now;
        while (status_of(&f).rekeys == epoch && now - start < 400 * SECOND) {
            now += SECOND;
            quern_tcp_seq seq = seq_at(&f, now);
            uint32_t jump = seq.isn - last.isn - (uint32_t)(SECOND / 256);
            CHECK(status_of(&f).rekeys == epoch ? jump == 0 : jump > 0 && jump < 1U << 29);
            CHECK_EQUAL(seq.ts_offset, last.ts_offset);
            last = seq;
        }
        shortest = now - start < shortest ? now - start : shortest;
        longest = now - start > longest ? now - start : longest;
    }
    CHECK(shortest >= 300 * SECOND && shortest < 310 * SECOND);
    CHECK(longest > 350 * SECOND && longest <= 360 * SECOND);

    /* Neither a long idle gap, a stale clock reading nor the end of time costs more than a step. */
    const uint64_t times[] = {now + 1000000 * SECOND, now, UINT64_MAX - 1, UINT64_MAX, UINT64_MAX};
    const uint32_t rekeys[] = {101, 101, 102, 102, 102};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        seq_at(&f, times[i]);
        CHECK_EQUAL(status_of(&f).rekeys, rekeys[i]);
    }
}

static void test_failed_rekey_keeps_the_key(void) {
    fixture f;
    fixture_open(&f, (quern_net_config){0}, 5);
    uint32_t first = seq_at(&f, 0).isn;
    f.entropy.failing = true;
    uint64_t late = 400 * SECOND;
    CHECK_EQUAL(seq_at(&f, late).isn, first + (uint32_t)(late / 256));
    seq_at(&f, late + SECOND - 1);
    CHECK_EQUAL(status_of(&f).entropy_failures, 1);
    CHECK_EQUAL(status_of(&f).rekeys, 0);
    f.entropy.failing = false;
    seq_at(&f, late + SECOND);
    CHECK_EQUAL(status_of(&f).rekeys, 1);
}

static void test_plain_mode_never_rekeys(void) {
    fixture f;
    fixture_open(&f, (quern_net_config){.isn_mode = QUERN_ISN_RFC6528}, 6);
    uint32_t first = seq_at(&f, 0).isn;
    CHECK_EQUAL(quern_net_rekey(&f.net, 1), 0);
    CHECK_EQUAL(seq_at(&f, 4096 * SECOND).isn, first + (uint32_t)SECOND);
    CHECK_EQUAL(f.entropy.calls, 1);
}

static void test_cookie_life(void) {
    fixture f;
    fixture_open(&f, (quern_net_config){.cookie_data_bits = 3}, 7);
    for (uint64_t minute = 0; minute < 4; minute++) {
        uint64_t start = minute * 60 * SECOND;
        quern_ack4 ack = handshake_at(&f.net, 5, start + 60 * SECOND - 1);
        CHECK_EQUAL(quern_net_rekey(&f.net, start), 0);
        CHECK_EQUAL(verdict_at(&f.net, ack, start + 120 * SECOND - 1).data, 5);
        CHECK(!verdict_at(&f.net, ack, start + 120 * SECOND).valid);
        CHECK(!verdict_at(&f.net, ack, start + 180 * SECOND).valid);
        for (size_t bit = 0; bit < 8 * sizeof ack; bit++) {
            quern_ack4 altered = ack;
            ((uint8_t *)&altered)[bit / 8] ^= (uint8_t)(1U << bit % 8);
            CHECK(!verdict_at(&f.net, altered, start + 60 * SECOND).valid);
        }
    }
}

static void test_hosts_share_only_cookies(void) {
    uint8_t secret[32] = {1, 2, 3};
    quern_net_config config = {.backend = QUERN_NET_CHASKEY, .cookie_secret = secret};
    fixture hosts[3];
    fixture_open(&hosts[0], config, 8);
    fixture_open(&hosts[1], config, 9);
    secret[31] = 1;
    fixture_open(&hosts[2], config, 8);
    quern_ack4 ack = handshake_at(&hosts[0].net, 0, SECOND);
    CHECK(verdict_at(&hosts[1].net, ack, SECOND).valid);
    CHECK(!verdict_at(&hosts[2].net, ack, SECOND).valid);
    CHECK(seq_at(&hosts[0], 0).ts_offset != seq_at(&hosts[1], 0).ts_offset);
}

int main(void) {
    test_keys_wait_for_entropy();
    test_bad_options();
    test_defaults();
    test_schedule();
    test_failed_rekey_keeps_the_key();
    test_plain_mode_never_rekeys();
    test_cookie_life();
    test_hosts_share_only_cookies();
    return check_finish();
}
