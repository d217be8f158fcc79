/* HighwayHash's whole packets. */
#include "kernel/highway_update.h"
#include "kernel/kernel.h"

ALWAYS_INLINE void store_quad(uint8_t *const *states, size_t first_word, const word *quad) {
    FOR_EACH (i, MESSAGES) {
        copy_bytes(states[i] + 8 * first_word, (const uint8_t *)quad + 32 * i, 32);
    }
}

KERNEL {
    highway h[WAYS];
    FOR_WAYS (w) {
        load_highway(&h[w], (const uint8_t *const *)states + w * MESSAGES, true);
    }
    FOR_BLOCKS (offset) {
        FOR_WAYS (w) {
            word packet[PARTS];
            load_packet(packet, data + w * MESSAGES, offset, false);
            update(&h[w], packet);
        }
    }
    FOR_WAYS (w) {
        store_quad(states + w * MESSAGES, HIGHWAY_V0, h[w].v0);
        store_quad(states + w * MESSAGES, HIGHWAY_V1, h[w].v1);
        store_quad(states + w * MESSAGES, HIGHWAY_M0, h[w].m0);
        store_quad(states + w * MESSAGES, HIGHWAY_M1, h[w].m1);
    }
}
