/* Hashing in sha3sum's two modes that change the message: 'U' turns the CR LF and CR of a text file
 * into LF, and '^' takes each character 0 or 1 as a bit, with each byte's highest bit first. */
#ifndef QUERN_CLI_MANIFEST_MODE_H
#define QUERN_CLI_MANIFEST_MODE_H

#include <quern/quern.h>
#include <stdbool.h>

enum { MODE_HEAD_LEN = 512 };

struct mode_filter {
    quern_ctx ctx;
    char mode;
    unsigned bits, bit_count;
    bool after_cr;
    enum { CONTENT_UNKNOWN, CONTENT_TEXT, CONTENT_BINARY } content;
    size_t head_len;
    uint8_t head[MODE_HEAD_LEN + 1]; /* held back until it shows whether the file is text */
};

static inline bool mode_needs_filter(char mode) { return mode == 'U' || mode == '^'; }

/* `start` is SHA-3 or SHAKE. */
void mode_filter_init(struct mode_filter *filter, char mode, const quern_ctx *start);
void mode_filter_update(struct mode_filter *filter, const uint8_t *data, size_t len);
void mode_filter_final(struct mode_filter *filter, uint8_t *digest);

#endif
