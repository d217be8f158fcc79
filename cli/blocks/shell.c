#include "blocks/shell.h"

#include <inttypes.h>
#include <unistd.h>

#include "blocks/checksum.h"
#include "text/message.h"
#include "text/options.h"
#include "text/quote.h"

bool shared_option(struct shared_options *options, int option) {
    switch (option) {
    case 'j':
        return option_jobs(&options->pipeline.threads, optarg);
    case OPTION_DISK:
        return option_disk(&options->pipeline.disk, optarg);
    case OPTION_NO_PROGRESS:
        options->pipeline.progress = false;
        return true;
    case OPTION_JSON:
        options->json = true;
        return true;
    default:
        usage_hint();
        return false;
    }
}

bool option_block_len(size_t *len, const char *option, const char *text) {
    uint64_t value;
    if (!parse_size(&value, text) || !is_block_len(value)) {
        usage_error("%s takes a power of two from 512 to 16M, not %s", option, quoted(text));
        return false;
    }
    *len = (size_t)value;
    return true;
}

bool option_checksum(const char **name, const char *text) {
    if (block_checksum_exists(text)) {
        *name = text;
        return true;
    }
    if (quern_zfs_find(text)) {
        usage_error("%s takes no salt, and different blocks can share its checksum", text);
    } else {
        usage_error("unknown algorithm %s; use skein, edonr or a name from 'quern list'",
                    quoted(text));
    }
    return false;
}

void print_path(const char *path) {
    static int terminal = -1;
    if (terminal < 0) {
        terminal = isatty(STDOUT_FILENO);
    }
    bool has_control = false;
    for (const char *at = path; *at; at++) {
        has_control |= (unsigned char)*at < ' ';
    }
    put_name(stdout, path, terminal || has_control);
}

struct short_number shorten(uint64_t number, bool is_size) {
    struct short_number result;
    unsigned power = 0;
    while (power < 6 && number >> 10 * (power + 1)) {
        power++;
    }
    uint64_t unit = UINT64_C(1) << 10 * power;
    int letter = power || is_size ? "BKMGTPE"[power] : '\0';
    if (number % unit == 0) {
        snprintf(result.text, sizeof result.text, "%" PRIu64 "%c", number / unit, letter);
        return result;
    }
    int decimals = 2;
    while (snprintf(result.text, sizeof result.text, "%.*f%c", decimals,
                    (double)number / (double)unit, letter) > 5) {
        decimals--;
    }
    return result;
}
