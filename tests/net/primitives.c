/* Each kernel, and the model that the other tests trust, against published answers. */
#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "model.h"
#include "net/chacha.h"
#include "net/divide.h"
#include "net/state.h"
#include "support/hex.h"

#define COUNTING_KEY "000102030405060708090a0b0c0d0e0f"
#define CHASKEY_KEY "00112233445566778899aabbccddeeff"

static const struct {
    quern_net_backend backend;
    const char *key, *message, *mac;
} answers[] = {
    /* FIPS 197, appendices B and C.1 */
    {QUERN_NET_AES, "2b7e151628aed2a6abf7158809cf4f3c", "3243f6a8885a308d313198a2e0370734",
     "3925841d02dc09fb"},
    {QUERN_NET_AES, COUNTING_KEY, "00112233445566778899aabbccddeeff", "69c4e0d86a7b0430"},
    /* NIST SP 800-38A, F.2.1: the third block, with the IV folded into the first */
    {QUERN_NET_AES, "2b7e151628aed2a6abf7158809cf4f3c",
     "6bc0bce12a459991e134741a7f9e1925ae2d8a571e03ac9c9eb76fac45af8e51"
     "30c81c46a35ce411e5fbc1191a0a52ef",
     "73bed6b8e3c1743b"},
    /* Aumasson and Bernstein's reference code */
    {QUERN_NET_SIPHASH, COUNTING_KEY, "pat:12", "fbe50e86bc8f1e75"},
    {QUERN_NET_SIPHASH, COUNTING_KEY, "pat:15", "e545be4961ca29a1"},
    {QUERN_NET_SIPHASH, COUNTING_KEY, "pat:36", "b4a31508beff4d31"},
    {QUERN_NET_SIPHASH13, COUNTING_KEY, "pat:12", "a2d9b457b184a378"},
    {QUERN_NET_SIPHASH13, COUNTING_KEY, "pat:16", "668b907d1add4fcc"},
    /* Nicky Mouha's Chaskey-12 reference code, at each length that the library hashes */
    {QUERN_NET_CHASKEY, CHASKEY_KEY, "pat:9", "fb0d98bc70e305f9"},
    {QUERN_NET_CHASKEY, CHASKEY_KEY, "pat:10", "36f88e1fda86c8ab"},
    {QUERN_NET_CHASKEY, CHASKEY_KEY, "pat:12", "7a7912c1999eae81"},
    {QUERN_NET_CHASKEY, CHASKEY_KEY, "pat:21", "f5fedb134862b471"},
    {QUERN_NET_CHASKEY, CHASKEY_KEY, "pat:32", "b465c2412610bf84"},
    {QUERN_NET_CHASKEY, CHASKEY_KEY, "pat:34", "5a9af91eb095d331"},
    {QUERN_NET_CHASKEY, CHASKEY_KEY, "pat:36", "fab8ab0b5beaaec6"},
    {QUERN_NET_CHASKEY, CHASKEY_KEY, "pat:45", "b30d5ead8e39f2bc"},
};

static void decode_words(uint32_t *words, const uint8_t *bytes, size_t len) {
    for (size_t i = 0; i < len; i++) {
        words[i / 4] |= (uint32_t)bytes[i] << i % 4 * 8;
    }
}

static void test_known_answers(quern_net_backend backend) {
    fixture f;
    fixture_open(&f, (quern_net_config){.backend = backend}, 1);
    const net_state *net = state_of(&f.net);
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        if (answers[i].backend != backend) {
            continue;
        }
        size_t len;
        uint8_t *key = vector_bytes(answers[i].key, &len);
        uint8_t *mac = vector_bytes(answers[i].mac, &len);
        uint8_t *bytes = vector_bytes(answers[i].message, &len);
        CHECK_EQUAL(model_mac(backend, key, bytes, len), load_le64(mac));

        uint32_t key_words[4] = {0};
        mac_message message = {{0}};
        key_pair schedule;

        decode_words(key_words, key, 16);
        decode_words(message.word, bytes, len);
        net->narrow->expand(schedule, key_words);
        CHECK_EQUAL(net->narrow->mac_one(schedule, &message, len), load_le64(mac));
        const mac_message burst[MIN_WIDE_BURST] = {message, message, message, message};
        uint64_t got[MIN_WIDE_BURST];
        net->wide->mac(schedule, got, burst, len, MIN_WIDE_BURST);
        CHECK_EQUAL(got[i % MIN_WIDE_BURST], load_le64(mac));
        free(key);
        free(mac);
        free(bytes);
    }
}

/* RFC 8439, A.1, test vector 1 */
static void test_chacha20(void) {
    const uint32_t key[CHACHA_KEY_WORDS] = {0};
    uint8_t bytes[64];
    model_chacha20(bytes, (const uint8_t *)key, 0, 0);
    CHECK_HEX(bytes, "76b8e0ada0f13d90405d6ae55386bd28bdd219b8a08ded1aa836efcc8b770dc7"
                     "da41597c5157488d7724e03fb8d84a376a43b8f41518a11cc387b669b2ee6586");
    uint32_t words[CHACHA_WORDS];
    quern_chacha_block(words, 1, key, 0, 0);
    for (size_t i = 0; i < CHACHA_WORDS; i++) {
        CHECK_EQUAL(words[i], load_le32(bytes + 4 * i));
    }
}

static void test_division(void) {
    seeded rng = {2};
    for (unsigned i = 0; i < 20000; i++) {
        uint64_t dividend = i % 7 ? seeded_next(&rng) >> i % 64 : UINT64_MAX;
        uint64_t divisor = (seeded_next(&rng) >> (1 + i % 61)) + 1;
        CHECK_EQUAL(quotient(dividend, divisor), dividend / divisor);
        uint32_t ports = i < 17 ? 1U << i : 1 + (uint32_t)(divisor % 65535);
        CHECK_EQUAL(secret_remainder((uint32_t)dividend, ports, UINT32_MAX / ports),
                    (uint32_t)dividend % ports);
    }
}

int main(void) {
    for_each_kernel(test_known_answers);
    test_chacha20();
    test_division();
    return check_finish();
}
