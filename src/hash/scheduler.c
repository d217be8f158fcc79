/* The order in which the scheduler takes jobs. */
#include "hash/scheduler.h"

job_order quern_order_jobs(const quern_buf *in, size_t count) {
    enum { WORTH_ORDERING = 512 };
    uint64_t total = 0;
    size_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        total += in[i].len;
        longest = in[i].len > longest ? in[i].len : longest;
    }
    if (longest < WORTH_ORDERING || total + total / 8 >= (uint64_t)longest * count) {
        return (job_order){0};
    }
    return (job_order){in, {longest / 2, longest / 5, longest / 16, 0}};
}
