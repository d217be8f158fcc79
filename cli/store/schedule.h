/* Which part of the store a scrub reads, and when each part was last read. A part is a run, or a
 * file that has none. */
#ifndef QUERN_CLI_STORE_SCHEDULE_H
#define QUERN_CLI_STORE_SCHEDULE_H

#include "store/catalog.h"

struct schedule {
    struct store *store;
    int64_t now;
    bool everything;
    uint64_t bytes;                /* about how many are due */
    int64_t last_checked, last_id; /* of the newest part that is due */
    int64_t oldest_left;           /* the oldest check once the due parts are done */
};

/* Chooses the parts checked longest ago, until they hold that share of the sealed bytes. */
struct schedule schedule_plan(struct store *store, double percent);

/* Whether the record's run of that number, or the file if it has no runs, is to be read. A file
 * that failed last time always is. */
bool schedule_is_due(const struct schedule *schedule, const struct record *record, uint64_t run);

/* Notes that the due parts were read. Returns false as db_try does. */
bool schedule_record(const struct schedule *schedule);

#endif
