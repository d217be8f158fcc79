#include "dropin/dropin.h"

#include <stddef.h>

const struct command *find_drop_in(const char *name) {
    (void)name;
    return NULL;
}
