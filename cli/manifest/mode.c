#include "manifest/mode.h"

#include "text/encode.h"

#include <string.h>

void mode_filter_init(struct mode_filter *filter, char mode, const quern_ctx *start) {
    *filter = (struct mode_filter){.ctx = *start, .mode = mode};
}

static bool is_utf8_beyond_ascii(const uint8_t *head, size_t len) {
    bool beyond_ascii = false;
    for (size_t at = 0, step; at < len; at += step) {
        uint32_t code;
        step = utf8_decode(&code, head + at);
        if (step == 0) {
            bool cut_off = len == MODE_HEAD_LEN && len - at < 4 && head[at] >= 0xC2;
            return cut_off;
        }
        beyond_ascii |= step > 1;
    }
    return beyond_ascii;
}

/* sha3sum asks Perl's -T, so this follows what perlfunc says of it. */
static bool is_text(const uint8_t *head, size_t len) {
    if (is_utf8_beyond_ascii(head, len)) {
        return true;
    }
    size_t odd = 0;
    for (size_t i = 0; i < len; i++) {
        odd += head[i] > '~' || (head[i] < ' ' && !strchr("\b\t\n\f\r\033", head[i]));
    }
    return !memchr(head, '\0', len) && 3 * odd <= len;
}

/* Both filters write at most one byte for each that they read. */

static size_t unify_newlines(struct mode_filter *filter, uint8_t *out, const uint8_t *in,
                             size_t len) {
    size_t written = 0;
    for (size_t i = 0; i < len; i++) {
        if (in[i] != '\n' || !filter->after_cr) {
            out[written++] = in[i] == '\r' ? '\n' : in[i];
        }
        filter->after_cr = in[i] == '\r';
    }
    return written;
}

static size_t pack_bits(struct mode_filter *filter, uint8_t *out, const uint8_t *in, size_t len) {
    size_t written = 0;
    for (size_t i = 0; i < len; i++) {
        if (in[i] == '0' || in[i] == '1') {
            filter->bits = filter->bits << 1 | (in[i] & 1U);
            filter->bit_count++;
        }
        if (filter->bit_count == 8) {
            out[written++] = (uint8_t)filter->bits;
            filter->bits = filter->bit_count = 0;
        }
    }
    return written;
}

static void absorb(struct mode_filter *filter, const uint8_t *data, size_t len) {
    if (filter->content == CONTENT_BINARY) {
        quern_update(&filter->ctx, data, len);
        return;
    }
    uint8_t filtered[4096];
    for (size_t done = 0; done < len; done += sizeof filtered) {
        size_t piece = len - done < sizeof filtered ? len - done : sizeof filtered;
        size_t written = filter->mode == '^' ? pack_bits(filter, filtered, data + done, piece)
                                             : unify_newlines(filter, filtered, data + done, piece);
        quern_update(&filter->ctx, filtered, written);
    }
}

static void release_head(struct mode_filter *filter) {
    if (filter->content == CONTENT_UNKNOWN) {
        bool text = filter->mode == '^' || is_text(filter->head, filter->head_len);
        filter->content = text ? CONTENT_TEXT : CONTENT_BINARY;
        absorb(filter, filter->head, filter->head_len);
    }
}

void mode_filter_update(struct mode_filter *filter, const uint8_t *data, size_t len) {
    size_t room = MODE_HEAD_LEN - filter->head_len;
    size_t held = len < room ? len : room;
    memcpy(filter->head + filter->head_len, data, held);
    filter->head_len += held;
    if (len > held) {
        release_head(filter);
        absorb(filter, data + held, len - held);
    }
}

void mode_filter_final(struct mode_filter *filter, uint8_t *digest) {
    release_head(filter);
    quern_final_bits(&filter->ctx, digest, filter->bits, filter->bit_count);
}
