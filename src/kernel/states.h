/* Where each family keeps what in its state, as word indices. The chaining words come first.
 * Counters and flags travel in the state, so lanes at different stages can share a kernel call. */
#ifndef QUERN_KERNEL_STATES_H
#define QUERN_KERNEL_STATES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MD5_WORDS = 4, SHA1_WORDS = 8 /* 5 are used */, SHA2_WORDS = 8, EDONR_WORDS = 16 };

/* The stride is the rate. */
enum { KECCAK_WORDS = 26 /* 25 are used */ };

/* The kernel adds a whole block to the count before each compression. */
enum { BLAKE2_COUNT = 8, BLAKE2_COUNT_HIGH, BLAKE2_LAST_BLOCK, BLAKE2_LAST_NODE, BLAKE2_WORDS };

/* The flags word has a byte for every block, and one for the next, which the kernel then clears. */
enum { BLAKE3_COUNTER = 8, BLAKE3_COUNTER_HIGH, BLAKE3_BLOCK_LEN, BLAKE3_FLAGS, BLAKE3_WORDS };
enum { BLAKE3_NEXT_SHIFT = 8 };

/* The one state of the kernel that hashes whole chunks of BLAKE3, or parents if there is one block.
 * Its stride is the entry that its first lane takes. */
enum { BLAKE3_QUEUE_LEN = 64 };
typedef struct {
    uint32_t counters[BLAKE3_QUEUE_LEN], high_counters[BLAKE3_QUEUE_LEN], flags[BLAKE3_QUEUE_LEN];
    const uint8_t *keys[BLAKE3_QUEUE_LEN]; /* native words */
    uint8_t *nodes[BLAKE3_QUEUE_LEN];
    bool one_key;
} blake3_queue;

enum { BLAKE3_CHUNK_START = 1, BLAKE3_CHUNK_END = 2 };

/* The flags that such a kernel adds to a block. */
static inline uint32_t blake3_place(size_t block, size_t blocks) {
    return blocks > 1 && block == 0 ? BLAKE3_CHUNK_START : block == 15 ? BLAKE3_CHUNK_END : 0;
}

/* BLAKE3's root, not yet compressed. Each output block compresses it under another counter. */
typedef struct {
    uint32_t state[BLAKE3_WORDS];
    uint8_t block[64];
} blake3_root;

/* The one state of the kernel that makes BLAKE3's output, a block in each lane. */
typedef struct {
    const blake3_root *root;
    uint64_t first_block;
    uint8_t *out;
} blake3_output;

/* Skein's two tweak words follow the chaining words. The kernel adds a whole block to the first
 * before each compression, and clears this bit of the second after it. */
#define SKEIN_FIRST (1ULL << 62)

/* The block number W grows by the step after each block. */
enum {
    SHABAL_A = 0,
    SHABAL_B = 12,
    SHABAL_C = 28,
    SHABAL_W = 44,
    SHABAL_W_HIGH,
    SHABAL_STEP,
    SHABAL_WORDS = 48
};

enum { SIPHASH_WORDS = 4 };

enum { HIGHWAY_V0 = 0, HIGHWAY_V1 = 4, HIGHWAY_M0 = 8, HIGHWAY_M1 = 12, HIGHWAY_WORDS = 16 };

/* The ending kernels of SipHash and HighwayHash take the rest of messages of one length. That
 * length, which may be 0, stands for the blocks.
 *
 * For SipHash the stride is the whole message's length, and the result replaces word 0.
 * For HighwayHash the stride is the words of output, and this is the one state: */
typedef struct {
    const void *start;
    /* A fresh state, and its input, may just have been stored in strips of 16 bytes. */
    enum { FROM_KEY, FROM_STATE, FROM_FRESH_STATE } start_kind;
    uint8_t *out; /* the lanes' outputs follow each other */
    size_t live;  /* lanes */
} highway_ending;

#endif
