/* The front ends that answer to other tools' names. */
#ifndef QUERN_CLI_DROPIN_DROPIN_H
#define QUERN_CLI_DROPIN_DROPIN_H

#include "command.h"

/* NULL unless `name` is a drop-in name. */
const struct command *find_drop_in(const char *name);

#endif
