/* What seal and scrub find out about each file: counted, and printed as text or JSON. */
#ifndef QUERN_CLI_STORE_FINDINGS_H
#define QUERN_CLI_STORE_FINDINGS_H

#include "blocks/block_set.h"
#include "text/json.h"

enum finding {
    FOUND_INTACT,
    FOUND_UNCHANGED,
    FOUND_TOUCHED,
    FOUND_NEW,
    FOUND_EDITED,
    FOUND_MOVED,
    FOUND_PRUNED,
    FOUND_MISSING,
    FOUND_BUSY,
    FOUND_UNREADABLE,
    FOUND_REPAIRED,
    FOUND_UNREPAIRED,
    FOUND_DAMAGED,
    FINDING_COUNT
};

struct findings {
    bool json;
    uint64_t counts[FINDING_COUNT];
};

/* Each is optional. */
struct details {
    const char *from; /* the path that was sealed */
    const char *cause;
    const struct block_set *blocks;
    uint64_t block_len, file_size; /* with `blocks` */
};

/* `details` may be NULL. */
void findings_print(const struct findings *findings, enum finding finding, const char *path,
                    const struct details *details);
/* Counts and prints. */
void findings_add(struct findings *findings, enum finding finding, const char *path,
                  const struct details *details);

/* Prints "2 new, 1 edited" or "no files". */
void findings_print_counts(const struct findings *findings);
/* Begins the summary record, with a member for each finding whose bit is in the mask. */
struct json findings_begin_summary(const struct findings *findings, unsigned mask);

#endif
