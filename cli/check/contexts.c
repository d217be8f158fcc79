#include "check/contexts.h"

#include <string.h>

int start_context(quern_ctx *ctx, struct keying keying, struct digest_kind kind) {
    if (keying.purpose) {
        if (kind.alg != quern_alg_find("blake3")) {
            return QUERN_ERR_UNSUPPORTED;
        }
        quern_init_derive_key(ctx, keying.purpose, strlen(keying.purpose), kind.len);
        return 0;
    }
    quern_params params = {.out_len = kind.len};
    if (keying.key) {
        params.key = keying.key->bytes;
        params.key_len = keying.key->len;
    }
    return quern_init(ctx, kind.alg, &params);
}

int contexts_find(struct contexts *contexts, struct digest_kind kind, const quern_ctx **start) {
    size_t index = 0;
    while (index < contexts->count && !same_kind(contexts->kinds[index], kind)) {
        index++;
    }
    if (index == CONTEXTS_MAX) {
        return QUERN_ERR_RANGE;
    }
    if (index == contexts->count) {
        int error = start_context(&contexts->starts[index], contexts->keying, kind);
        if (error) {
            return error;
        }
        contexts->kinds[contexts->count++] = kind;
    }
    *start = &contexts->starts[index];
    return 0;
}

void contexts_clear(struct contexts *contexts) {
    quern_wipe(contexts->starts, contexts->count * sizeof *contexts->starts);
    contexts->count = 0;
}
