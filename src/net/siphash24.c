#define KERNEL quern_net_siphash24
#define KERNEL_NAME "siphash"
#define COMPRESSION_ROUNDS 2
#define FINAL_ROUNDS 4
#include "net/siphash_chain.h"

#include "net/kernel_template.h"
