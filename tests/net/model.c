#include "model.h"

#include <string.h>

uint64_t little_endian(const uint8_t *bytes, size_t len) {
    uint64_t value = 0;
    while (len--) {
        value = value << 8 | bytes[len];
    }
    return value;
}

static uint32_t rol32(uint32_t x, unsigned n) { return x << n | x >> (32 - n); }
static uint64_t rol64(uint64_t x, unsigned n) { return x << n | x >> (64 - n); }

void model_chacha20(uint8_t out[64], const uint8_t key[32], uint32_t counter, uint32_t nonce) {
    static const uint8_t quarters[8][4] = {{0, 4, 8, 12},  {1, 5, 9, 13},  {2, 6, 10, 14},
                                           {3, 7, 11, 15}, {0, 5, 10, 15}, {1, 6, 11, 12},
                                           {2, 7, 8, 13},  {3, 4, 9, 14}};
    static const unsigned rotations[4] = {16, 12, 8, 7};
    uint32_t start[16] = {[12] = counter, [13] = nonce};
    for (size_t i = 0; i < 12; i++) {
        const uint8_t *from =
            i < 4 ? (const uint8_t *)"expand 32-byte k" + 4 * i : &key[4 * i - 16];
        start[i] = (uint32_t)little_endian(from, 4);
    }
    uint32_t x[16];
    memcpy(x, start, sizeof x);
    for (size_t step = 0; step < 20 * 4 * 4; step++) {
        const uint8_t *q = quarters[step / 4 % 8];
        size_t sum = step % 2 * 2;
        x[q[sum]] += x[q[sum + 1]];
        x[q[3 - sum]] = rol32(x[q[3 - sum]] ^ x[q[sum]], rotations[step % 4]);
    }
    for (size_t i = 0; i < 64; i++) {
        out[i] = (uint8_t)((x[i / 4] + start[i / 4]) >> i % 4 * 8);
    }
}

static uint8_t twice(uint8_t x) { return (uint8_t)(x << 1 ^ (x >> 7) * 0x1b); }

/* 3 generates the field, so the inverse of 3^i is 3^(255 - i). */
static uint8_t sbox(uint8_t x) {
    static uint8_t table[256];
    if (!table[0]) {
        uint8_t powers[256] = {1};
        for (size_t i = 1; i < 256; i++) {
            powers[i] = powers[i - 1] ^ twice(powers[i - 1]);
        }
        for (size_t i = 0; i < 255; i++) {
            unsigned y = powers[255 - i];
            y ^= y << 1 ^ y << 2 ^ y << 3 ^ y << 4;
            table[powers[i]] = (uint8_t)(y ^ y >> 8 ^ 0x63);
        }
        table[0] = 0x63;
    }
    return table[x];
}

static void aes128(uint8_t block[16], const uint8_t first_key[16]) {
    uint8_t key[16];
    memcpy(key, first_key, 16);
    uint8_t constant = 1;
    for (int round = 1; round <= 10; round++, constant = twice(constant)) {
        uint8_t shifted[16];
        for (size_t i = 0; i < 16; i++) {
            shifted[i] = sbox(block[5 * i % 16] ^ key[5 * i % 16]);
        }
        for (size_t i = 0; i < 16; i++) {
            const uint8_t *column = &shifted[i / 4 * 4];
            uint8_t next = column[(i + 1) % 4];
            uint8_t mixed =
                twice(shifted[i] ^ next) ^ next ^ column[(i + 2) % 4] ^ column[(i + 3) % 4];
            block[i] = round < 10 ? mixed : shifted[i];
        }
        key[0] ^= constant;
        for (size_t i = 0; i < 16; i++) {
            key[i] ^= i < 4 ? sbox(key[12 + (i + 1) % 4]) : key[i - 4];
        }
    }
    for (size_t i = 0; i < 16; i++) {
        block[i] ^= key[i];
    }
}

static uint64_t cbc_mac(const uint8_t key[16], const uint8_t *in, size_t len) {
    uint8_t state[16] = {0};
    for (size_t i = 0; i < len; i++) {
        state[i % 16] ^= in[i];
        if (i % 16 == 15 || i == len - 1) {
            aes128(state, key);
        }
    }
    return little_endian(state, 8);
}

static void sip_rounds(uint64_t v[4], int rounds) {
    for (int half = 0; half < 2 * rounds; half++) {
        v[0] += v[1];
        v[2] += v[3];
        v[1] = rol64(v[1], half % 2 ? 17 : 13) ^ v[0];
        v[3] = rol64(v[3], half % 2 ? 21 : 16) ^ v[2];
        uint64_t swapped = rol64(v[0], 32);
        v[0] = v[2];
        v[2] = swapped;
    }
}

static uint64_t siphash(const uint8_t key[16], const uint8_t *in, size_t len, int rounds) {
    uint64_t v[4];
    for (size_t i = 0; i < 4; i++) {
        const uint8_t *text = (const uint8_t *)"somepseudorandomlygeneratedbytes" + 8 * i;
        v[i] = __builtin_bswap64(little_endian(text, 8)) ^ little_endian(key + i % 2 * 8, 8);
    }
    for (size_t at = 0; at <= len; at += 8) {
        uint64_t word = at + 8 <= len ? little_endian(in + at, 8)
                                      : little_endian(in + at, len - at) | (uint64_t)len << 56;
        v[3] ^= word;
        sip_rounds(v, rounds);
        v[0] ^= word;
    }
    v[2] ^= 0xff;
    sip_rounds(v, rounds + 2);
    return v[0] ^ v[1] ^ v[2] ^ v[3];
}

static void chaskey_mix(uint32_t v[4], const uint8_t block[16]) {
    for (size_t i = 0; i < 4; i++) {
        v[i] ^= (uint32_t)little_endian(block + 4 * i, 4);
    }
}

static void chaskey_permute(uint32_t v[4]) {
    for (int half = 0; half < 24; half++) {
        v[0] += v[1];
        v[2] += v[3];
        v[1] = rol32(v[1], half % 2 ? 7 : 5) ^ v[0];
        v[3] = rol32(v[3], half % 2 ? 13 : 8) ^ v[2];
        uint32_t swapped = rol32(v[0], 16);
        v[0] = v[2];
        v[2] = swapped;
    }
}

static uint64_t chaskey(const uint8_t key[16], const uint8_t *in, size_t len) {
    uint32_t v[4] = {0};
    chaskey_mix(v, key);
    for (; len > 16; in += 16, len -= 16) {
        chaskey_mix(v, in);
        chaskey_permute(v);
    }
    uint8_t subkey[16];
    memcpy(subkey, key, 16);
    for (int doublings = len == 16 ? 1 : 2; doublings > 0; doublings--) {
        unsigned carry = subkey[15] >> 7 ? 0x87 : 0;
        for (size_t i = 0; i < 16; i++) {
            unsigned doubled = (unsigned)subkey[i] << 1;
            subkey[i] = (uint8_t)(doubled ^ carry);
            carry = doubled >> 8;
        }
    }
    uint8_t last[17] = {0};
    memcpy(last, in, len);
    last[len] = 1;
    chaskey_mix(v, last);
    chaskey_mix(v, subkey);
    chaskey_permute(v);
    chaskey_mix(v, subkey);
    return (uint64_t)v[1] << 32 | v[0];
}

uint64_t model_mac(quern_net_backend backend, const uint8_t key[16], const uint8_t *in,
                   size_t len) {
    switch (backend) {
    case QUERN_NET_AES:
        return cbc_mac(key, in, len);
    case QUERN_NET_CHASKEY:
        return chaskey(key, in, len);
    default:
        return siphash(key, in, len, backend == QUERN_NET_SIPHASH ? 2 : 1);
    }
}

uint64_t model_keyed(quern_net_backend backend, const uint8_t root[32], unsigned use,
                     unsigned family, const void *in, size_t len) {
    uint8_t key[64];
    model_chacha20(key, root, 0, use | family << 8 | (unsigned)backend << 16);
    return model_mac(backend, key, in, len);
}
