/* Feature detection, from the registers of CPUs and systems that are not at hand. Bit positions
 * are those of the CPUID and XSAVE chapters of Intel's manual. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "lib/harness.h"
#include "lib/suites.h"

#define BIT(n) (1U << (n))
#define WIDE (QUERN_CPU_AVX2 | QUERN_CPU_AVX512 | QUERN_CPU_VAES)
#define ALL_X86 (QUERN_CPU_SSSE3 | QUERN_CPU_BMI2 | QUERN_CPU_SHA | QUERN_CPU_AES | WIDE)

static void check_decoding(void) {
    static const struct {
        const char *name;
        x86_identity missing;
        unsigned lost;
    } cpus[] = {
        {"nothing", {0}, 0},
        {"SSSE3, though it has SSE3", {.leaf1_ecx = BIT(9)}, ALL_X86 & ~QUERN_CPU_BMI2},
        {"SSE4.1", {.leaf1_ecx = BIT(19)}, QUERN_CPU_SHA | QUERN_CPU_AES | WIDE},
        {"AES", {.leaf1_ecx = BIT(25)}, QUERN_CPU_AES | QUERN_CPU_VAES},
        {"OSXSAVE", {.leaf1_ecx = BIT(27)}, WIDE},
        {"AVX", {.leaf1_ecx = BIT(28)}, WIDE},
        {"BMI1", {.leaf7_ebx = BIT(3)}, QUERN_CPU_BMI2},
        {"AVX2", {.leaf7_ebx = BIT(5)}, WIDE},
        {"BMI2", {.leaf7_ebx = BIT(8)}, QUERN_CPU_BMI2},
        {"AVX512F", {.leaf7_ebx = BIT(16)}, QUERN_CPU_AVX512},
        {"AVX512DQ", {.leaf7_ebx = BIT(17)}, QUERN_CPU_AVX512},
        {"SHA", {.leaf7_ebx = BIT(29)}, QUERN_CPU_SHA},
        {"AVX512BW", {.leaf7_ebx = BIT(30)}, QUERN_CPU_AVX512},
        {"AVX512VL", {.leaf7_ebx = BIT(31)}, QUERN_CPU_AVX512},
        {"VAES", {.leaf7_ecx = BIT(9)}, QUERN_CPU_VAES},
        {"saved XMM state", {.xcr0 = BIT(1)}, WIDE},
        {"saved YMM state", {.xcr0 = BIT(2)}, WIDE},
        {"saved mask registers", {.xcr0 = BIT(5)}, QUERN_CPU_AVX512},
        {"saved upper ZMM halves", {.xcr0 = BIT(6)}, QUERN_CPU_AVX512},
        {"saved ZMM16 to 31", {.xcr0 = BIT(7)}, QUERN_CPU_AVX512},
    };
    for (size_t i = 0; i < LENGTH_OF(cpus); i++) {
        check_case("a CPU that lacks %s", cpus[i].name);
        const x86_identity *missing = &cpus[i].missing;
        x86_identity id = {.leaf1_ecx = ~missing->leaf1_ecx,
                           .leaf7_ebx = ~missing->leaf7_ebx,
                           .leaf7_ecx = ~missing->leaf7_ecx,
                           .xcr0 = ~missing->xcr0};
        CHECK_EQUAL(quern_cpu_decode_x86(&id), ALL_X86 & ~cpus[i].lost);
    }

    check_case("CPU models");
    const uint32_t amd = 0x68747541;
    const uint32_t intel = 0x756e6547;
    const uint32_t zen4 = 0x00a10f11;
    const uint32_t zen5 = 0x00b00f21;
    CHECK_EQUAL(quern_cpu_decode_x86(&(x86_identity){.vendor_ebx = amd, .leaf1_eax = zen5}),
                CPU_SLOW_WIDE_VECTORS);
    CHECK_EQUAL(quern_cpu_decode_x86(&(x86_identity){.vendor_ebx = amd, .leaf1_eax = zen4}), 0);
    CHECK_EQUAL(quern_cpu_decode_x86(&(x86_identity){.vendor_ebx = intel, .leaf1_eax = zen5}), 0);
}

/* Under an emulator, QUERN_TEST_FEATURES says what its CPU model must be found to have. */
static void check_this_cpu(void) {
    char found[128] = "";
    size_t len = 0;
    for (unsigned bit = 1; bit; bit <<= 1) {
        if (quern_cpu_features() & bit) {
            REQUIRE(quern_cpu_feature_name(bit));
            len += (size_t)snprintf(found + len, sizeof found - len, "%s%s", len ? "," : "",
                                    quern_cpu_feature_name(bit));
        }
    }
    check_case("this CPU has \"%s\"", found);
    printf("CPU features: %s\n", len ? found : "none");
    const char *expected = getenv("QUERN_TEST_FEATURES");
    if (expected) {
        CHECK(strcmp(len ? found : "none", expected) == 0);
    }
#if defined(__x86_64__) || defined(__i386__)
    unsigned features = quern_cpu_features();
    CHECK_EQUAL(!(features & QUERN_CPU_SSSE3), !__builtin_cpu_supports("ssse3"));
    CHECK_EQUAL(!(features & QUERN_CPU_AVX2), !__builtin_cpu_supports("avx2"));
    CHECK_EQUAL(!(features & QUERN_CPU_AVX512), !__builtin_cpu_supports("avx512vl"));
#endif
}

void test_cpu_detection(void) {
    check_decoding();
    check_this_cpu();
}
