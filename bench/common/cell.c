#include "cell.h"

#include <stdio.h>

double cell_ratio(const struct cell *cell) {
    return cell->lower_is_better ? cell->theirs / cell->ours : cell->ours / cell->theirs;
}

void cell_print(const struct cell *cell) {
    printf("{\"suite\":\"%s\",\"labels\":{", cell->suite);
    for (int i = 0; i < CELL_MAX_LABELS && cell->labels[i].name; i++) {
        printf("%s\"%s\":\"%s\"", i ? "," : "", cell->labels[i].name, cell->labels[i].value);
    }
    printf("},\"unit\":\"%s\",\"ours\":%.4g", cell->unit, cell->ours);
    if (cell->peer) {
        printf(",\"peer\":\"%s\",\"theirs\":%.4g,\"ratio\":%.4g", cell->peer, cell->theirs,
               cell_ratio(cell));
        if (cell->target > 0) {
            printf(",\"target\":%.4g", cell->target);
        }
    }
    puts("}");
}
