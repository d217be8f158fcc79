#include "text/key.h"

#include "text/message.h"

#include <errno.h>
#include <fcntl.h>
#include <quern/quern.h>
#include <string.h>
#include <unistd.h>

/* Not through stdio, whose buffer would keep a copy. Returns an errno value. */
static int read_key(struct key *key, int fd) {
    key->len = 0;
    while (key->len < sizeof key->bytes) {
        ssize_t got = read(fd, key->bytes + key->len, sizeof key->bytes - key->len);
        if (got > 0) {
            key->len += (size_t)got;
        } else if (got == 0) {
            break;
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

static void report_length(const struct key *key, const char *path, size_t min_len, size_t max_len) {
    const char *over = key->len > KEY_MAX ? "over " : "";
    size_t len = key->len > KEY_MAX ? KEY_MAX : key->len;
    const char *hint =
        len > max_len && key->bytes[len - 1] == '\n' ? " (its final newline counts)" : "";
    if (min_len == max_len) {
        report_name(path, "the key must be %zu raw bytes, and this has %s%zu%s", min_len, over, len,
                    hint);
    } else {
        report_name(path, "the key must be %zu to %zu raw bytes, and this has %s%zu%s", min_len,
                    max_len, over, len, hint);
    }
}

bool read_key_file(struct key *key, const char *path, size_t min_len, size_t max_len) {
    bool is_stdin = strcmp(path, "-") == 0;
    int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0) {
        report_errno(path, errno);
        return false;
    }
    int error = read_key(key, fd);
    if (!is_stdin) {
        close(fd);
    }
    min_len = min_len ? min_len : 1;
    max_len = max_len < KEY_MAX ? max_len : KEY_MAX;
    if (error) {
        report_errno(path, error);
    } else if (key->len < min_len || key->len > max_len) {
        report_length(key, path, min_len, max_len);
    } else {
        return true;
    }
    quern_wipe(key, sizeof *key);
    return false;
}
