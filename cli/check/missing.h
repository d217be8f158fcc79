/* The listed files that are gone, kept so that an unlisted file can be known as one that moved. */
#ifndef QUERN_CLI_CHECK_MISSING_H
#define QUERN_CLI_CHECK_MISSING_H

#include "check/contexts.h"
#include "manifest/reader.h"

/* All zero is empty, once `contexts.keying` is set. */
struct missing {
    struct contexts contexts; /* every kind of digest that a missing file has */
    struct lost_digest **digests;
    size_t digest_count, capacity;
    struct lost_file *files;
    size_t file_count;
};

void missing_add(struct missing *missing, const struct manifest_entry *entry);
/* Call it once, after the last missing_add. */
void missing_index(struct missing *missing);
/* `digests` are a file's, one from each of the contexts. If all the digests of an unclaimed missing
 * file agree, claims that file and returns its name. */
const char *missing_claim(struct missing *missing, const uint8_t *digests);
/* Passes on each unclaimed name in byte order, and frees. */
void missing_finish(struct missing *missing, void (*visit)(void *user, const char *name),
                    void *user);

#endif
