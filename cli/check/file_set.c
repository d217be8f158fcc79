#include "check/file_set.h"

#include "check/names.h"
#include "io/memory.h"
#include "io/path.h"
#include "text/file_name.h"

#include <fcntl.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

struct file_key {
    dev_t device;
    ino_t folder;
    unsigned char marks;
    char name[];
};

static int compare_keys(const void *left, const void *right) {
    const struct file_key *a = left;
    const struct file_key *b = right;
    if (a->folder != b->folder) {
        return a->folder < b->folder ? -1 : 1;
    }
    if (a->device != b->device) {
        return a->device < b->device ? -1 : 1;
    }
    return strcmp(a->name, b->name);
}

static struct file_key *make_key(struct file_set *set, const char *path) {
    const char *name = last_component(path);
    size_t folder_len = (size_t)(name - path);
    if (!set->folder || strncmp(set->folder, path, folder_len) != 0 || set->folder[folder_len]) {
        free(set->folder);
        set->folder = must_have(strndup(path, folder_len));
        set->folder_found =
            path_stat(AT_FDCWD, folder_len ? set->folder : ".", &set->folder_status, 0) == 0;
    }
    if (!set->folder_found) {
        return NULL;
    }
    size_t name_size = strlen(name) + 1;
    struct file_key *key = must_allocate_zeroed(sizeof *key + name_size);
    key->device = set->folder_status.st_dev;
    key->folder = set->folder_status.st_ino;
    memcpy(key->name, name, name_size);
    return key;
}

unsigned char *file_set_add(struct file_set *set, const char *path) {
    struct file_key *key = make_key(set, path);
    if (!key) {
        return NULL;
    }
    struct file_key **member = must_have(tsearch(key, &set->root, compare_keys));
    if (*member != key) {
        free(key);
    }
    return &(*member)->marks;
}

bool file_set_has(struct file_set *set, const char *path) {
    struct file_key *key = make_key(set, path);
    bool found = key && tfind(key, &set->root, compare_keys);
    free(key);
    return found;
}

void file_set_free(struct file_set *set) {
    tdestroy(set->root, free);
    free(set->folder);
}
