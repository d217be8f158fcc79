/* BLAKE3's output of any length. Each lane compresses the root under its own counter. */
#include "kernel/blake_rounds.h"
#include "kernel/kernel.h"
#include "kernel/states.h"
#include "lane/transpose.h"

KERNEL {
    const blake3_output job = *(const blake3_output *)(const void *)states[0];
    const uint32_t *h = job.root->state;
    uint32_t flags = h[BLAKE3_FLAGS] | h[BLAKE3_FLAGS] >> BLAKE3_NEXT_SHIFT;
    word block[1][16];
    FOR_EACH (i, 16) {
        block[0][i] = splat(load_le32(data[0] + 4 * i));
    }
    for (size_t done = 0; done < blocks; done += LANES) {
        /* Spare lanes repeat the first. */
        uint32_t steps[LANES];
        uint8_t *places[LANES];
        FOR_EACH (lane, LANES) {
            steps[lane] = lane < blocks - done ? (uint32_t)lane : 0;
            places[lane] = job.out + (done + steps[lane]) * stride;
        }
        uint64_t counter = job.first_block + done;
        word step = load_word((const uint8_t *)steps);
        word v[1][16];
        word parked[4];
        FOR_EACH (i, 8) {
            v[0][i] = splat(h[i]);
        }
        FOR_EACH (i, 4) {
            v[0][8 + i] = initial_word(i);
        }
        v[0][12] = step + (uint32_t)counter;
        v[0][13] = carry_of(step, splat((uint32_t)counter), v[0][12]) + (uint32_t)(counter >> 32);
        v[0][14] = splat(h[BLAKE3_BLOCK_LEN]);
        v[0][15] = splat(flags & 0xff);
        FOR_EACH (i, STEPS) {
            blake_step(v, parked, block, i);
        }
        FOR_EACH (i, 8) {
            v[0][i] ^= v[0][8 + i];
            v[0][8 + i] ^= h[i];
        }
        store_le(places, v[0], 16);
    }
}
