/* Keys come from files, since other users can read a command line. */
#ifndef QUERN_CLI_TEXT_KEY_H
#define QUERN_CLI_TEXT_KEY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { KEY_MAX = 4096 };

/* The caller wipes it with quern_wipe. */
struct key {
    size_t len;
    uint8_t bytes[KEY_MAX + 1]; /* the spare byte shows that a file is too long */
};

/* Every byte of the file is key, a final newline too; "-" is standard input. Prints the cause and
 * returns false unless there are min_len (at least 1) to max_len (at most KEY_MAX) bytes. */
bool read_key_file(struct key *key, const char *path, size_t min_len, size_t max_len);

#endif
