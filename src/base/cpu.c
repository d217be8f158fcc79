#include "base/cpu.h"

#include <quern/quern.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "base/compiler.h"

#define FEATURE_BITS 0xffffU
#define DETECTED (1U << 31)
#define BIT(n) (1U << (n))
#define OSXSAVE BIT(27)

static bool has_all(uint32_t word, uint32_t bits) { return (word & bits) == bits; }

unsigned quern_cpu_decode_x86(const x86_identity *id) {
    const uint32_t amd_vendor = 0x68747541; /* "Auth" */
    const uint32_t ymm_state = 0x06;
    const uint32_t zmm_state = 0xe6;
    const uint32_t avx512_f_dq_bw_vl = BIT(16) | BIT(17) | BIT(30) | BIT(31);

    bool ssse3 = has_all(id->leaf1_ecx, BIT(9));
    bool sse41 = ssse3 && has_all(id->leaf1_ecx, BIT(19));
    bool avx = sse41 && has_all(id->leaf1_ecx, OSXSAVE | BIT(28)) && has_all(id->xcr0, ymm_state);
    bool avx2 = avx && has_all(id->leaf7_ebx, BIT(5));
    bool avx512 = avx2 && has_all(id->leaf7_ebx, avx512_f_dq_bw_vl) && has_all(id->xcr0, zmm_state);
    bool aes = sse41 && has_all(id->leaf1_ecx, BIT(25));

    unsigned family = id->leaf1_eax >> 8 & 0xf;
    if (family == 0xf) {
        family += id->leaf1_eax >> 20 & 0xff;
    }

    return (ssse3 ? QUERN_CPU_SSSE3 : 0U) |
           (has_all(id->leaf7_ebx, BIT(3) | BIT(8)) ? QUERN_CPU_BMI2 : 0U) |
           (avx2 ? QUERN_CPU_AVX2 : 0U) | (avx512 ? QUERN_CPU_AVX512 : 0U) |
           (sse41 && has_all(id->leaf7_ebx, BIT(29)) ? QUERN_CPU_SHA : 0U) |
           (aes ? QUERN_CPU_AES : 0U) |
           (aes && avx2 && has_all(id->leaf7_ecx, BIT(9)) ? QUERN_CPU_VAES : 0U) |
           (id->vendor_ebx == amd_vendor && family == 0x1a ? CPU_SLOW_WIDE_VECTORS : 0U);
}

#if defined(__x86_64__) || defined(__i386__)

#include <cpuid.h>

/* Each CPUID traps to the hypervisor in a virtual machine, so there are only three. */
static unsigned detect(void) {
    x86_identity id = {0};
    uint32_t last_leaf = (uint32_t)__get_cpuid_max(0, &id.vendor_ebx);
    uint32_t unused[2];
    if (last_leaf >= 1) {
        __cpuid(1, id.leaf1_eax, unused[0], id.leaf1_ecx, unused[1]);
    }
    if (last_leaf >= 7) {
        __cpuid_count(7, 0, unused[0], id.leaf7_ebx, id.leaf7_ecx, unused[1]);
    }
    if (id.leaf1_ecx & OSXSAVE) {
        /* Volatile, or the compiler may hoist it above the check. */
        __asm__ volatile("xgetbv" : "=a"(id.xcr0), "=d"(unused[0]) : "c"(0));
    }
    return quern_cpu_decode_x86(&id);
}

#elif (defined(__aarch64__) || defined(__arm__)) && defined(__linux__) && __STDC_HOSTED__

#include <sys/auxv.h>

/* The bits are those of Linux's <asm/hwcap.h>. */
static unsigned detect(void) {
    uint32_t caps = (uint32_t)getauxval(AT_HWCAP);
#if defined(__aarch64__)
    return (has_all(caps, BIT(1)) ? QUERN_CPU_NEON : 0U) |
           (has_all(caps, BIT(3)) ? QUERN_CPU_AES : 0U) |
           (has_all(caps, BIT(5) | BIT(6)) ? QUERN_CPU_SHA : 0U) |
           (has_all(caps, BIT(17) | BIT(21)) ? QUERN_CPU_SHA512 : 0U);
#else
    return has_all(caps, BIT(12)) ? QUERN_CPU_NEON : 0U;
#endif
}

#else

/* With no system to ask, trust what the compiler was told. */
static unsigned detect(void) {
    unsigned features = 0;
#if defined(__ARM_NEON)
    features |= QUERN_CPU_NEON;
#endif
#if defined(__aarch64__) && defined(__ARM_FEATURE_SHA2)
    features |= QUERN_CPU_SHA;
#endif
#if defined(__aarch64__) && defined(__ARM_FEATURE_AES)
    features |= QUERN_CPU_AES;
#endif
#if defined(__aarch64__) && defined(__ARM_FEATURE_SHA512)
    features |= QUERN_CPU_SHA512;
#endif
    return features;
}

#endif

/* Racing first calls all store the same value, so relaxed order is enough. */
static atomic_uint detected;
static atomic_uint masked;

unsigned quern_cpu_profile(void) {
    unsigned profile = atomic_load_explicit(&detected, memory_order_relaxed);
    if (UNLIKELY(!profile)) {
        profile = detect() | DETECTED;
        atomic_store_explicit(&detected, profile, memory_order_relaxed);
    }
    return profile & ~DETECTED & ~atomic_load_explicit(&masked, memory_order_relaxed);
}

void quern_cpu_set_allowed(unsigned features) {
    atomic_store_explicit(&masked, ~features & FEATURE_BITS, memory_order_relaxed);
}

unsigned quern_cpu_features(void) { return quern_cpu_profile() & FEATURE_BITS; }

const char *quern_cpu_feature_name(unsigned feature) {
    static const char names[][8] = {"ssse3", "bmi2", "avx2", "avx512", "sha",
                                    "aes",   "vaes", "neon", "sha512"};
    for (unsigned i = 0; i < COUNT_OF(names); i++) {
        if (feature == BIT(i)) {
            return names[i];
        }
    }
    return NULL;
}
