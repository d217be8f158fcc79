/* BLAKE3's output of any length. Each lane compresses the root under its own counter. */
#include "kernel/blake_rounds.h"
#include "kernel/kernel.h"
#include "kernel/states.h"

KERNEL {
    const blake3_output job = *(const blake3_output *)(const void *)states[0];
    const uint32_t *h = job.root->state;
    uint32_t flags = h[BLAKE3_FLAGS] | h[BLAKE3_FLAGS] >> BLAKE3_NEXT_SHIFT;
    blake_block block;
    uint32_t lane_numbers[LANES];
    FOR_EACH (i, 16 * WAYS) {
        block.ways[i / 16][i % 16] = splat(load_le32(data[0] + 4 * (i % 16)));
    }
    FOR_EACH (lane, LANES) {
        lane_numbers[lane] = (uint32_t)lane;
    }
    for (size_t done = 0; done < blocks; done += LANES * WAYS) {
        word v[WAYS][16];
        FOR_WAYS (w) {
            uint64_t counter = job.first_block + done + w * LANES;
            word steps = load_word((const uint8_t *)lane_numbers);
            FOR_EACH (i, 8) {
                v[w][i] = splat(h[i]);
            }
            FOR_EACH (i, 4) {
                v[w][8 + i] = initial_word(i);
            }
            v[w][12] = steps + (uint32_t)counter;
            v[w][13] =
                carry_of(steps, splat((uint32_t)counter), v[w][12]) + (uint32_t)(counter >> 32);
            v[w][14] = splat(h[BLAKE3_BLOCK_LEN]);
            v[w][15] = splat(flags & 0xff);
        }
        FOR_ROUNDS (round) {
            blake_round(v, &block, round);
        }
        FOR_WAYS (w) {
            uint8_t unwanted[64];
            uint8_t *places[LANES];
            FOR_EACH (lane, LANES) {
                size_t index = done + w * LANES + lane;
                places[lane] = index < blocks ? job.out + index * stride : unwanted;
            }
            FOR_EACH (i, 8) {
                v[w][i] ^= v[w][8 + i];
                v[w][8 + i] ^= h[i];
            }
            store_le(places, v[w], 16);
        }
    }
}
