#include "text/quote.h"

#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

/* Loading a locale costs as much as hashing a small file, so it waits for a non-ASCII byte. */
static locale_t user_locale;
static void load_user_locale(void) { user_locale = newlocale(LC_CTYPE_MASK, "", (locale_t)0); }

static bool reorders_text(wchar_t character) {
    return (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

/* The length of the first character, or 0 if it is not printable. */
static size_t printable_len(const char *text) {
    unsigned char first = (unsigned char)*text;
    if (first < 0x80) {
        return first >= ' ' && first != 0x7F;
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_user_locale);
    locale_t previous = uselocale(user_locale);
    wchar_t character = 0;
    mbstate_t state = {0};
    size_t available = strnlen(text, 4);
    size_t len = mbrtowc(&character, text, available, &state);
    bool printable = len <= available && iswprint((wint_t)character) && !reorders_text(character);
    uselocale(previous);
    return printable ? len : 0;
}

bool is_printable(const char *text) {
    for (size_t len = printable_len(text); len; len = printable_len(text)) {
        text += len;
    }
    return *text == '\0';
}

static void put_escape(FILE *out, char byte) {
    if (byte >= '\a' && byte <= '\r') {
        fprintf(out, "\\%c", "abtnvfr"[byte - '\a']);
    } else {
        fprintf(out, "\\%03o", (unsigned char)byte);
    }
}

/* Gives 'plain'$'\n''plain'. */
static void put_single_quoted(FILE *out, const char *text) {
    bool escaping = false;
    fputc('\'', out);
    while (*text) {
        size_t len = printable_len(text);
        if (len == 0) {
            fputs(escaping ? "" : "'$'", out);
            put_escape(out, *text);
        } else if (*text == '\'') {
            fputs("'\\''", out);
        } else {
            fputs(escaping ? "''" : "", out);
            fwrite(text, 1, len, out);
        }
        escaping = len == 0;
        text += escaping ? 1 : len;
    }
    fputc('\'', out);
}

static void put_in_quotes(FILE *out, const char *text) {
    if (strchr(text, '\'') && is_printable(text) && !strpbrk(text, "!\"$&()*;<=>?[\\^`{|}") &&
        !strpbrk(text + 1, "#~")) {
        fprintf(out, "\"%s\"", text);
    } else {
        put_single_quoted(out, text);
    }
}

void put_quoted(FILE *out, const char *name) {
    bool special_start = name[0] == '\0' || name[0] == '#' || name[0] == '~';
    bool lone_brace = strcmp(name, "{") == 0 || strcmp(name, "}") == 0;
    if (special_start || lone_brace || strpbrk(name, " !\"$&'()*:;<=>?[\\^`|") ||
        !is_printable(name)) {
        put_in_quotes(out, name);
    } else {
        fputs(name, out);
    }
}

const char *quoted(const char *text) {
    enum { SLOTS = 4, SLOT_SIZE = 512 };
    static _Thread_local char slots[SLOTS][SLOT_SIZE];
    static _Thread_local unsigned calls;
    char *slot = slots[calls++ % SLOTS];
    FILE *out = fmemopen(slot, SLOT_SIZE, "w");
    if (!out) {
        return "(text)";
    }
    put_in_quotes(out, text);
    fclose(out);
    if (strnlen(slot, SLOT_SIZE) >= SLOT_SIZE - 1) {
        memcpy(slot + SLOT_SIZE - sizeof "...", "...", sizeof "...");
    }
    return slot;
}

void put_name(FILE *out, const char *name, bool terminal) {
    if (terminal && !is_printable(name)) {
        put_single_quoted(out, name);
    } else {
        fputs(name, out);
    }
}
