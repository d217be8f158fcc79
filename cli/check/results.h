/* What `quern check` prints, as text or JSON Lines, and whether the run passed. */
#ifndef QUERN_CLI_CHECK_RESULTS_H
#define QUERN_CLI_CHECK_RESULTS_H

#include "check/checker.h"
#include "check/tally.h"

enum finding { FINDING_ADDED, FINDING_MISSING, FINDING_MOVED, FINDING_KINDS };

struct results {
    bool json, quiet, status_only, terminal;

    /* These start as zero. */
    struct tally tally;
    uint64_t findings[FINDING_KINDS];
    uint64_t failures; /* of every kind */
    /* Bit len / 4 is for digests of `len` bytes whose algorithm the current list left unsaid. */
    uint32_t guesses_right, guesses_wrong;
    FILE *recap;
    char *recap_text;
    size_t recap_len;
};

/* For any verdict but CHECK_LIST_END. */
void results_add(struct results *results, const struct verdict *verdict);
/* For an entry that names its own list. */
void results_skip(struct results *results, const struct verdict *verdict);
void results_end_list(struct results *results, const struct check_list *list);

/* `old_name` is for FINDING_MOVED. */
void results_add_finding(struct results *results, enum finding finding, const char *name,
                         const char *old_name);
/* For a failure that belongs to no line. */
void results_add_problem(struct results *results, const char *name, const char *cause);

/* Repeats the failures, prints the counts and frees. Returns the exit status. */
int results_finish(struct results *results, bool audited);

#endif
