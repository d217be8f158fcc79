/* Linked into the example server, so that the test can work out what its ISNs must be. */
#include <string.h>
#include <unistd.h>

int __wrap_getentropy(void *out, size_t len) {
    memset(out, 0x5a, len);
    return 0;
}
