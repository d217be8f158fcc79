/* Every keyed identifier against its documented formula, in bursts that end at a guard page. */
#include <string.h>

#include "fixture.h"
#include "model.h"
#include "support/guard.h"

enum { MAX_BURST = 70 };
static const size_t bursts[] = {0, 1, 2, 3, 4, 5, 7, 15, 16, 17, 18, 33, MAX_BURST};

static guarded input_page, output_page;
static seeded rng = {5};

typedef struct {
    fixture *f;
    quern_net_config config;
    unsigned family;
    size_t n, tuple_len;
    uint64_t now;
} burst;

static void *random_input(const burst *b, size_t item_len) {
    uint8_t *in = input_page.end - b->n * item_len;
    seeded_fill(&rng, in, b->n * item_len);
    return in;
}

static void *output(const burst *b, size_t item_len) { return output_page.end - b->n * item_len; }

static uint64_t fixed_hash(const burst *b, unsigned use, const void *in, size_t len) {
    return model_keyed(b->f->backend, b->f->entropy.first_root, use, b->family, in, len);
}

static uint64_t expected_sequence(const burst *b, const uint8_t *tuple, unsigned fixed_use,
                                  unsigned epoch_use, unsigned bits) {
    bool plain = b->config.isn_mode == QUERN_ISN_RFC6528;
    unsigned default_tick = plain ? 4096 : 256;
    uint64_t sum = b->now / (b->config.tick_ns ? b->config.tick_ns : default_tick) +
                   fixed_hash(b, fixed_use, tuple, b->tuple_len);
    if (!plain) {
        uint64_t step = UINT64_C(1) << (bits - 4);
        uint64_t g = model_keyed(b->f->backend, b->f->entropy.last_root, epoch_use, b->family,
                                 tuple, b->tuple_len);
        sum += (b->f->entropy.roots - 2) % 16 * step + g % step;
    }
    return sum % (UINT64_C(1) << bits);
}

static void check_tcp(const burst *b, const void *in) {
    quern_tcp_seq *out = output(b, sizeof *out);
    CHECK_EQUAL(b->family == 4 ? quern_tcp_seq4(&b->f->net, out, in, b->n, b->now)
                               : quern_tcp_seq6(&b->f->net, out, in, b->n, b->now),
                0);
    for (size_t i = 0; i < b->n; i++) {
        const uint8_t *tuple = (const uint8_t *)in + i * b->tuple_len;
        CHECK_EQUAL(out[i].isn, expected_sequence(b, tuple, TCP_KEY, TCP_EPOCH_KEY, 32));
        CHECK_EQUAL(out[i].ts_offset, fixed_hash(b, TCP_KEY, tuple, b->tuple_len) >> 32);
    }
}

static void test_tcp(const burst *b) { check_tcp(b, random_input(b, b->tuple_len)); }

/* All tuples have the cached address; then one differs from it by a bit; then the key changes. */
static void test_prehashed(const burst *b) {
    uint8_t laddr[16];
    seeded_fill(&rng, laddr, sizeof laddr);
    CHECK_EQUAL(quern_net_prehash6(&b->f->net, laddr), 0);
    quern_tuple6 *in = random_input(b, sizeof *in);
    for (size_t i = 0; i < b->n; i++) {
        memcpy(in[i].laddr, laddr, sizeof laddr);
    }
    check_tcp(b, in);
    if (b->n) {
        in[seeded_below(&rng, b->n)].laddr[seeded_below(&rng, 16)] ^= 0x10;
    }
    CHECK_EQUAL(quern_net_rekey(&b->f->net, b->now), 0);
    check_tcp(b, in);
}

static void test_dccp(const burst *b) {
    void *in = random_input(b, b->tuple_len);
    uint64_t *out = output(b, sizeof *out);
    CHECK_EQUAL(b->family == 4 ? quern_dccp_seq4(&b->f->net, out, in, b->n, b->now)
                               : quern_dccp_seq6(&b->f->net, out, in, b->n, b->now),
                0);
    for (size_t i = 0; i < b->n; i++) {
        const uint8_t *tuple = (const uint8_t *)in + i * b->tuple_len;
        CHECK_EQUAL(out[i], expected_sequence(b, tuple, DCCP_KEY, DCCP_EPOCH_KEY, 48));
    }
}

static uint32_t expected_cookie(const burst *b, const void *tuple, uint32_t isn, uint32_t data) {
    unsigned bits = b->config.cookie_data_bits;
    uint32_t minute = (uint32_t)(b->now / (60 * SECOND));
    uint8_t message[45];
    memcpy(message, tuple, b->tuple_len);
    for (size_t i = 0; i < 4; i++) {
        message[b->tuple_len + i] = (uint8_t)(isn >> (24 - 8 * i));
        message[b->tuple_len + 4 + i] = (uint8_t)(minute >> (24 - 8 * i));
    }
    message[b->tuple_len + 8] = (uint8_t)data;
    uint32_t mac = fixed_hash(b, COOKIE_KEY, message, b->tuple_len + 9) % (1U << (31 - bits));
    return (mac << (bits + 1)) + (minute % 2 << bits) + data;
}

/* SYNs turn into ACKs in place. Every third ACK is off by one. */
static void test_cookies(const burst *b) {
    size_t words = b->tuple_len / 4 + 2;
    void *in = random_input(b, 4 * words);
    uint32_t *seq = (uint32_t *)in + words - 2;
    uint32_t data[MAX_BURST];
    for (size_t i = 0; i < b->n; i++) {
        data[i] = seq[i * words + 1] %= 1U << b->config.cookie_data_bits;
    }
    uint32_t *cookies = output(b, sizeof *cookies);
    CHECK_EQUAL(b->family == 4 ? quern_cookie_make4(&b->f->net, cookies, in, b->n, b->now)
                               : quern_cookie_make6(&b->f->net, cookies, in, b->n, b->now),
                0);
    for (size_t i = 0; i < b->n; i++) {
        CHECK_EQUAL(cookies[i],
                    expected_cookie(b, (uint32_t *)in + i * words, seq[i * words], data[i]));
        seq[i * words]++;
        seq[i * words + 1] = cookies[i] + 1 + (i % 3 == 2);
    }
    quern_cookie_verdict *out = output(b, sizeof *out);
    CHECK_EQUAL(b->family == 4 ? quern_cookie_check4(&b->f->net, out, in, b->n, b->now)
                               : quern_cookie_check6(&b->f->net, out, in, b->n, b->now),
                0);
    for (size_t i = 0; i < b->n; i++) {
        CHECK_EQUAL(out[i].valid, i % 3 != 2);
        CHECK_EQUAL(out[i].data, i % 3 != 2 ? data[i] : 0);
    }
}

static void test_ports(const burst *b, const uint32_t *counters) {
    static const quern_port_range ranges[] = {
        {1, 65535}, {49152, 65535}, {80, 80}, {32768, 60999}, {7, 9}};
    const quern_port_range *range = &ranges[seeded_below(&rng, sizeof ranges / sizeof *ranges)];
    unsigned count = range->last - range->first + 1U;
    void *in = random_input(b, b->tuple_len);
    uint16_t *out = output(b, sizeof *out);
    CHECK_EQUAL(b->family == 4 ? quern_counted_port4(&b->f->net, out, in, counters, b->n, range)
                               : quern_counted_port6(&b->f->net, out, in, counters, b->n, range),
                0);
    for (size_t i = 0; i < b->n; i++) {
        uint8_t *tuple = (uint8_t *)in + i * b->tuple_len;
        memcpy(tuple + b->tuple_len - 4, tuple + b->tuple_len - 2, 2);
        uint64_t offset = fixed_hash(b, PORT_KEY, tuple, b->tuple_len - 2) % count;
        CHECK_EQUAL(out[i], range->first + (offset + counters[i]) % count);
    }
}

static void test_ids4(const burst *b, const uint32_t *counters) {
    quern_flow4 *in = random_input(b, sizeof *in);
    uint16_t *out = output(b, sizeof *out);
    CHECK_EQUAL(quern_counted_id4(&b->f->net, out, in, counters, b->n), 0);
    for (size_t i = 0; i < b->n; i++) {
        CHECK_EQUAL(out[i], (uint16_t)(fixed_hash(b, ID_KEY, &in[i], 9) + counters[i]));
    }
}

static void test_ids6(const burst *b, const uint32_t *counters) {
    quern_flow6 *in = random_input(b, sizeof *in);
    uint32_t *out = output(b, sizeof *out);
    CHECK_EQUAL(quern_counted_id6(&b->f->net, out, in, counters, b->n), 0);
    for (size_t i = 0; i < b->n; i++) {
        CHECK_EQUAL(out[i], (uint32_t)(fixed_hash(b, ID_KEY, &in[i], 32) + counters[i]));
    }
}

static void test_bursts(fixture *f, quern_net_config config, unsigned family) {
    burst b = {f, config, family, 0, family == 4 ? 12 : 36, seeded_next(&rng) >> 1};
    for (size_t i = 0; i < sizeof bursts / sizeof *bursts; i++) {
        b.n = bursts[i];
        b.now += seeded_next(&rng) % (1000 * SECOND);
        check_case("%s, mode %d, IPv%u, %zu at once", status_of(f).kernel, config.isn_mode, family,
                   b.n);
        test_tcp(&b);
        test_dccp(&b);
        if (family == 6) {
            test_prehashed(&b);
        }
        if (config.isn_mode == QUERN_ISN_TWO_SECRETS) {
            uint32_t counters[MAX_BURST];
            seeded_fill(&rng, counters, sizeof counters);
            test_cookies(&b);
            test_ports(&b, counters);
            (family == 4 ? test_ids4 : test_ids6)(&b, counters);
        }
    }
}

static void test_kernel(quern_net_backend backend) {
    static const unsigned ticks[] = {0, 64, 256, 0, 4096};
    static unsigned turn;
    for (unsigned variant = 0; variant < 4; variant++, turn++) {
        quern_net_config config = {.backend = backend,
                                   .isn_mode = variant / 2,
                                   .tick_ns = ticks[turn % 5],
                                   .cookie_data_bits = (turn + turn / 4 * 6) % 8};
        fixture f;
        fixture_open(&f, config, turn);
        test_bursts(&f, config, variant % 2 ? 6 : 4);
    }
}

int main(void) {
    check_report_crashes();
    input_page = guarded_alloc(MAX_BURST * sizeof(quern_syn6));
    output_page = guarded_alloc(MAX_BURST * sizeof(uint64_t));
    for_each_kernel(test_kernel);
    return check_finish();
}
