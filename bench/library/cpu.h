#ifndef QUERN_BENCH_LIBRARY_CPU_H
#define QUERN_BENCH_LIBRARY_CPU_H

/* Holds Quern and the peers to "native", "avx2+sha", "avx2" or "portable". It may restart the
 * program with `argv`, and exits with a message if the CPU lacks the instructions. */
void hold_to_instructions(const char *level, char **argv);

#endif
