/* first_call ENTRY [portable]: makes one entry point the process's first hash, for test_cpus.py to
 * watch which code runs. */
#include <quern/quern.h>
#include <string.h>

#include "support/check.h"

enum { MESSAGES = 16, LEN = 16384 };

int main(int argc, char **argv) {
    static const uint8_t zeros[LEN];
    static quern_ctx contexts[MESSAGES];
    static uint8_t out[LEN];
    REQUIRE(argc >= 2);
    const char *entry = argv[1];
    if (argc > 2) {
        quern_cpu_allow(0);
    }
    const quern_alg *alg = quern_alg_find("blake3");
    if (strcmp(entry, "hash") == 0) {
        return !quern_hash(alg, out, zeros, LEN);
    }
    if (strcmp(entry, "highway") == 0) {
        return !quern_highway64(zeros, zeros, LEN);
    }

    quern_ctx *ctx[MESSAGES];
    void *outs[MESSAGES];
    quern_buf in[MESSAGES];
    for (size_t i = 0; i < MESSAGES; i++) {
        ctx[i] = &contexts[i];
        REQUIRE(quern_init(ctx[i], strstr(entry, "md5") ? quern_alg_find("md5") : alg, NULL) == 0);
        outs[i] = out + 32 * i;
        in[i] = (quern_buf){zeros, LEN};
    }
    if (strcmp(entry, "update") == 0) {
        quern_update(contexts, zeros, LEN);
    } else if (strcmp(entry, "md5-batch") == 0) {
        quern_batch(contexts, out, in, MESSAGES);
    } else if (strcmp(entry, "md5-update-many") == 0) {
        quern_update_many(ctx, in, MESSAGES);
    } else if (strcmp(entry, "md5-final-many") == 0) {
        quern_final_many(ctx, outs, MESSAGES);
    } else {
        quern_subtree_result subtree;
        REQUIRE(strcmp(entry, "subtree") == 0);
        REQUIRE(quern_subtree(contexts, &subtree, zeros, LEN, 0) == 0);
    }
    return 0;
}
