/* Quern: network identifiers that cannot be guessed from outside.
 *
 * Calls that return int give 0 or a QUERN_ERR_* value; after an error, do not use their outputs.
 * Most take a burst of n inputs and write n outputs, which must not overlap the inputs. `now_ns` is
 * monotonic time in nanoseconds from any origin. Byte arrays are in wire order, and integers in the
 * host's.
 */
#ifndef QUERN_NET_H
#define QUERN_NET_H

#include <quern/quern.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Fills `out` with unpredictable bytes and returns 0, or returns anything else if it cannot.
 * Where one is asked for, NULL means the operating system's; a freestanding build has none. */
typedef int (*quern_entropy_fn)(void *arg, void *out, size_t len);

/* The context: one for each network namespace or tenant */

typedef enum {
    QUERN_NET_AUTO,     /* AES if it runs; else SipHash on 64-bit cores, and Chaskey on others */
    QUERN_NET_AES,      /* AES-128, in hardware only */
    QUERN_NET_SIPHASH,  /* SipHash-2-4 */
    QUERN_NET_CHASKEY,  /* Chaskey-12 */
    QUERN_NET_SIPHASH13 /* reduced rounds, so never a default */
} quern_net_backend;

typedef enum {
    QUERN_ISN_TWO_SECRETS, /* a fixed secret, and one that changes every 300 to 360 seconds */
    QUERN_ISN_RFC6528      /* the fixed secret alone */
} quern_isn_mode;

/* Zero means the default, and so does a NULL pointer. */
typedef struct {
    quern_entropy_fn entropy; /* kept; the context never runs it in two threads at once */
    void *entropy_arg;
    quern_net_backend backend;
    quern_isn_mode isn_mode;
    unsigned tick_ns;          /* 64, 256 or 4096; by default 256, or 4096 for RFC 6528 */
    unsigned cookie_data_bits; /* 0 to 7; each one doubles the odds of a forged cookie */
    /* 32 secret bytes, for hosts that check each other's cookies. They must also share a clock,
     * and name their backend. */
    const uint8_t *cookie_secret;
} quern_net_config;

/* Any number of threads may share one, in every call but quern_net_init. Erase it with
 * quern_wipe. Its bytes are not a storage format. */
typedef struct {
#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__)
    uint64_t opaque[512]; /* with room for AES key schedules */
#else
    uint64_t opaque[200];
#endif
} quern_net;
QUERN_API size_t quern_net_size(void);

/* Draws no key. The first call that needs one does, and fails with QUERN_ERR_ENTROPY if it cannot;
 * later calls try again. */
QUERN_API int quern_net_init(quern_net *net, const quern_net_config *config);

/* Draws any missing key, and replaces the changing secret ahead of its schedule. Each rekey within
 * a TIME-WAIT uses up part of the margin that keeps ISNs in order. */
QUERN_API int quern_net_rekey(quern_net *net, uint64_t now_ns);

/* Hashes one local address ahead of time, in place of the last. Results do not change:
 * quern_tcp_seq6 only runs faster for that address. */
QUERN_API int quern_net_prehash6(quern_net *net, const uint8_t laddr[16]);

typedef struct {
    quern_net_backend backend; /* never QUERN_NET_AUTO */
    const char *kernel;        /* the code that runs bursts, such as "vaes512" */
    uint32_t rekeys;
    /* Failed draws. While a rekey fails, ISNs use the old secret and it is tried each second. */
    uint32_t entropy_failures;
} quern_net_status;
QUERN_API int quern_net_describe(const quern_net *net, quern_net_status *out);

/* Initial sequence numbers */

typedef struct {
    uint8_t laddr[4], raddr[4], lport[2], rport[2];
} quern_tuple4;

typedef struct {
    uint8_t laddr[16], raddr[16], lport[2], rport[2];
} quern_tuple6;

typedef struct {
    uint32_t isn, ts_offset;
} quern_tcp_seq;

QUERN_API int quern_tcp_seq4(quern_net *net, quern_tcp_seq *out, const quern_tuple4 *in, size_t n,
                             uint64_t now_ns);
QUERN_API int quern_tcp_seq6(quern_net *net, quern_tcp_seq *out, const quern_tuple6 *in, size_t n,
                             uint64_t now_ns);

/* 48 bits each. */
QUERN_API int quern_dccp_seq4(quern_net *net, uint64_t *out, const quern_tuple4 *in, size_t n,
                              uint64_t now_ns);
QUERN_API int quern_dccp_seq6(quern_net *net, uint64_t *out, const quern_tuple6 *in, size_t n,
                              uint64_t now_ns);

/* SYN cookies. Each lives 60 to 120 seconds. */

/* `seq` is the SYN's sequence number. `data` is what to remember, such as an index into a table of
 * MSS values, and must fit in the context's cookie_data_bits. */
typedef struct {
    quern_tuple4 tuple;
    uint32_t seq, data;
} quern_syn4;

typedef struct {
    quern_tuple6 tuple;
    uint32_t seq, data;
} quern_syn6;

/* Writes the sequence number for each SYN-ACK. */
QUERN_API int quern_cookie_make4(quern_net *net, uint32_t *out, const quern_syn4 *in, size_t n,
                                 uint64_t now_ns);
QUERN_API int quern_cookie_make6(quern_net *net, uint32_t *out, const quern_syn6 *in, size_t n,
                                 uint64_t now_ns);

/* `seq` and `ack` are those of the handshake's last segment, as it carries them. */
typedef struct {
    quern_tuple4 tuple;
    uint32_t seq, ack;
} quern_ack4;

typedef struct {
    quern_tuple6 tuple;
    uint32_t seq, ack;
} quern_ack6;

typedef struct {
    uint8_t valid, data; /* both 0 for a forged or expired cookie, and after an error */
} quern_cookie_verdict;

/* A return of 0 says only that the verdicts were written. */
QUERN_API int quern_cookie_check4(quern_net *net, quern_cookie_verdict *out, const quern_ack4 *in,
                                  size_t n, uint64_t now_ns);
QUERN_API int quern_cookie_check6(quern_net *net, quern_cookie_verdict *out, const quern_ack6 *in,
                                  size_t n, uint64_t now_ns);

/* Random integers */

/* One for each thread, and never copied. A child process draws a new key by itself, except in a
 * freestanding build. Erase it with quern_wipe. */
typedef struct {
    uint64_t opaque[72];
} quern_rng;
QUERN_API size_t quern_rng_size(void);

/* Draws no key: the first use does. */
QUERN_API int quern_rng_init(quern_rng *rng, quern_entropy_fn entropy, void *entropy_arg);
/* Forgets the key, so that the next use draws one. Call it after restoring a snapshot. */
QUERN_API void quern_rng_reset(quern_rng *rng);

QUERN_API int quern_random32(quern_rng *rng, uint32_t *out, size_t n);
QUERN_API int quern_random64(quern_rng *rng, uint64_t *out, size_t n);
/* Uniform from 0 to bound - 1. */
QUERN_API int quern_random_below(quern_rng *rng, uint32_t *out, size_t n, uint32_t bound);

/* Ephemeral ports and fragment IDs, at random: the default choice */

/* Both ends are included. Zero means the default, 1024 and 65535, and so does a NULL pointer. */
typedef struct {
    uint16_t first, last;
} quern_port_range;

/* Returns non-zero to take `port` for output number `index`. */
typedef int (*quern_port_filter)(void *arg, size_t index, uint16_t port);

/* QUERN_ERR_EXHAUSTED if the filter refused the whole range. A NULL filter takes any port. */
QUERN_API int quern_random_port(quern_rng *rng, uint16_t *out, size_t n,
                                const quern_port_range *range, quern_port_filter filter,
                                void *filter_arg);
/* 0 for datagrams that cannot be fragmented: DF is set, and they are not fragments. */
QUERN_API int quern_random_id4(quern_rng *rng, uint16_t *out, size_t n, int dont_fragment);
/* Never 0. */
QUERN_API int quern_random_id6(quern_rng *rng, uint32_t *out, size_t n);

/* The same from a secret offset plus a counter, which the caller keeps for each destination. They
 * repeat later than random values do, but that destination can recognise the host. */

/* The tuple's lport is ignored. If a port is taken, raise the counter and call again. */
QUERN_API int quern_counted_port4(quern_net *net, uint16_t *out, const quern_tuple4 *in,
                                  const uint32_t *counters, size_t n,
                                  const quern_port_range *range);
QUERN_API int quern_counted_port6(quern_net *net, uint16_t *out, const quern_tuple6 *in,
                                  const uint32_t *counters, size_t n,
                                  const quern_port_range *range);

typedef struct {
    uint8_t laddr[4], raddr[4], protocol;
} quern_flow4;

typedef struct {
    uint8_t laddr[16], raddr[16];
} quern_flow6;

QUERN_API int quern_counted_id4(quern_net *net, uint16_t *out, const quern_flow4 *in,
                                const uint32_t *counters, size_t n);
QUERN_API int quern_counted_id6(quern_net *net, uint32_t *out, const quern_flow6 *in,
                                const uint32_t *counters, size_t n);

#ifdef __cplusplus
}
#endif

#endif
