#include "cpu.h"

#include "peer.h"

#include <err.h>
#include <stdlib.h>
#include <unistd.h>

enum { AVX2_SET = QUERN_CPU_SSSE3 | QUERN_CPU_BMI2 | QUERN_CPU_AVX2 };

unsigned allowed_features;

/* OpenSSL's masks are CPUID leaf 1 (ECX above EDX), then leaf 7 (EBX). The bits are AVX-512's
 * 0xc0230000, SHA's 0x20000000, AVX2's and BMI's 0x128, and SSSE3, SSE4, XOP and AVX in ECX. */
static const struct level {
    const char *name;
    unsigned features;
    const char *openssl_mask;
} levels[] = {{"avx2+sha", AVX2_SET | QUERN_CPU_SHA, "~0:~0xc0230000"},
              {"avx2", AVX2_SET, "~0:~0xe0230000"},
              {"portable", 0, "~0x10180a0000000000:~0xe0230128"}};

/* OpenSSL reads its mask as it is loaded, before main. */
static void restart_with_mask(const char *mask, char **argv) {
    static const char variable[] = "OPENSSL_ia32cap";
    const char *current = getenv(variable);
    if (current && strcmp(current, mask) == 0) {
        return;
    }
    setenv(variable, mask, 1);
    execvp(argv[0], argv);
    err(1, "%s", argv[0]);
}

void hold_to_instructions(const char *level, char **argv) {
    allowed_features = quern_cpu_features();
    if (strcmp(level, "native") == 0) {
        return;
    }
    for (size_t i = 0; i < COUNT(levels); i++) {
        if (strcmp(level, levels[i].name) == 0) {
            if (!may_use(levels[i].features)) {
                errx(2, "this CPU cannot run %s", level);
            }
            restart_with_mask(levels[i].openssl_mask, argv);
            allowed_features = levels[i].features;
            quern_cpu_allow(allowed_features);
            return;
        }
    }
    errx(2, "unknown instruction set '%s'", level);
}
