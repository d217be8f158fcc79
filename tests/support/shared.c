#include "support/shared.h"

#include <errno.h>
#include <stdlib.h>

#include "support/check.h"

FILE *shared_open(const char *path) {
    const char *folder = getenv("QUERN_SHARED_DIR");
    char *full = NULL;
    REQUIRE(asprintf(&full, "%s/%s", folder ? folder : SHARED_DIR, path) > 0);
    FILE *file = fopen(full, "rb");
    if (!file) {
        REQUIRE(errno == ENOENT);
        printf("not found, so not used: %s\n", full);
    }
    free(full);
    return file;
}
