/* Showing users' text without letting it act on a terminal or a shell. */
#ifndef QUERN_CLI_TEXT_QUOTE_H
#define QUERN_CLI_TEXT_QUOTE_H

#include <stdbool.h>
#include <stdio.h>

/* As coreutils names a file in a message: bare if a shell would read it back, else quoted. */
void put_quoted(FILE *out, const char *name);

/* For use inside a message: always in quotes, and cut short if very long. The result lasts until
 * this thread's fourth next call. */
const char *quoted(const char *text);

/* Whether the user's locale shows every character as a glyph. */
bool is_printable(const char *text);

/* For standard output. On a terminal, a name that is not printable is shell-quoted. */
void put_name(FILE *out, const char *name, bool terminal);

#endif
