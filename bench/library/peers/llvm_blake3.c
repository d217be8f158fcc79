/* The official BLAKE3 C and assembly, as libLLVM exports it. Its header comes only with all of
 * LLVM's, so the four calls are declared here. */
#include "peer.h"

typedef struct {
    uint64_t opaque[256]; /* it needs 1912 bytes */
} llvm_blake3_hasher;

void llvm_blake3_hasher_init(llvm_blake3_hasher *self);
void llvm_blake3_hasher_init_keyed(llvm_blake3_hasher *self, const uint8_t key[32]);
void llvm_blake3_hasher_update(llvm_blake3_hasher *self, const void *in, size_t len);
void llvm_blake3_hasher_finalize(const llvm_blake3_hasher *self, uint8_t *out, size_t len);

static void stream(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {
    llvm_blake3_hasher hasher;
    if (task.key_len) {
        llvm_blake3_hasher_init_keyed(&hasher, task.key);
    } else {
        llvm_blake3_hasher_init(&hasher);
    }
    EACH_PIECE(llvm_blake3_hasher_update(&hasher, in, n))
    llvm_blake3_hasher_finalize(&hasher, out, task.out_len);
}

static void offer_llvm(void) {
    /* Nothing holds it back from the widest vectors that the CPU has. */
    bool fair = may_use(QUERN_CPU_AVX512) ||
                (may_use(QUERN_CPU_AVX2) && !__builtin_cpu_supports("avx512vl"));
    if (task_is("blake3") && fair) {
        enter((struct contender){"BLAKE3 in LLVM", "", .one = stream});
    }
}
PEER(offer_llvm)
