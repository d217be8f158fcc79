/* The keyed functions and the key derivation, written plainly and apart from the library. */
#ifndef QUERN_TESTS_NET_MODEL_H
#define QUERN_TESTS_NET_MODEL_H

#include <quern/net.h>

enum { COOKIE_KEY, PORT_KEY, ID_KEY, DCCP_KEY, TCP_KEY, DCCP_EPOCH_KEY, TCP_EPOCH_KEY };

/* The rest of the nonce is zero. */
void model_chacha20(uint8_t out[64], const uint8_t key[32], uint32_t counter, uint32_t nonce);

uint64_t model_mac(quern_net_backend backend, const uint8_t key[16], const uint8_t *in, size_t len);

/* The keyed function under the key that `root` gives for a use and a family (4 or 6). */
uint64_t model_keyed(quern_net_backend backend, const uint8_t root[32], unsigned use,
                     unsigned family, const void *in, size_t len);

uint64_t little_endian(const uint8_t *bytes, size_t len);

#endif
