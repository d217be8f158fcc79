#include "store/schedule.h"

/* When a part was last checked, given the last full scrub as ?1 and the present as ?2. A time in
 * the future comes from a wrong clock and counts for nothing. last_check is the same in C. */
#define LAST_CHECK(column) "iif(" column " > ?2, ?1, max(" column ", ?1))"

static int64_t last_full_scrub(const struct schedule *schedule) {
    int64_t scrubbed = schedule->store->scrubbed;
    return scrubbed > schedule->now || scrubbed < 0 ? 0 : scrubbed;
}

static int64_t last_check(const struct schedule *schedule, int64_t checked) {
    int64_t full = last_full_scrub(schedule);
    return checked > schedule->now || checked < full ? full : checked;
}

/* clang-format off */
static const char parts_oldest_first[] =
    "SELECT " LAST_CHECK("checked") ", id, size FROM files WHERE size <= ?3 UNION ALL "
    "SELECT " LAST_CHECK("runs.checked") ", runs.id, min(?4, size - (runs.id - files.id) * ?4)"
    " FROM files CROSS JOIN runs ON runs.id BETWEEN files.id AND files.id + (size - 1) / ?4"
    " WHERE size > ?3 ORDER BY 1, 2";
#define IS_DUE "(" LAST_CHECK("checked") ", id) <= (?3, ?4)"
/* clang-format on */

struct schedule schedule_plan(struct store *store, double percent) {
    struct schedule schedule = {.store = store, .now = time_now(), .everything = true};
    schedule.oldest_left = schedule.now;
    schedule.bytes = (uint64_t)(percent / 100 * (double)store->sealed_bytes);
    if (percent >= 100) {
        return schedule;
    }
    struct db *db = store->db;
    size_t block_len = store->checksum.plan.block_len;
    double budget = percent / 100 * (double)store->sealed_bytes;
    db_rows *parts = db_query(db, parts_oldest_first,
                              ARGS(INT(last_full_scrub(&schedule)), INT(schedule.now),
                                   INT(block_len), INT((uint64_t)block_len * RUN_BLOCKS)));
    while (db_next(db, parts)) {
        /* Empty files cost nothing, and must not be left as the oldest for ever. */
        if (budget <= 0 && db_int(parts, 2) > 0) {
            schedule.everything = false;
            schedule.oldest_left = db_int(parts, 0);
            db_stop(parts);
            break;
        }
        schedule.last_checked = db_int(parts, 0);
        schedule.last_id = db_int(parts, 1);
        budget -= (double)db_int(parts, 2);
    }
    return schedule;
}

bool schedule_is_due(const struct schedule *schedule, const struct record *record, uint64_t run) {
    if (schedule->everything || record->failed) {
        return true;
    }
    struct store *store = schedule->store;
    int64_t id = record->id + (int64_t)run;
    int64_t checked = record->checked;
    if (record_runs(store, record)) {
        checked = db_number(store->db, "SELECT checked FROM runs WHERE id = ?", ARGS(INT(id)));
    }
    checked = last_check(schedule, checked);
    return checked < schedule->last_checked ||
           (checked == schedule->last_checked && id <= schedule->last_id);
}

bool schedule_record(const struct schedule *schedule) {
    struct store *store = schedule->store;
    if (schedule->everything) {
        return db_try(store->db, "UPDATE seal SET scrubbed = ?", ARGS(INT(schedule->now)));
    }
#define DUE_ARGS                                                                                   \
    INT(last_full_scrub(schedule)), INT(schedule->now), INT(schedule->last_checked),               \
        INT(schedule->last_id)
    return db_try(store->db, "UPDATE runs SET checked = ?2 WHERE " IS_DUE, ARGS(DUE_ARGS)) &&
           db_try(store->db, "UPDATE files SET checked = ?2 WHERE size <= ?5 AND " IS_DUE,
                  ARGS(DUE_ARGS, INT(store->checksum.plan.block_len)));
}
