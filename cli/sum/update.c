#include "sum/update.h"

#include "check/names.h"
#include "io/memory.h"
#include "io/path.h"
#include "text/message.h"

#include <errno.h>
#include <stdlib.h>

bool old_manifest_lacks(struct old_manifest *old, const char *path) {
    unsigned char *listed = file_set_add(&old->files, path);
    bool lacks = !listed || !*listed;
    if (listed) {
        *listed = 1;
    }
    return lacks;
}

static void note_entry(struct old_manifest *old, const char *path,
                       const struct manifest_entry *entry) {
    char *scratch = NULL;
    const char *name = resolve_name(entry, &scratch);
    if (old_manifest_lacks(old, name)) {
        old->digests.count = 0;
    }
    old->any_file_here = old->any_file_here || name_exists(name);
    old->any_file_beside = old->any_file_beside || (!old->any_file_here && lies_beside(path, name));
    free(scratch);
    for (size_t i = 0; i < entry->digest_count; i++) {
        digest_list_add(&old->digests, entry->digests[i].kind);
    }
    old->has_entries = true;
    old->tagged = entry->tagged;
    old->mode = entry->mode == '*' ? '*' : ' ';
}

static const char *find_obstacle(const struct old_manifest *old) {
    /* From here every file would look new, and a changed one would get a second entry. */
    if (old->any_file_beside && !old->any_file_here) {
        return "its names are relative to its own folder; run the update from there";
    }
    return old->traits.utf16         ? "it is in UTF-16"
           : old->traits.clearsigned ? "it is signed"
           : old->traits.foreign     ? "it is in another tool's form"
                                     : NULL;
}

/* A line that cannot be read may list a file, whose present contents would then get an entry. */
static bool read_entries(struct old_manifest *old, const char *path, FILE *in) {
    struct manifest_reader *reader =
        must_have(manifest_open(in, &(struct manifest_options){.path = path}));
    struct manifest_entry entry;
    enum manifest_event event;
    while ((event = manifest_next(reader, &entry)) == MANIFEST_ENTRY) {
        note_entry(old, path, &entry);
    }
    if (event != MANIFEST_END && entry.line > 0) {
        report_name(path, "%llu: %s", (unsigned long long)entry.line, entry.cause);
    } else if (event != MANIFEST_END) {
        report_name(path, "%s", entry.cause);
    }
    old->traits = manifest_traits(reader);
    manifest_close(reader);
    const char *obstacle = find_obstacle(old);
    if (event == MANIFEST_END && obstacle) {
        report_name(path, "cannot add lines, because %s", obstacle);
    }
    return event == MANIFEST_END && !obstacle;
}

static bool copy_bytes(const struct old_manifest *old, const char *path, FILE *in, FILE *draft) {
    char bytes[1 << 14];
    char line_end = old->traits.zero ? '\0' : '\n';
    char last = line_end;
    bool copied = fseeko(in, 0, SEEK_SET) == 0;
    for (size_t len; copied && (len = fread(bytes, 1, sizeof bytes, in)) > 0;) {
        copied = fwrite(bytes, 1, len, draft) == len;
        last = bytes[len - 1];
    }
    if (!copied || ferror(in)) {
        report_errno(path, errno);
        return false;
    }
    if (last != line_end) {
        if (old->traits.crlf && last != '\r') {
            fputc('\r', draft);
        }
        fputc(line_end, draft);
    }
    return true;
}

bool old_manifest_copy(struct old_manifest *old, const char *path, FILE *draft) {
    *old = (struct old_manifest){0};
    FILE *in = fopen(path, "r");
    if (!in && errno == ENOENT) {
        return true;
    }
    old->exists = in && fstat(fileno(in), &old->status) == 0;
    if (!old->exists) {
        report_errno(path, errno);
    }
    bool copied = old->exists && read_entries(old, path, in) && copy_bytes(old, path, in, draft);
    if (in) {
        fclose(in);
    }
    return copied;
}

bool old_manifest_intact(const struct old_manifest *old, const char *path) {
    struct stat now;
    bool exists = stat(path, &now) == 0;
    if (exists != old->exists || (exists && !same_version(&old->status, &now))) {
        report_name(path, "another program wrote it during the update, so nothing was added");
        return false;
    }
    return true;
}
