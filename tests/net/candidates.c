/* The comparison candidates against Linux's own outputs, and their variants against each other. */
#include <stdlib.h>
#include <string.h>

#include "candidates/candidates.h"
#include "candidates/linux_ids.h"
#include "support/check.h"
#include "support/seeded.h"
#include "support/shared.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Reads the words of "key=...", with or without commas between them. */
static size_t words_of(uint32_t words[16], const char *line, const char *key) {
    const char *at = strstr(line, key);
    REQUIRE(at);
    at += strlen(key);
    size_t count = 0;
    while (count < 16 && strspn(at, "0123456789abcdef") >= 8) {
        char digits[9] = {0};
        memcpy(digits, at, 8);
        words[count++] = (uint32_t)strtoul(digits, NULL, 16);
        at += at[8] == ',' ? 9 : 8;
    }
    return count;
}

static uint64_t number_of(const char *line, const char *key) {
    const char *at = strstr(line, key);
    REQUIRE(at);
    return strtoull(at + strlen(key), NULL, 10);
}

static void check_transform(const char *line, candidate_fn *transform) {
    uint32_t state[16] = {0};
    uint32_t block[16];
    uint32_t want[16];
    words_of(state, line, " state=");
    words_of(block, line, " block=");
    size_t count = words_of(want, line, " out=");
    for (uint64_t left = number_of(line, " n="); left > 0; left--) {
        uint32_t result = transform(state, block);
        if (transform == twothirds_md4) {
            state[1] = result;
        }
    }
    CHECK_BYTES(transform == twothirds_md4 ? state + 1 : state, want, count * sizeof *want);
}

static void check_identifier(const char *line, linux_id4_fn *id4, linux_id6_fn *id6) {
    struct linux_secret secret = {.rekeys = (uint32_t)number_of(line, " count=")};
    words_of(secret.word, line, " secret=");
    uint32_t words[32] = {0};
    size_t count = words_of(words, line, " laddr=");
    count += words_of(words + count, line, " raddr=");
    words[count++] = (uint32_t)(number_of(line, " lport=") << 16 | number_of(line, " rport="));
    union {
        uint8_t bytes[sizeof(quern_tuple6)];
        quern_tuple4 four;
        quern_tuple6 six;
    } tuple;
    REQUIRE(4 * count == (id4 ? sizeof tuple.four : sizeof tuple.six));
    for (size_t i = 0; i < 4 * count; i++) {
        tuple.bytes[i] = (uint8_t)(words[i / 4] >> (24 - i % 4 * 8));
    }
    uint64_t now = number_of(line, " ns=");
    words_of(words, line, " out=");
    CHECK_EQUAL(id4 ? id4(&secret, &tuple.four, now) : id6(&secret, &tuple.six, now), words[0]);
}

static void check_line(const char *line) {
    static const struct {
        const char *name;
        candidate_fn *transform;
        linux_id4_fn *id4;
        linux_id6_fn *id6;
    } kinds[] = {
        {"half_md4 ", .transform = half_md4}, {"twothirds_md4 ", .transform = twothirds_md4},
        {"md5 ", .transform = md5_transform}, {"sha1 ", .transform = sha1_transform},
        {"md4_isn4 ", .id4 = md4_isn4},       {"md4_isn6 ", .id6 = md4_isn6},
        {"md4_port4 ", .id4 = md4_port4},     {"md4_port6 ", .id6 = md4_port6},
        {"md5_isn4 ", .id4 = md5_isn4},       {"md5_isn6 ", .id6 = md5_isn6},
        {"md5_port4 ", .id4 = md5_port4},     {"md5_port6 ", .id6 = md5_port6},
        {"md5_id4 ", .id4 = md5_id4},         {"md5_id6 ", .id6 = md5_id6},
        {"md4_id4 ", .id4 = md4_id4},         {"sha1_isn4 ", .id4 = sha1_isn4},
    };
    check_case("%.60s", line);
    size_t i = 0;
    while (strncmp(line, kinds[i].name, strlen(kinds[i].name)) != 0) {
        i++;
        REQUIRE(i < COUNT(kinds));
    }
    if (kinds[i].transform) {
        check_transform(line, kinds[i].transform);
    } else {
        check_identifier(line, kinds[i].id4, kinds[i].id6);
    }
}

static void check_file(FILE *file) {
    char line[1024];
    while (fgets(line, sizeof line, file)) {
        if (line[0] != '#') {
            check_line(line);
        }
    }
    fclose(file);
}

static void check_same(candidate_fn *one, const uint32_t *its_block, candidate_fn *other,
                       const uint32_t *other_block, const uint32_t start[8]) {
    uint32_t states[2][8];
    memcpy(states[0], start, sizeof states[0]);
    memcpy(states[1], start, sizeof states[1]);
    CHECK_EQUAL(one(states[0], its_block), other(states[1], other_block));
    CHECK_BYTES(states[0], states[1], sizeof states[0]);
}

static void test_variants_agree(uint64_t seed) {
    seeded rng = {seed};
    uint32_t start[8];
    uint32_t block[32];
    uint32_t schedule[64];
    seeded_fill(&rng, start, sizeof start);
    seeded_fill(&rng, block, sizeof block);
    md5_schedule(schedule, block);
    check_same(md5_transform, block, md5_constants_in_array, block, start);
    check_same(md5_transform, block, md5_prescheduled, schedule, start);
    check_same(arx192_rolled, block, arx192_unrolled, block, start);
    block[6] = block[7] = 0;
    check_same(arx192_rolled, block, arx192_no_tweak, block, start);

    uint32_t both[8];
    memcpy(both, start, sizeof both);
    CHECK_EQUAL(md5_two_at_once(both, block),
                md5_transform(start, block) + md5_transform(start + 4, block + 16));
    CHECK_BYTES(both, start, sizeof both);
}

/* The key stream for a zero key and nonce, as Botan's ChaCha(8) gives it. */
static void test_chacha8(void) {
    uint32_t state[16] = {0};
    chacha8(state, (const uint32_t[8]){0});
    uint8_t bytes[64];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (uint8_t)(state[i / 4] >> i % 4 * 8);
    }
    CHECK_HEX(bytes, "3e00ef2f895f40d67f5bb8e81f09a5a12c840ec3ce9a7f3b181be188ef711a1e"
                     "984ce172b9216f419f445367456d5619314a42a3da86b001387bfdb80e0cfe42");
}

int main(void) {
    FILE *own = fopen(ANSWERS, "r");
    REQUIRE(own);
    check_file(own);
    FILE *published = shared_open("vectors/transforms.txt");
    if (published) {
        check_file(published);
    }
    check_case("variants");
    for (uint64_t seed = 0; seed < 20; seed++) {
        test_variants_agree(seed);
    }
    test_chacha8();
    return check_finish();
}
