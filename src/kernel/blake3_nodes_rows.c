/* Four BLAKE3 nodes in rows. */
#include "kernel/blake3_rows.h"
#include "kernel/kernel.h"

KERNEL { hash_nodes((const void *)states[0], stride, blocks, run_shuffled, (void *)data); }
