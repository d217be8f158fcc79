#include "check/names.h"

#include "io/memory.h"
#include "io/path.h"
#include "manifest/lines.h"
#include "text/file_name.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

bool means_missing(int error) { return error == ENOENT || error == ENOTDIR; }

/* A whole Windows path may be too long for one component. */
bool name_exists(const char *name) {
    struct stat status;
    return path_stat(AT_FDCWD, name, &status, AT_SYMLINK_NOFOLLOW) == 0 ||
           !(means_missing(errno) || errno == ENAMETOOLONG);
}

static bool is_drive_path(const char *name) {
    return isalpha((unsigned char)name[0]) && name[1] == ':' && (name[2] == '\\' || name[2] == '/');
}

static const char *find_existing(const char *name, char **scratch) {
    if (name_exists(name)) {
        return name;
    }
    free(*scratch);
    *scratch = must_have(strdup(name));
    for (char *next = *scratch; (next = strchr(next, '\\'));) {
        *next = '/';
    }
    if (name_exists(*scratch)) {
        return *scratch;
    }
    const char *last = last_component(*scratch);
    if (!is_drive_path(name) || !name_exists(last)) {
        return NULL;
    }
    return strcmp(last, "-") == 0 ? "./-" : last;
}

const char *resolve_name(const struct manifest_entry *entry, char **scratch) {
    if (!entry->other_name && !strchr(entry->name, '\\') && !is_drive_path(entry->name)) {
        return entry->name;
    }
    const char *found = find_existing(entry->name, scratch);
    if (!found && entry->other_name) {
        found = find_existing(entry->other_name, scratch);
    }
    return found ? found : entry->name;
}

bool has_stray_blanks(const char *name) {
    size_t len = without_final_blanks(name, strlen(name));
    if (name[len] == '\0') {
        return false;
    }
    char *trimmed = must_have(strndup(name, len));
    char *scratch = NULL;
    bool found = find_existing(trimmed, &scratch) != NULL;
    free(scratch);
    free(trimmed);
    return found;
}

bool lies_beside(const char *manifest, const char *name) {
    size_t folder_len = folder_part_len(manifest);
    if (folder_len == 0 || name[0] == '/') {
        return false;
    }
    size_t name_size = strlen(name) + 1;
    char *path = must_allocate(folder_len + name_size);
    memcpy(path, manifest, folder_len);
    memcpy(path + folder_len, name, name_size);
    char *scratch = NULL;
    bool found = find_existing(path, &scratch) != NULL;
    free(scratch);
    free(path);
    return found;
}
