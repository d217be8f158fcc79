/* A set of directory entries. A file is known by its folder's identity and its own name, so every
 * spelling of a path finds it, while two hard links stay two files. */
#ifndef QUERN_CLI_CHECK_FILE_SET_H
#define QUERN_CLI_CHECK_FILE_SET_H

#include <stdbool.h>
#include <sys/stat.h>

/* All zero is the empty set. */
struct file_set {
    void *root;
    /* The last folder looked up, as neighbouring paths mostly share one. */
    char *folder;
    bool folder_found;
    struct stat folder_status;
};

/* Returns the file's marks, which start as 0, or NULL if its folder cannot be found. */
unsigned char *file_set_add(struct file_set *set, const char *path);
bool file_set_has(struct file_set *set, const char *path);
void file_set_free(struct file_set *set);

#endif
