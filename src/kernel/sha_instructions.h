/* The block loop round a CPU's SHA instructions. The including file defines `quad`, a register of
 * four words, STEPS, and the functions called here. */

KERNEL {
    quad h[WAYS][2];
    FOR_WAYS (w) {
        unpack_state(h[w], states[w]);
    }
    FOR_BLOCKS (offset) {
        quad m[WAYS][4];
        quad v[WAYS][2];
        FOR_WAYS (w) {
            FOR_EACH (i, 4) {
                m[w][i] = load_words(data[w] + offset + 16 * i);
            }
            FOR_EACH (i, 2) {
                v[w][i] = h[w][i];
            }
        }
        FOR_EACH (i, STEPS) {
            FOR_WAYS (w) {
                step(v[w], m[w][i % 4], i);
                if (i + 4 < STEPS) {
                    extend_quads(m[w], i);
                }
            }
        }
        FOR_WAYS (w) {
            feed_forward(h[w], v[w]);
        }
    }
    FOR_WAYS (w) {
        pack_state(states[w], h[w]);
    }
}
