#include "check/lists.h"

#include "check/names.h"
#include "io/memory.h"
#include "io/path.h"
#include "text/file_name.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

/* A manifest is looked for where the user is, and then in the folder that -C names. */
static int folder_of(const struct list_source *source, const char *path) {
    struct stat status;
    bool absent = source->origin != AT_FDCWD && path_stat(source->origin, path, &status, 0) != 0 &&
                  errno == ENOENT;
    return absent ? AT_FDCWD : source->origin;
}

/* A pasted digest is read as a list with one bare digest. Blanks between groups mean nothing. */
static FILE *open_pasted(const char *digest) {
    FILE *text = must_have(fmemopen(NULL, strlen(digest) + 1, "w+"));
    for (; *digest; digest++) {
        if (!strchr(" \t\r\n", *digest)) {
            fputc(*digest, text);
        }
    }
    rewind(text);
    return text;
}

FILE *open_list(const struct list_source *source, size_t index, struct check_list *list) {
    const struct check_settings *settings = source->settings;
    const char *path = settings->manifests[index];
    *list = (struct check_list){.label = path, .options.rule = settings->rule};
    if (settings->expected) {
        list->label = "--expect";
        list->options.bare_name = path;
        return open_pasted(settings->expected);
    }
    if (strcmp(path, "-") == 0) {
        list->label = "standard input";
        return stdin;
    }
    int folder = folder_of(source, path);
    /* Under -C, a bare digest's file is in that folder, wherever the manifest is. */
    list->options.path = folder == AT_FDCWD ? path : last_component(path);
    int fd = path_open(folder, path, O_RDONLY);
    return fd < 0 ? NULL : must_have(fdopen(fd, "r"));
}

static uint64_t add_up_entries(struct manifest_reader *reader, const struct shard *shard,
                               const atomic_bool *stopping) {
    uint64_t bytes = 0;
    char *scratch = NULL;
    struct stat previous = {0};
    struct manifest_entry entry;
    enum manifest_event event;
    while (!*stopping && (event = manifest_next(reader, &entry)) != MANIFEST_END) {
        struct stat status;
        if (event == MANIFEST_ENTRY && shard_owns(shard, entry.name) &&
            path_stat(AT_FDCWD, resolve_name(&entry, &scratch), &status, 0) == 0 &&
            !same_version(&status, &previous)) {
            bytes += (uint64_t)status.st_size;
            previous = status;
        }
    }
    free(scratch);
    return bytes;
}

uint64_t add_up_lists(void *user, const atomic_bool *stopping) {
    const struct list_source *source = user;
    uint64_t bytes = 0;
    for (size_t i = 0; i < source->settings->manifest_count && !*stopping; i++) {
        const char *path = source->settings->manifests[i];
        struct stat status;
        if (strcmp(path, "-") == 0 || path_stat(folder_of(source, path), path, &status, 0) != 0 ||
            !S_ISREG(status.st_mode)) {
            return 0;
        }
        struct check_list list;
        FILE *in = open_list(source, i, &list);
        if (in) {
            struct manifest_reader *reader = must_have(manifest_open(in, &list.options));
            bytes += add_up_entries(reader, &source->settings->shard, stopping);
            manifest_close(reader);
            fclose(in);
        }
    }
    return bytes;
}
