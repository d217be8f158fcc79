/* pread and pwrite that finish the job. They return 0, an errno value or READ_SHRANK. */
#ifndef QUERN_CLI_BLOCKS_EXACT_IO_H
#define QUERN_CLI_BLOCKS_EXACT_IO_H

#include <stddef.h>
#include <stdint.h>

int read_exactly(int fd, void *out, size_t len, uint64_t offset);
int write_exactly(int fd, const void *in, size_t len, uint64_t offset);

#endif
