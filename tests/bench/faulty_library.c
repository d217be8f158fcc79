/* Spoils the results of the call named by $FAULTY_CALL while the kernel named by $FAULTY_KERNEL
 * ("auto" for none) is pinned. */
#include <quern/quern.h>

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define WRAPPED(name) __typeof__(name) __real_##name, __wrap_##name
WRAPPED(quern_kernel_pin);
WRAPPED(quern_hash);
WRAPPED(quern_final);
WRAPPED(quern_batch);
WRAPPED(quern_final_many);
WRAPPED(quern_siphash);
WRAPPED(quern_init_derive_key);

static const char *pinned = "auto";

static bool is_faulty(const char *call) {
    const char *faulty_call = getenv("FAULTY_CALL");
    const char *faulty_kernel = getenv("FAULTY_KERNEL");
    return faulty_call && faulty_kernel && strcmp(faulty_call, call) == 0 &&
           strcmp(faulty_kernel, pinned) == 0;
}

static size_t spoil(const char *call, void *out, size_t len) {
    if (len > 0 && is_faulty(call)) {
        ((uint8_t *)out)[len - 1] ^= 1;
    }
    return len;
}

int __wrap_quern_kernel_pin(const quern_alg *alg, const quern_kernel *kernel) {
    pinned = kernel ? kernel->name : "auto";
    return __real_quern_kernel_pin(alg, kernel);
}

size_t __wrap_quern_hash(const quern_alg *alg, void *out, const void *in, size_t len) {
    return spoil("hash", out, __real_quern_hash(alg, out, in, len));
}

size_t __wrap_quern_final(const quern_ctx *ctx, void *out) {
    return spoil("final", out, __real_quern_final(ctx, out));
}

void __wrap_quern_batch(const quern_ctx *start, void *out, const quern_buf *in, size_t n) {
    __real_quern_batch(start, out, in, n);
    spoil("batch", out, n * quern_out_len(start));
    if (n > 1 && is_faulty("crossed lanes")) {
        memcpy(out, (uint8_t *)out + quern_out_len(start), quern_out_len(start));
    }
}

void __wrap_quern_final_many(quern_ctx *const *ctx, void *const *out, size_t n) {
    __real_quern_final_many(ctx, out, n);
    if (n > 0) {
        spoil("final_many", out[n - 1], quern_out_len(ctx[n - 1]));
    }
}

uint64_t __wrap_quern_siphash(const uint8_t key[16], const void *in, size_t len) {
    return __real_quern_siphash(key, in, len) ^ is_faulty("siphash");
}

void __wrap_quern_init_derive_key(quern_ctx *ctx, const void *purpose, size_t purpose_len,
                                  size_t out_len) {
    __real_quern_init_derive_key(ctx, purpose, purpose_len - is_faulty("derive_key"), out_len);
}
