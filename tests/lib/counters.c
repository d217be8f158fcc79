/* BLAKE3's chunk and output counters round 2^31 and 2^32, against a plain reading of the
 * specification. Hashing that far would take terabytes, so made-up subtrees stand for the start of
 * the message. This relies on a subtree's opaque bytes being its two children's chaining values. */
#include <string.h>

#include "lib/harness.h"
#include "lib/suites.h"

enum { CHUNK = 1024, BLOCK = 64, CHUNKS_BEFORE = 22, CHUNKS = 70, OUT_BLOCKS = 70 };
enum { CHUNK_START = 1, CHUNK_END = 2, PARENT = 4, ROOT = 8 };

static const uint32_t initial[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                    0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

static uint32_t rotate_right(uint32_t x, unsigned n) { return x >> n | x << (32 - n); }

static void round_of(uint32_t v[16], const uint32_t m[16]) {
    for (unsigned half = 0; half < 16; half++) {
        unsigned a = half / 2 % 4;
        unsigned slant = half / 8;
        unsigned b = 4 + (a + slant) % 4;
        unsigned c = 8 + (a + 2 * slant) % 4;
        unsigned d = 12 + (a + 3 * slant) % 4;
        v[a] += v[b] + m[half];
        v[d] = rotate_right(v[d] ^ v[a], half % 2 ? 8 : 16);
        v[c] += v[d];
        v[b] = rotate_right(v[b] ^ v[c], half % 2 ? 7 : 12);
    }
}

/* Replaces `chain` with the next chaining value, and writes all 64 bytes of output. */
static void compress(uint32_t chain[8], const uint8_t *block, uint64_t counter, uint32_t flags,
                     uint8_t out[BLOCK]) {
    static const uint8_t order[16] = {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};
    uint32_t v[16] = {[12] = (uint32_t)counter, (uint32_t)(counter >> 32), BLOCK, flags};
    memcpy(v, chain, 32);
    memcpy(v + 8, initial, 16);
    uint32_t m[16] = {0};
    for (unsigned i = 0; i < BLOCK; i++) {
        m[i / 4] |= (uint32_t)block[i] << i % 4 * 8;
    }
    for (int round = 0; round < 7; round++) {
        round_of(v, m);
        uint32_t old[16];
        memcpy(old, m, sizeof m);
        for (unsigned i = 0; i < 16; i++) {
            m[i] = old[order[i]];
        }
    }
    for (unsigned i = 0; i < 8; i++) {
        v[i] ^= v[i + 8];
        v[i + 8] ^= chain[i];
        chain[i] = v[i];
    }
    for (unsigned i = 0; i < BLOCK; i++) {
        out[i] = (uint8_t)(v[i / 4] >> i % 4 * 8);
    }
}

static void parent_output(const uint8_t *children, uint64_t counter, uint32_t flags, uint8_t *out) {
    uint32_t chain[8];
    memcpy(chain, initial, sizeof chain);
    compress(chain, children, counter, PARENT | flags, out);
}

/* A message whose chunks before `first` are made up, as subtrees with all-zero children. */
typedef struct {
    uint64_t first;
    uint8_t data[CHUNKS * CHUNK];
} far_message;

static void chaining_value(const far_message *message, uint64_t from, uint64_t count, uint8_t *out);

static void children_of(const far_message *message, uint64_t from, uint64_t count, uint8_t *out) {
    memset(out, 0, BLOCK);
    if (from + count > message->first) {
        uint64_t left = 1;
        while (2 * left < count) {
            left *= 2;
        }
        chaining_value(message, from, left, out);
        chaining_value(message, from + left, count - left, out + 32);
    }
}

static void chaining_value(const far_message *message, uint64_t from, uint64_t count,
                           uint8_t *out) {
    uint8_t block[BLOCK];
    if (count > 1) {
        children_of(message, from, count, block);
        parent_output(block, 0, 0, block);
    } else {
        uint32_t chain[8];
        memcpy(chain, initial, sizeof chain);
        const uint8_t *chunk = message->data + (from - message->first) * CHUNK;
        for (size_t at = 0; at < CHUNK; at += BLOCK) {
            uint32_t flags = (at ? 0 : CHUNK_START) | (at + BLOCK < CHUNK ? 0 : CHUNK_END);
            compress(chain, chunk + at, from, flags, block);
        }
    }
    memcpy(out, block, 32);
}

static void start_far(quern_ctx *ctx, const quern_alg *alg, uint64_t first) {
    /* Or the right nodes would linger from the last use. */
    memset(ctx, 0xa5, sizeof *ctx);
    REQUIRE(quern_init(ctx, alg, NULL) == 0);
    quern_subtree_result subtree = {.offset = 0};
    for (uint64_t chunks = UINT64_C(1) << 52; chunks; chunks /= 2) {
        if (first & chunks) {
            subtree.len = chunks * CHUNK;
            CHECK_EQUAL(quern_update_subtree(ctx, &subtree), 0);
            subtree.offset += subtree.len;
        }
    }
}

static void check_boundary(const quern_alg *alg, uint64_t boundary) {
    static far_message message;
    message.first = boundary - CHUNKS_BEFORE;
    seeded_fill(&rng, message.data, sizeof message.data);
    uint8_t root[BLOCK];
    children_of(&message, 0, message.first + CHUNKS, root);
    uint8_t digest[BLOCK];
    parent_output(root, 0, ROOT, digest);
    uint8_t far_output[OUT_BLOCKS * BLOCK];
    for (size_t i = 0; i < OUT_BLOCKS; i++) {
        parent_output(root, boundary - 3 + i, ROOT, far_output + i * BLOCK);
    }
    uint8_t children_after[BLOCK];
    children_of(&message, boundary, 32, children_after);

    for (backend way = {.alg = alg}; next_backend(&way);) {
        check_case("%s, counters round %#llx", backend_name(), (unsigned long long)boundary);
        uint8_t got[sizeof far_output];
        quern_ctx ctx;
        start_far(&ctx, alg, message.first);
        quern_buf rest = {message.data, sizeof message.data};
        quern_batch(&ctx, got, (quern_buf[]){rest, rest}, 2);
        CHECK_BYTES(got + 32, digest, 32);

        quern_ctx streams[2] = {ctx, ctx};
        quern_ctx *const listed[] = {&streams[0], &streams[1]};
        quern_update_many(listed, (quern_buf[]){rest, rest}, 2);
        quern_final_many(listed, (void *[]){got + 32, got}, 2);
        CHECK_BYTES(got, digest, 32);

        quern_update(&ctx, rest.data, rest.len);
        quern_final(&ctx, got);
        CHECK_BYTES(got, digest, 32);

        quern_subtree_result subtree;
        const uint8_t *after = message.data + CHUNKS_BEFORE * CHUNK;
        CHECK_EQUAL(quern_subtree(&ctx, &subtree, after, 32 * CHUNK, boundary * CHUNK), 0);
        CHECK_BYTES(subtree.opaque, children_after, BLOCK);

        /* A subtree that ends at the boundary is joined at every level. */
        start_far(&ctx, alg, message.first);
        quern_update(&ctx, message.data, (CHUNKS_BEFORE - 16) * CHUNK);
        CHECK_EQUAL(
            quern_subtree(&ctx, &subtree, after - 16 * CHUNK, 16 * CHUNK, (boundary - 16) * CHUNK),
            0);
        CHECK_EQUAL(quern_update_subtree(&ctx, &subtree), 0);
        quern_update(&ctx, after, (CHUNKS - CHUNKS_BEFORE) * CHUNK);
        quern_final(&ctx, got);
        CHECK_BYTES(got, digest, 32);

        quern_xof xof;
        REQUIRE(quern_xof_init(&xof, &ctx) == 0);
        CHECK_EQUAL(quern_xof_seek(&xof, (boundary - 3) * BLOCK + 5), 0);
        quern_xof_read(&xof, got, sizeof got - 5);
        CHECK_BYTES(got, far_output + 5, sizeof got - 5);
    }
}

void test_counters(const quern_alg *alg) {
    if (quern_alg_describe(alg)->flags & QUERN_ALG_SUBTREES) {
        static const unsigned powers[] = {22, 31, 32, 53};
        for (size_t i = 0; i < LENGTH_OF(powers); i++) {
            check_boundary(alg, UINT64_C(1) << powers[i]);
        }
    }
}
