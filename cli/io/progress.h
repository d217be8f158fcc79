/* The process's one progress bar. The pipeline starts, feeds, draws and stops it. */
#ifndef QUERN_CLI_IO_PROGRESS_H
#define QUERN_CLI_IO_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

/* Takes the bar off the screen until its next tick. Call it before printing outside a pipeline
 * callback, or to standard error. It costs nothing when no bar shows. */
void progress_clear(void);

/* Gives the whole run's size, so that the time left shows before the last job is submitted. Any
 * thread may call it. */
void progress_expect(uint64_t bytes);

/* For the pipeline. */

struct progress_counts {
    uint64_t files, bytes, found_bytes;
    bool found_all;
};

/* False if standard error is no terminal. */
bool progress_start(void);
void progress_tick(const struct progress_counts *counts);

#endif
