/* The block loop round a CPU's SHA instructions. The including file defines `quad`, a register of
 * four words, STEPS, and the functions called here. */

/* The streams take turns by half steps. That is 15% faster than whole ones for SHA-256 on Zen 5,
 * and Clang would undo it. */
ALWAYS_INLINE void end_turn(quad *v, quad *words) {
#if defined(__clang__) && WAYS > 1 && !defined(QUERN_ROLLED)
    __asm__ volatile(""
                     : "+" VECTOR_REGISTERS(v[0]), "+" VECTOR_REGISTERS(v[1]),
                       "+" VECTOR_REGISTERS(*words));
#else
    (void)v;
    (void)words;
#endif
}

KERNEL {
    quad h[WAYS][2];
    FOR_WAYS (w) {
        unpack_state(h[w], states[w]);
    }
    FOR_BLOCKS (offset) {
        quad m[WAYS][4];
        quad v[WAYS][3]; /* the last is for the steps' own use */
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
                start_step(v[w], m[w], i);
                end_turn(v[w], &m[w][i % 4]);
            }
            FOR_WAYS (w) {
                end_step(v[w], m[w], i);
                end_turn(v[w], &m[w][i % 4]);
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
