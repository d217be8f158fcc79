/* SHA-1 and SHA-256 on the ARMv8 instructions, WAYS streams taking turns. */
#include "kernel/kernel.h"
#include "lane/word.h"

typedef uint32x4_t quad;

ALWAYS_INLINE void unpack_state(quad *h, const uint8_t *state) {
    FOR_EACH (i, 2) {
        h[i] = vreinterpretq_u32_u8(vld1q_u8(state + 16 * i));
    }
}

ALWAYS_INLINE void pack_state(uint8_t *state, const quad *h) {
    FOR_EACH (i, 2) {
        vst1q_u8(state + 16 * i, vreinterpretq_u8_u32(h[i]));
    }
}

ALWAYS_INLINE quad load_words(const uint8_t *from) {
    return vreinterpretq_u32_u8(vrev32q_u8(vld1q_u8(from)));
}

ALWAYS_INLINE void feed_forward(quad *h, const quad *v) {
    FOR_EACH (i, 2) {
        h[i] += v[i];
    }
}

/* m[i % 4] is the schedule's words 4i to 4i + 3. A step is four rounds. */

#if VARIANT == 1

#include "kernel/sha1_steps.h"

enum { STEPS = 20 };

ALWAYS_INLINE void extend_quads(quad *m, size_t i) {
    m[i % 4] =
        vsha1su1q_u32(vsha1su0q_u32(m[i % 4], m[(i + 1) % 4], m[(i + 2) % 4]), m[(i + 3) % 4]);
}

ALWAYS_INLINE void start_step(quad *v, const quad *m, size_t i) {
    quad input = m[i % 4] + round_constant(0, 4 * i);
    uint32_t e = vgetq_lane_u32(v[1], 0);
    v[1] = vdupq_n_u32(vsha1h_u32(vgetq_lane_u32(v[0], 0)));
    v[0] = i < 5        ? vsha1cq_u32(v[0], e, input)
           : i / 5 == 2 ? vsha1mq_u32(v[0], e, input)
                        : vsha1pq_u32(v[0], e, input);
}

#else

#include "kernel/sha2_constants.h"

enum { STEPS = 16 };

ALWAYS_INLINE void extend_quads(quad *m, size_t i) {
    m[i % 4] =
        vsha256su1q_u32(vsha256su0q_u32(m[i % 4], m[(i + 1) % 4]), m[(i + 2) % 4], m[(i + 3) % 4]);
}

ALWAYS_INLINE void start_step(quad *v, const quad *m, size_t i) {
    quad input = m[i % 4] + vld1q_u32(sha2_constants + 4 * i);
    quad abcd = v[0];
    v[0] = vsha256hq_u32(abcd, v[1], input);
    v[1] = vsha256h2q_u32(v[1], abcd, input);
}

#endif

ALWAYS_INLINE void end_step(quad *v, quad *m, size_t i) {
    (void)v;
    if (i + 4 < STEPS) {
        extend_quads(m, i);
    }
}

#include "kernel/sha_instructions.h"
