/* A subcommand of quern. commands/NAME.c defines `const struct command NAME_command`. */
#ifndef QUERN_CLI_COMMAND_H
#define QUERN_CLI_COMMAND_H

enum { STATUS_OK = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 };

struct command {
    const char *name;
    const char *summary; /* one line for `quern --help` */
    /* argv[0] is "quern NAME", for getopt_long to print. Returns the exit status; main then closes
     * standard output and reports a write error. */
    int (*run)(int argc, char **argv);
};

#define COMMAND(name) extern const struct command name##_command;
#include "command_list.h"
#undef COMMAND

#endif
