/* Memory between two pages that fault when touched. */
#ifndef QUERN_TESTS_GUARD_H
#define QUERN_TESTS_GUARD_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t *start; /* start[-1] faults */
    uint8_t *end;   /* end[0] faults */
} guarded;

/* At least `len` zero bytes. For a buffer of n bytes against a guard, use `start` or `end - n`. */
guarded guarded_alloc(size_t len);
void guarded_free(guarded memory);

#endif
