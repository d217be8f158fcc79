#include <quern/quern.h>

#include "base/bytes.h"

void quern_wipe(void *secret, size_t len) {
    if (len) {
        wipe_bytes(secret, len);
    }
}

int quern_equal(const void *a, const void *b, size_t len) {
    const uint8_t *left = a;
    const uint8_t *right = b;
    unsigned difference = 0;
    for (size_t i = 0; i < len; i++) {
        difference |= (unsigned)(left[i] ^ right[i]);
        /* Hides the value, so that the optimiser cannot leave the loop early. */
        __asm__("" : "+r"(difference));
    }
    return (int)((difference - 1) >> 8 & 1);
}
