/* CPU detection. Decoding is apart from asking, so that tests can feed it any CPU. */
#ifndef QUERN_BASE_CPU_H
#define QUERN_BASE_CPU_H

#include <stdint.h>

/* A trait of the model, kept above the QUERN_CPU_* bits: vector integer operations take two
 * cycles and four issue at once (AMD Zen 5). */
#define CPU_SLOW_WIDE_VECTORS (1U << 16)

typedef struct {
    uint32_t vendor_ebx;
    uint32_t leaf1_eax, leaf1_ecx;
    uint32_t leaf7_ebx, leaf7_ecx; /* 0 if the CPU has no leaf 7 */
    uint32_t xcr0;                 /* 0 without OSXSAVE */
} x86_identity;

/* Features and traits. */
unsigned quern_cpu_decode_x86(const x86_identity *id);

/* The running CPU's allowed features, and its traits. */
unsigned quern_cpu_profile(void);
void quern_cpu_set_allowed(unsigned features);

#endif
