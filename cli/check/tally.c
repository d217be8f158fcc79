#include "check/tally.h"

#include "manifest/writer.h"
#include "text/message.h"
#include "text/quote.h"

#include <inttypes.h>
#include <string.h>

void put_checked_name(const char *name, bool terminal) {
    if (!terminal && strchr(name, '\n')) {
        putchar('\\');
        put_escaped(stdout, name, false);
    } else {
        put_name(stdout, name, terminal);
    }
}

void put_result(const char *name, const char *result, bool terminal) {
    flockfile(stdout);
    put_checked_name(name, terminal);
    putchar_unlocked(':');
    putchar_unlocked(' ');
    while (*result) {
        putchar_unlocked(*result++);
    }
    putchar_unlocked('\n');
    funlockfile(stdout);
}

static void warn(uint64_t count, const char *one, const char *many, const char *what) {
    if (count > 0) {
        report("WARNING: %" PRIu64 " %s %s", count, count == 1 ? one : many, what);
    }
}

void report_warnings(const struct tally *tally) {
    warn(tally->malformed, "line is", "lines are", "improperly formatted");
    warn(tally->unreadable, "listed file", "listed files", "could not be read");
    warn(tally->mismatched, "computed checksum", "computed checksums", "did NOT match");
}
