#include "measure/verify.h"

#include "measure/known_answers.h"
#include "text/encode.h"

#include <stdio.h>
#include <string.h>

/* One message in PHASES is the known one, and the rest are decoys, so mixing up lanes shows. */
enum { MAX_MESSAGES = 129, PHASES = 3 };

struct trial {
    const quern_alg *alg;
    quern_ctx start;
    bool start_is_default;
    size_t len, out_len;
    uint8_t expected[QUERN_MAX_DIGEST];
};

static uint8_t key[KNOWN_MAX_KEY];
static uint8_t message[KNOWN_MAX_MESSAGE + MAX_MESSAGES];

static void fill_inputs(void) {
    for (size_t i = 0; i < sizeof key; i++) {
        key[i] = (uint8_t)(0xa5 + 13 * i);
    }
    for (size_t i = 0; i < sizeof message; i++) {
        message[i] = (uint8_t)(i % 251);
    }
}

static bool is_right(const struct trial *trial, const uint8_t *digest) {
    return memcmp(digest, trial->expected, trial->out_len) == 0;
}

static bool one_shot_passes(const struct trial *trial) {
    uint8_t digest[QUERN_MAX_DIGEST] = {0};
    return quern_hash(trial->alg, digest, message, trial->len) == trial->out_len &&
           is_right(trial, digest);
}

static bool stream_passes(const struct trial *trial) {
    uint8_t digest[QUERN_MAX_DIGEST] = {0};
    quern_ctx ctx = trial->start;
    size_t cut = trial->len / 3;
    quern_update(&ctx, message, cut);
    quern_update(&ctx, message + cut, trial->len - cut);
    return quern_final(&ctx, digest) == trial->out_len && is_right(trial, digest);
}

static bool direct_call_passes(const struct trial *trial, const char *name) {
    uint64_t words[4] = {0};
    if (strcmp(name, "siphash") == 0) {
        words[0] = quern_siphash(key, message, trial->len);
    } else if (strcmp(name, "siphash13") == 0) {
        words[0] = quern_siphash13(key, message, trial->len);
    } else if (strcmp(name, "highway64") == 0) {
        words[0] = quern_highway64(key, message, trial->len);
    } else if (strcmp(name, "highway128") == 0) {
        quern_highway128(words, key, message, trial->len);
    } else if (strcmp(name, "highway256") == 0) {
        quern_highway256(words, key, message, trial->len);
    } else {
        return true;
    }
    uint8_t digest[QUERN_MAX_DIGEST] = {0};
    for (size_t i = 0; i < sizeof words; i++) {
        digest[i] = (uint8_t)(words[i / 8] >> (i % 8 * 8));
    }
    return is_right(trial, digest);
}

typedef void hash_many(const struct trial *trial, uint8_t *out, const quern_buf *in, size_t count);

static void as_batch(const struct trial *trial, uint8_t *out, const quern_buf *in, size_t count) {
    quern_batch(&trial->start, out, in, count);
}

static void as_streams(const struct trial *trial, uint8_t *out, const quern_buf *in, size_t count) {
    static quern_ctx contexts[MAX_MESSAGES];
    quern_ctx *streams[MAX_MESSAGES] = {0};
    void *digests[MAX_MESSAGES] = {0};
    for (size_t i = 0; i < count; i++) {
        contexts[i] = trial->start;
        streams[i] = &contexts[i];
        digests[i] = out + i * trial->out_len;
    }
    quern_update_many(streams, in, count);
    quern_final_many(streams, digests, count);
}

static bool many_pass(const struct trial *trial, hash_many *hash, size_t count) {
    static uint8_t digests[MAX_MESSAGES * QUERN_MAX_DIGEST];
    quern_buf in[MAX_MESSAGES];
    for (size_t phase = 0; phase < PHASES; phase++) {
        for (size_t i = 0; i < count; i++) {
            in[i] = (quern_buf){i % PHASES == phase ? message : message + 1 + i, trial->len};
        }
        memset(digests, 0, count * trial->out_len);
        hash(trial, digests, in, count);
        for (size_t i = phase; i < count; i += PHASES) {
            if (!is_right(trial, digests + i * trial->out_len)) {
                return false;
            }
        }
    }
    return true;
}

/* NULL if every call gives the answer. */
static const char *failing_call(const struct trial *trial, size_t count) {
    if (!stream_passes(trial)) {
        return "stream";
    }
    if (trial->start_is_default && !one_shot_passes(trial)) {
        return "one-shot call";
    }
    if (!direct_call_passes(trial, quern_alg_describe(trial->alg)->name)) {
        return "direct call";
    }
    if (!many_pass(trial, as_batch, count)) {
        return "batch";
    }
    return many_pass(trial, as_streams, count) ? NULL : "many streams";
}

static void try_answer(struct verdict *verdict, const struct known_answer *answer, size_t count) {
    bool derives = answer == &derive_key_answer;
    struct trial trial = {.alg = quern_alg_find(answer->alg),
                          .len = answer->message_len,
                          .out_len = strlen(answer->digest) / 2};
    trial.start_is_default =
        !derives && !answer->key_len && trial.out_len == quern_alg_describe(trial.alg)->out_len;
    hex_decode(trial.expected, answer->digest, 2 * trial.out_len);
    quern_params params = {
        .key = answer->key_len ? key : NULL, .key_len = answer->key_len, .out_len = trial.out_len};
    int error = 0;
    if (derives) {
        quern_init_derive_key(&trial.start, KNOWN_PURPOSE, strlen(KNOWN_PURPOSE), trial.out_len);
    } else {
        error = quern_init(&trial.start, trial.alg, &params);
    }
    const char *call = error ? quern_strerror(error) : failing_call(&trial, count);
    verdict->answers++;
    if (call && !verdict->fault[0]) {
        const char *mode = answer->key_len ? "keyed" : "plain";
        snprintf(verdict->fault, sizeof verdict->fault, "%s, %s, %zu bytes", call,
                 derives ? "derive-key" : mode, trial.len);
    }
}

struct verdict verify_algorithm(const quern_alg *alg, unsigned lanes) {
    fill_inputs();
    struct verdict verdict = {0};
    size_t count = lanes < MAX_MESSAGES / 2 ? 2 * lanes + 1 : MAX_MESSAGES;
    const quern_alg_info *info = quern_alg_describe(alg);
    bool tried_a_key = false;
    for (const struct known_answer *answer = known_answers; answer->alg; answer++) {
        if (strcmp(answer->alg, info->name) == 0) {
            try_answer(&verdict, answer, count);
            tried_a_key |= answer->key_len > 0;
        }
    }
    if (strcmp(derive_key_answer.alg, info->name) == 0) {
        try_answer(&verdict, &derive_key_answer, count);
    }
    if (verdict.answers == 0 || (info->max_key_len > 0 && !tried_a_key)) {
        snprintf(verdict.fault, sizeof verdict.fault, "a known answer is missing");
    }
    return verdict;
}
