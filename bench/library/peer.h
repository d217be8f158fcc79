/* What a file in peers/ implements. Linking the file is enough to enter it in every race. */
#ifndef QUERN_BENCH_LIBRARY_PEER_H
#define QUERN_BENCH_LIBRARY_PEER_H

#include <quern/quern.h>

#include <stdbool.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define COUNT(array) (sizeof(array) / sizeof(array)[0])

/* The function that every contender computes until the next offer. */
struct task {
    const char *alg;
    const uint8_t *key;
    size_t key_len; /* 0 for the plain hash; never longer than a block */
    size_t out_len;
};
extern struct task task;

/* The QUERN_CPU_ features that contenders may use. A peer that cannot be held to them stays out. */
extern unsigned allowed_features;

static inline bool task_is(const char *alg) { return strcmp(task.alg, alg) == 0; }
static inline bool may_use(unsigned features) { return (allowed_features & features) == features; }

/* Each passes a message to its library in updates of `piece` bytes; SIZE_MAX means in one. */
typedef void hash_one(uint8_t *out, const uint8_t *in, size_t len, size_t piece);
typedef void hash_many(uint8_t *out, const quern_buf *in, size_t count, size_t piece);

struct contender {
    const char *name;
    const char *route; /* which of the library's interfaces */
    hash_one *one;
    hash_many *many;       /* instead of `one`, for a multi-buffer library */
    void (*set_key)(void); /* absorbs task.key; NULL if every call does */
    size_t max_len;        /* 0 for no limit */
    bool whole_only;       /* it cannot take a message in pieces */
    bool other_digest;     /* the same work but another result, so not compared */
};

/* An offer calls `enter` for each way in which its library can do the task. */
void enter(struct contender contender);
void add_offer(void (*offer)(void));
#define PEER(offer)                                                                                \
    __attribute__((constructor)) static void add_##offer(void) { add_offer(offer); }

/* Runs `update` with `in` and `n` set to each piece in turn. It uses up `in` and `len`. */
#define EACH_PIECE(update)                                                                         \
    for (size_t n = 0; len > 0; in += n, len -= n) {                                               \
        n = len < piece ? len : piece;                                                             \
        update;                                                                                    \
    }

/* HMAC's key block, for libraries whose fastest route starts below their own HMAC. */
enum { HMAC_INNER = 0x36, HMAC_OUTER = 0x5c, HMAC_MAX_BLOCK = 128 };
static inline void hmac_block(uint8_t block[HMAC_MAX_BLOCK], uint8_t pad) {
    memset(block, pad, HMAC_MAX_BLOCK);
    for (size_t i = 0; i < task.key_len; i++) {
        block[i] ^= task.key[i];
    }
}

#ifdef __cplusplus
}
#endif

#endif
