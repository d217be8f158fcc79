/* Quern: cryptographic hashing, one message at a time or many in vector lanes.
 *
 * No call allocates, blocks, needs set-up or keeps a pointer it was given. Sizes count bytes, and a
 * pointer may be NULL when its size is 0. Buffers need no alignment. Threads may share a context
 * as long as none of them changes it. A call uses at most 64 KiB of stack.
 */
#ifndef QUERN_QUERN_H
#define QUERN_QUERN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define QUERN_API __attribute__((visibility("default")))
#else
#define QUERN_API
#endif

#define QUERN_VERSION "0.1.0"
QUERN_API const char *quern_version(void);

/* Errors. Calls that return int give 0 or one of these. */

enum {
    QUERN_ERR_ALG = -1,         /* no algorithm was given */
    QUERN_ERR_KEY = -2,         /* the key is missing or has the wrong length */
    QUERN_ERR_OUT_LEN = -3,     /* the algorithm has no output of that length */
    QUERN_ERR_SALT = -4,        /* the salt or personalisation is too long */
    QUERN_ERR_UNSUPPORTED = -5, /* the algorithm, build or CPU lacks that feature */
    QUERN_ERR_RANGE = -6,       /* a length, offset or other argument is not allowed */
    QUERN_ERR_ENTROPY = -7,     /* the random source failed */
    QUERN_ERR_EXHAUSTED = -8    /* every candidate was refused */
};
QUERN_API const char *quern_strerror(int error);

/* Algorithms */

typedef struct quern_alg quern_alg;

typedef enum {
    QUERN_RECOMMENDED,
    QUERN_BROKEN,     /* collisions can be made */
    QUERN_LOW_MARGIN, /* no practical break, but a thin margin or little analysis */
    QUERN_KEYED_ONLY  /* safe only under a secret key */
} quern_standing;

enum {
    QUERN_ALG_HMAC = 1,    /* a key selects HMAC, not a keyed mode of the algorithm's own */
    QUERN_ALG_XOF = 2,     /* quern_xof_init works; a short output is a prefix of a long one */
    QUERN_ALG_SUBTREES = 4 /* quern_subtree works */
};

typedef struct {
    const char *name;
    quern_standing standing;
    unsigned flags;
    size_t block_len;
    size_t out_len; /* the default */
    size_t min_out_len, max_out_len;
    size_t min_key_len, max_key_len; /* of a key that is given; both 0 if none is taken */
    size_t max_salt_len;             /* also the longest personalisation */
} quern_alg_info;

/* No default output is longer than this. */
#define QUERN_MAX_DIGEST 128

QUERN_API const quern_alg *quern_alg_find(const char *name); /* NULL if unknown */
QUERN_API const quern_alg *quern_alg_at(size_t index);       /* NULL past the last */
QUERN_API const quern_alg_info *quern_alg_describe(const quern_alg *alg);

/* One message */

/* Zero means the default, and so does NULL for the whole. HMAC under the empty key equals HMAC
 * under the one-byte key 00. A short salt or personalisation (BLAKE2) is filled with zeros. */
typedef struct {
    const void *key;
    size_t key_len;
    size_t out_len;
    const void *salt;
    size_t salt_len;
    const void *personal;
    size_t personal_len;
} quern_params;

/* It can live anywhere, and assignment forks it. Its bytes are not a storage format. */
typedef struct {
    uint64_t opaque[288];
} quern_ctx;
QUERN_API size_t quern_ctx_size(void);

/* After an error, do not use the context. */
QUERN_API int quern_init(quern_ctx *ctx, const quern_alg *alg, const quern_params *params);
/* BLAKE3's derive-key mode: the message is the key material. */
QUERN_API void quern_init_derive_key(quern_ctx *ctx, const void *purpose, size_t purpose_len,
                                     size_t out_len);
QUERN_API void quern_update(quern_ctx *ctx, const void *in, size_t len);
/* Returns the bytes written. The context is unchanged, so more input may follow. */
QUERN_API size_t quern_final(const quern_ctx *ctx, void *out);
/* As quern_final, for an unkeyed SHA-3 or SHAKE message that ends with the low `count` (0 to 7)
 * bits of `bits`, lowest first. Returns 0 for anything else. */
QUERN_API size_t quern_final_bits(const quern_ctx *ctx, void *out, unsigned bits, unsigned count);
/* Forks a context as assignment does, but faster, since it leaves out the bytes not in use. */
QUERN_API void quern_copy(quern_ctx *to, const quern_ctx *from);
QUERN_API const quern_alg *quern_ctx_alg(const quern_ctx *ctx);
/* What quern_final will write. */
QUERN_API size_t quern_out_len(const quern_ctx *ctx);

/* Returns the bytes written: 0 if `alg` is NULL or needs a key. */
QUERN_API size_t quern_hash(const quern_alg *alg, void *out, const void *in, size_t len);

/* Many messages. Outputs must not overlap inputs. */

typedef struct {
    const void *data;
    size_t len;
} quern_buf;

/* n messages of any lengths, each continuing from `start`, so a key, salt or prefix is absorbed
 * once. The digests are written one after another, in order. Listing long messages first keeps
 * the most lanes busy. */
QUERN_API void quern_batch(const quern_ctx *start, void *out, const quern_buf *in, size_t n);

/* quern_update(ctx[i], in[i]) for each i. No context may be listed twice. Neighbours that have the
 * same algorithm share lanes, and pieces of equal length fill them best. */
QUERN_API void quern_update_many(quern_ctx *const *ctx, const quern_buf *in, size_t n);
/* quern_final(ctx[i], out[i]) for each i. The contexts are unchanged. */
QUERN_API void quern_final_many(quern_ctx *const *ctx, void *const *out, size_t n);

/* Output of any length: SHAKE and BLAKE3 */

typedef struct {
    uint64_t opaque[40];
} quern_xof;
QUERN_API size_t quern_xof_size(void);

QUERN_API int quern_xof_init(quern_xof *xof, const quern_ctx *ctx);
QUERN_API void quern_xof_read(quern_xof *xof, void *out, size_t len);
QUERN_API int quern_xof_seek(quern_xof *xof, uint64_t offset); /* BLAKE3 only */

/* BLAKE3 subtrees, for spreading one message over the caller's threads.
 *
 * A subtree's length is a power of two, 2048 or more, and its offset in the message is a multiple
 * of that length. Hash subtrees in any order, then append them in message order. quern_update may
 * come before, between and after. */

typedef struct {
    uint8_t opaque[64];
    uint64_t offset, len;
} quern_subtree_result;

/* `mode` supplies the key or purpose; the input it has seen does not matter. */
QUERN_API int quern_subtree(const quern_ctx *mode, quern_subtree_result *out, const void *in,
                            size_t len, uint64_t offset);
/* QUERN_ERR_RANGE, with the context unchanged, unless it has seen exactly `offset` bytes. */
QUERN_API int quern_update_subtree(quern_ctx *ctx, const quern_subtree_result *subtree);

/* Tiny keyed inputs, with no context. Keys and results are as in the table's algorithms: the
 * digest is the result's words, little-endian. */

QUERN_API uint64_t quern_siphash(const uint8_t key[16], const void *in, size_t len);
QUERN_API uint64_t quern_siphash13(const uint8_t key[16], const void *in, size_t len);
QUERN_API uint64_t quern_highway64(const uint8_t key[32], const void *in, size_t len);
QUERN_API void quern_highway128(uint64_t out[2], const uint8_t key[32], const void *in, size_t len);
QUERN_API void quern_highway256(uint64_t out[4], const uint8_t key[32], const void *in, size_t len);

/* Secrets */

/* Zeroes memory in a way that the optimiser keeps. */
QUERN_API void quern_wipe(void *secret, size_t len);
/* 1 if equal, else 0, in a time that depends on `len` alone. */
QUERN_API int quern_equal(const void *a, const void *b, size_t len);

/* CPU features and kernels. Results never depend on these, only speed. */

enum {
    QUERN_CPU_SSSE3 = 1 << 0,
    QUERN_CPU_BMI2 = 1 << 1, /* with BMI1 */
    QUERN_CPU_AVX2 = 1 << 2,
    QUERN_CPU_AVX512 = 1 << 3, /* F, VL, BW and DQ */
    QUERN_CPU_SHA = 1 << 4,    /* SHA-1 and SHA-256 instructions, on x86 (with SSE4.1) or ARM */
    QUERN_CPU_AES = 1 << 5,    /* on x86 or ARM */
    QUERN_CPU_VAES = 1 << 6,
    QUERN_CPU_NEON = 1 << 7,
    QUERN_CPU_SHA512 = 1 << 8 /* ARMv8.2 */
};

/* The features that the CPU and the operating system support and that are not masked. */
QUERN_API unsigned quern_cpu_features(void);
/* For one bit, a lower-case name such as "avx2"; NULL if the bit means nothing. */
QUERN_API const char *quern_cpu_feature_name(unsigned feature);
/* Allows only these features in the whole process, and undoes every pin. ~0U allows all. Hashes
 * that other threads are running stay right, but may keep the earlier choice in force. */
QUERN_API void quern_cpu_allow(unsigned features);

typedef struct {
    const char *name;
    unsigned lanes;
    unsigned features; /* it runs when quern_cpu_features() has them all */
} quern_kernel;

/* The algorithm's kernels in this build, whether or not they run here; NULL past the last. */
QUERN_API const quern_kernel *quern_kernel_at(const quern_alg *alg, size_t index);
/* The kernel that runs when that many messages are live. With SIZE_MAX, its `lanes` is how many
 * streams to keep open. */
QUERN_API const quern_kernel *quern_kernel_for(const quern_alg *alg, size_t messages);
/* For tests and benchmarks: uses one of quern_kernel_at's kernels whatever the number of messages,
 * in the whole process and for every algorithm that shares it. NULL undoes that. */
QUERN_API int quern_kernel_pin(const quern_alg *alg, const quern_kernel *kernel);

#ifdef __cplusplus
}
#endif

#endif
