#include "manifest/records.h"

#include <errno.h>
#include <string.h>

static size_t room(const struct records *records) {
    return sizeof records->text - 1 - records->end;
}

static size_t read_bytes(struct records *records, char *out, size_t len) {
    size_t got = fread(out, 1, len, records->in);
    if (ferror(records->in)) {
        records->failure = strerror(errno);
    }
    return got;
}

static void fill_from_utf16(struct records *records) {
    while (!records->failure) {
        records->raw_len += read_bytes(records, records->raw + records->raw_len,
                                       sizeof records->raw - records->raw_len);
        if (records->raw_len == 0) {
            break;
        }
        char *in = records->raw;
        char *out = records->text + records->end;
        size_t out_room = room(records);
        size_t result = iconv(records->from_utf16, &in, &records->raw_len, &out, &out_room);
        int error = result == (size_t)-1 ? errno : 0;
        memmove(records->raw, in, records->raw_len);
        records->end = (size_t)(out - records->text);
        if (error == E2BIG) {
            return;
        }
        if (error == EILSEQ || (error == EINVAL && feof(records->in))) {
            records->failure = "the UTF-16 text is damaged or cut off";
        }
    }
    records->at_end = true;
}

static void fill(struct records *records) {
    records->end -= records->start;
    memmove(records->text, records->text + records->start, records->end);
    records->start = 0;
    if (records->utf16) {
        fill_from_utf16(records);
    } else {
        records->end += read_bytes(records, records->text + records->end, room(records));
        records->at_end = room(records) > 0 || records->failure;
    }
    if (records->end > 0) {
        records->ends_in_nul = records->text[records->end - 1] == '\0';
    }
}

static void read_byte_order_mark(struct records *records) {
    records->end = read_bytes(records, records->text, 2);
    bool little = records->end == 2 && memcmp(records->text, "\xFF\xFE", 2) == 0;
    bool big = records->end == 2 && memcmp(records->text, "\xFE\xFF", 2) == 0;
    if (!little && !big) {
        return;
    }
    records->end = 0;
    records->from_utf16 = iconv_open("UTF-8", little ? "UTF-16LE" : "UTF-16BE");
    records->utf16 = (intptr_t)records->from_utf16 != -1;
    if (!records->utf16) {
        records->failure = "this system's iconv cannot convert UTF-16";
    }
}

static size_t count_byte(const struct records *records, char byte) {
    size_t count = 0;
    for (size_t i = 0; i < records->end; i++) {
        count += records->text[i] == byte;
    }
    return count;
}

/* The last byte decides whether this is -z output. A long file, which may be a pipe, is judged by
 * its start, and records_next confirms that at the end. */
static char choose_terminator(const struct records *records) {
    if (records->has_nul &&
        (records->at_end ? records->ends_in_nul
                         : count_byte(records, '\0') > count_byte(records, '\n'))) {
        return '\0';
    }
    return !records_foresee(records, "\n") && records_foresee(records, "\r") ? '\r' : '\n';
}

void records_open(struct records *records, FILE *in) {
    memset(records, 0, offsetof(struct records, raw));
    records->in = in;
    read_byte_order_mark(records);
    records->at_end = records->failure != NULL;
    if (!records->at_end) {
        fill(records);
    }
    records->has_nul = memchr(records->text, '\0', records->end) != NULL;
    records->terminator = choose_terminator(records);
}

void records_close(struct records *records) {
    if (records->utf16) {
        iconv_close(records->from_utf16);
    }
}

bool records_foresee(const struct records *records, const char *text) {
    return memmem(records->text + records->start, records->end - records->start, text,
                  strlen(text)) != NULL;
}

static char *fail(struct records *records, const char *cause) {
    records->failure = cause;
    records->at_end = true;
    records->start = records->end;
    return NULL;
}

static char *find_terminator(struct records *records) {
    return memchr(records->text + records->start, records->terminator,
                  records->end - records->start);
}

char *records_next(struct records *records, size_t *len) {
    char *ending = find_terminator(records);
    if (!ending && !records->at_end) {
        fill(records);
        ending = find_terminator(records);
    }
    char *record = records->text + records->start;
    *len = ending ? (size_t)(ending - record) : records->end - records->start;
    if (!ending && (*len == 0 || records->failure)) {
        return NULL;
    }
    records->number++;
    records->start += *len + (ending != NULL);
    while (records->terminator == '\n' && *len > 0 && record[*len - 1] == '\r' &&
           (ending || records->at_end)) {
        records->crlf = true;
        --*len;
    }
    if (*len > MANIFEST_MAX_LINE) {
        return fail(records, "the line is longer than 1 MiB, so this is not a checksum file");
    }
    if (!ending && (records->terminator == '\0') != records->ends_in_nul) {
        return fail(records, "NUL-terminated records are cut off, or mixed with lines");
    }
    record[*len] = '\0';
    return record;
}
