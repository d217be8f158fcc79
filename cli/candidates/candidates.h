/* Short-input hashes that were used or proposed for network identifiers. They are here to be timed:
 * none is a sound keyed function as used, and the library has none of them.
 *
 * The input goes in `state` and the secret in `block`, as in Linux. Each returns the word that an
 * identifier would be made from. */
#ifndef QUERN_CLI_CANDIDATES_H
#define QUERN_CLI_CANDIDATES_H

#include <stdint.h>

typedef uint32_t candidate_fn(uint32_t *state, const uint32_t *block);

uint32_t half_md4(uint32_t state[4], const uint32_t block[8]);
/* Leaves the state alone. */
uint32_t twothirds_md4(uint32_t state[4], const uint32_t block[12]);

/* Four ways to compute MD5's compression function. */
uint32_t md5_transform(uint32_t state[4], const uint32_t block[16]);
uint32_t md5_constants_in_array(uint32_t state[4], const uint32_t block[16]);
uint32_t md5_prescheduled(uint32_t state[4], const uint32_t schedule[64]);
uint32_t md5_two_at_once(uint32_t states[8], const uint32_t blocks[32]);
/* Each step's word of the block plus its constant. */
void md5_schedule(uint32_t schedule[64], const uint32_t block[16]);

/* The words are the block's bytes read big-endian. */
uint32_t sha1_transform(uint32_t state[5], const uint32_t block[16]);

/* Takes counter and nonce from state[0..3], and leaves the block of key stream there. */
uint32_t chacha8(uint32_t state[16], const uint32_t key[8]);

/* Unanalysed: these are Quern's own definitions, given in docs/network-candidates.md. */
uint32_t half_shabal(uint32_t message[8], const uint32_t secret[22]);
uint32_t arx192_rolled(uint32_t state[6], const uint32_t key_and_tweak[8]);
uint32_t arx192_unrolled(uint32_t state[6], const uint32_t key_and_tweak[8]);
uint32_t arx192_no_tweak(uint32_t state[6], const uint32_t key[6]);

#endif
