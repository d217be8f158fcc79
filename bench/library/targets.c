#include "targets.h"

enum { FULL_BATCH = 64, SHORT_MESSAGE = 64, BLOCK = 4 << 10, LONG_MESSAGE = 16 << 10 };

/* Algorithms that share a compression function share its targets. */
static const struct family {
    const char *algs;
    double full_batch, long_message;
} families[] = {
    {"md5", 18, 1},
    {"sha1", 6, 1},
    {"sha224,sha256", 3.4, 1},
    {"sha384,sha512,sha512-224,sha512-256", 5, 1.2},
    {"sha3-224,sha3-256,sha3-384,sha3-512,shake128,shake256", 8, 1.2},
    {"blake2b", 4.5, 1},
    {"blake3", 1.2, 1},
    {"skein512", 4.5, 1},
    {"edonr384,edonr512", 7, 1},
};

static struct family task_family(void) {
    for (size_t i = 0; i < COUNT(families); i++) {
        if (list_has(families[i].algs, task.alg)) {
            return families[i];
        }
    }
    return (struct family){task.alg, 1, 1};
}

static double full_batch_target(size_t size, enum side side) {
    bool of_blocks = size >= BLOCK && size != MIXED_SIZES;
    if (side == MULTI_BUFFER_PEER) {
        return size == SHORT_MESSAGE ? 2 : of_blocks ? 1.1 : 1;
    }
    if (size == SHORT_MESSAGE || size == MIXED_SIZES) {
        return 2.5;
    }
    if (task_is("blake3") && size == BLOCK) {
        return 3.5; /* one message this short cannot fill the peer's lanes */
    }
    return of_blocks ? task_family().full_batch : 1;
}

double target_for(const struct shape *shape, enum side side) {
    if (side == OUR_LOOP) {
        return 1;
    }
    if (!may_use(QUERN_CPU_AVX512)) {
        return may_use(QUERN_CPU_AVX2) ? 1 : 0;
    }
    if (shape->interface == BATCH && shape->count >= FULL_BATCH) {
        return full_batch_target(shape->size, side);
    }
    bool one_long_message = (shape->interface == ONE_SHOT || shape->interface == STREAM) &&
                            shape->size >= LONG_MESSAGE && shape->piece >= LONG_MESSAGE;
    return one_long_message ? task_family().long_message : 1;
}
