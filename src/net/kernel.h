/* What a kernel provides: one keyed function, on one instruction set. */
#ifndef QUERN_NET_KERNEL_H
#define QUERN_NET_KERNEL_H

#include <quern/net.h>

#include "base/compiler.h"

enum { IPV4, IPV6, FAMILIES };
enum { ISN_MODES = 2 };

/* A key schedule is a list of 16-byte rows, which begins with the keyed function's first state.
 * Schedules come in pairs whose rows alternate, so that one 32-byte load serves both sides. */
enum { ROW_WORDS = 4, SIDES = 2, ROW_STRIDE = SIDES * ROW_WORDS, STATE_ROWS = 2 };
#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__)
enum { KEY_ROWS = 11 };
#else
enum { KEY_ROWS = 4 };
#endif

typedef uint32_t key_pair[KEY_ROWS * ROW_STRIDE];

enum { BLOCK_LEN = 16, MAX_BLOCKS = 3 };

/* Little-endian words, zero from the end of the message to the end of its 16-byte block. */
typedef struct {
    uint32_t word[MAX_BLOCKS * BLOCK_LEN / 4];
} mac_message;

/* x86-32 would pass every argument on the stack. */
#ifdef __i386__
#define IN_REGISTERS __attribute__((regparm(3)))
#else
#define IN_REGISTERS
#endif

/* Both need the keys to be drawn, and return 0. `clock` counts ticks. */
struct net_state;
typedef int tcp_burst_fn(const struct net_state *net, quern_tcp_seq *out, const void *tuples,
                         size_t n, uint32_t clock);
typedef IN_REGISTERS int tcp_few_fn(const struct net_state *net, quern_tcp_seq *out,
                                    const void *tuples, uint32_t clock);

enum { MAX_FEW = 3, MIN_WIDE_BURST = 4 };

typedef struct {
    const char *name;
    /* Both write one side, with shared stores. */
    void (*expand)(uint32_t *schedule, const uint32_t key[4]);
    void (*prehash)(uint32_t *state, const uint32_t *schedule, const uint32_t laddr[4]);
    uint64_t (*mac_one)(const uint32_t *schedule, const mac_message *in, size_t len);
    void (*mac)(const uint32_t *schedule, uint64_t *out, const mac_message *in, size_t len,
                size_t n);
    tcp_burst_fn *tcp_burst[ISN_MODES][FAMILIES];
    /* For exactly 1, 2, ... up to `few` tuples, which would not repay a burst's set-up. */
    tcp_few_fn *tcp_few[ISN_MODES][FAMILIES][MAX_FEW];
    uint8_t few;
} net_kernel;

extern HIDDEN const net_kernel quern_net_siphash24, quern_net_siphash13, quern_net_chaskey;
extern HIDDEN const net_kernel quern_net_aes128, quern_net_vaes256, quern_net_vaes512;

#endif
