#define KERNEL quern_net_siphash13
#define KERNEL_NAME "siphash13"
#define COMPRESSION_ROUNDS 1
#define FINAL_ROUNDS 3
#include "net/siphash_chain.h"

#include "net/kernel_template.h"
