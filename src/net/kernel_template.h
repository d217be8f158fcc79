/* The TCP sequence number and the plain keyed function, over the chain that the including file has
 * defined (see chain.h). Defines the net_kernel KERNEL, whose name is KERNEL_NAME. */

enum { STEP = LANES * WAYS };
_Static_assert(LANES <= MIN_WIDE_BURST, "a burst must fill the lanes");

/* A last pass that would be short moves back and repeats some messages, so no lane is ever idle. */
ALWAYS_INLINE size_t pass_start(size_t next, size_t n) {
    return LANES == 1 ? next : min_size(next, n - LANES);
}

#if LANES == 1

CHAIN_FUNCTION void chain_store_macs(uint64_t *out, const chain *c, const pass *p) {
    UNROLLED
    for (size_t way = 0; way < p->ways; way++) {
        out[way] = chain_result(c, way, 0);
    }
}

CHAIN_FUNCTION void chain_store_seqs(quern_tcp_seq *out, const chain *c, const pass *p,
                                     uint32_t base) {
    UNROLLED
    for (size_t way = 0; way < p->ways; way++) {
        uint64_t f = chain_result(c, way, FIXED_SIDE);
        uint32_t g = p->sides == SIDES ? (uint32_t)chain_result(c, way, EPOCH_SIDE) : 0;
        out[way].isn = SEQUENCE(base, (uint32_t)f, g, TCP_EPOCH_STEP);
        out[way].ts_offset = (uint32_t)(f >> 32);
    }
}

static void prehash(uint32_t *state, const uint32_t *schedule, const uint32_t laddr[4]) {
    pass p = {schedule, 1, 1, (const uint8_t *)laddr, BLOCK_LEN, false};
    chain c;
    chain_start(&c, &p, schedule);
    chain_absorb(&c, &p, 0);
    chain_save(state, &c);
}

#endif

CHAIN_FUNCTION void mac_pass(const uint32_t *schedule, uint64_t *out, const mac_message *in,
                             size_t len, size_t ways) {
    pass p = {schedule, 1, ways, (const uint8_t *)in, sizeof *in, true};
    chain c;
    chain_start(&c, &p, schedule);
    size_t offset = 0;
    for (; len - offset > BLOCK_LEN; offset += BLOCK_LEN) {
        chain_absorb(&c, &p, offset);
    }
    chain_finish(&c, &p, offset, BLOCK_LEN, len);
    chain_store_macs(out, &c, &p);
}

#if LANES == 1
static uint64_t mac_one(const uint32_t *schedule, const mac_message *in, size_t len) {
    uint64_t result;
    mac_pass(schedule, &result, in, len, 1);
    return result;
}
#endif

static void mac(const uint32_t *schedule, uint64_t *out, const mac_message *in, size_t len,
                size_t n) {
    size_t i = 0;
    for (; WAYS > 1 && i + STEP <= n; i += STEP) {
        mac_pass(schedule, out + i, in + i, len, WAYS);
    }
    for (; i < n; i += LANES) {
#if LANES == 1
        out[i] = mac_one(schedule, in + i, len);
#else
        i = pass_start(i, n);
        mac_pass(schedule, out + i, in + i, len, 1);
#endif
    }
}

CHAIN_FUNCTION bool all_prehashed(const key_slot *slot, const pass *p) {
    size_t difference = 0;
    UNROLLED
    for (size_t at = 0; at < sizeof slot->laddr; at += sizeof difference) {
        size_t expected;
        load_key_bytes(&expected, &slot->laddr[at / 4], sizeof expected);
        UNROLLED
        for (size_t i = 0; i < p->ways * LANES; i++) {
            size_t piece;
            copy_bytes(&piece, p->messages + i * p->stride + at, sizeof piece);
            difference |= piece ^ expected;
            /* Keeps this on the integer units, which AES leaves idle. */
            __asm__("" : "+r"(difference));
        }
    }
    return difference == 0;
}

CHAIN_FUNCTION void tcp_pass(const key_slot *slot, quern_tcp_seq *out, const uint8_t *tuples,
                             uint32_t base, size_t sides, size_t family, size_t ways) {
    size_t len = family == IPV4 ? sizeof(quern_tuple4) : sizeof(quern_tuple6);
    pass p = {slot->tcp[family], sides, ways, tuples, len, false};
    chain c;
    if (family == IPV4) {
        chain_start(&c, &p, p.schedule);
    } else {
        if (all_prehashed(slot, &p)) {
            chain_start(&c, &p, slot->prehashed);
        } else {
            chain_start(&c, &p, p.schedule);
            chain_absorb(&c, &p, offsetof(quern_tuple6, laddr));
        }
        chain_absorb(&c, &p, offsetof(quern_tuple6, raddr));
    }
    chain_finish(&c, &p, len - len % BLOCK_LEN, len % BLOCK_LEN, len);
    chain_store_seqs(out, &c, &p, base);
}

/* Returns false if a rekey got in the way. */
CHAIN_FUNCTION bool try_tcp_seq(const net_state *net, quern_tcp_seq *out, const uint8_t *tuples,
                                size_t n, uint32_t clock, size_t sides, size_t family) {
    size_t len = family == IPV4 ? sizeof(quern_tuple4) : sizeof(quern_tuple6);
    uint32_t version;
    const key_slot *slot = begin_read(net, &version);
    uint32_t base = SEQUENCE_BASE(clock, slot, TCP_EPOCH_STEP);
    size_t i = 0;
    for (; WAYS > 1 && i + STEP <= n; i += STEP) {
        tcp_pass(slot, out + i, tuples + i * len, base, sides, family, WAYS);
    }
    for (; i < n; i += LANES) {
        i = pass_start(i, n);
        tcp_pass(slot, out + i, tuples + i * len, base, sides, family, 1);
    }
    return !read_is_stale(net, version);
}

#define DEFINE_BURST(name, sides, family)                                                          \
    static NOINLINE int name##_burst(const net_state *net, quern_tcp_seq *out, const void *tuples, \
                                     size_t n, uint32_t clock) {                                   \
        while (!try_tcp_seq(net, out, tuples, n, clock, sides, family)) {                          \
        }                                                                                          \
        return 0;                                                                                  \
    }

/* With no loop in it, a call for a fixed count has few registers to save. */
#define DEFINE_FEW(name, suffix, n, sides, family)                                                 \
    static IN_REGISTERS int name##suffix(const net_state *net, quern_tcp_seq *out,                 \
                                         const void *tuples, uint32_t clock) {                     \
        return try_tcp_seq(net, out, tuples, n, clock, sides, family)                              \
                   ? 0                                                                             \
                   : name##_burst(net, out, tuples, n, clock);                                     \
    }

#if LANES > 1 || defined(__OPTIMIZE_SIZE__)
#define FEW 0
#define FEW_CALLS(name) NULL
#define DEFINE_TCP_SEQ DEFINE_BURST
#elif WAYS == 1
#define FEW 1
#define FEW_CALLS(name) name##_one
#define DEFINE_TCP_SEQ(name, sides, family)                                                        \
    DEFINE_BURST(name, sides, family) DEFINE_FEW(name, _one, 1, sides, family)
#else
#define FEW 3
#define FEW_CALLS(name) name##_one, name##_two, name##_three
#define DEFINE_TCP_SEQ(name, sides, family)                                                        \
    DEFINE_BURST(name, sides, family)                                                              \
    DEFINE_FEW(name, _one, 1, sides, family)                                                       \
    DEFINE_FEW(name, _two, 2, sides, family) DEFINE_FEW(name, _three, 3, sides, family)
#endif

DEFINE_TCP_SEQ(two_secrets4, SIDES, IPV4)
DEFINE_TCP_SEQ(two_secrets6, SIDES, IPV6)
DEFINE_TCP_SEQ(one_secret4, 1, IPV4)
DEFINE_TCP_SEQ(one_secret6, 1, IPV6)

const net_kernel KERNEL = {
    .name = KERNEL_NAME,
#if LANES == 1
    .expand = expand,
    .prehash = prehash,
    .mac_one = mac_one,
#endif
    .mac = mac,
    .few = FEW,
    .tcp_few = {{{FEW_CALLS(two_secrets4)}, {FEW_CALLS(two_secrets6)}},
                {{FEW_CALLS(one_secret4)}, {FEW_CALLS(one_secret6)}}},
    .tcp_burst = {{two_secrets4_burst, two_secrets6_burst}, {one_secret4_burst, one_secret6_burst}},
};
