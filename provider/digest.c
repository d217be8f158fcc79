/* Digests and XOFs: see provider-digest(7). */
#include "catalog.h"
#include "params.h"

#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/proverr.h>
#include <string.h>

/* From OpenSSL 3.3, whose own algorithms squeeze whichever SHAKE they fetch. A module built with
 * older headers must still serve them after an upgrade. */
#ifndef OSSL_FUNC_DIGEST_SQUEEZE
#define OSSL_FUNC_DIGEST_SQUEEZE 14
#endif

struct digest {
    const struct offer *offer;
    size_t out_len;
    bool squeezing; /* `reader` has replaced `hash` */
    union {
        quern_ctx hash;
        quern_xof reader;
    };
};

static void *digest_new(const struct offer *offer) {
    struct digest *digest = OPENSSL_malloc(sizeof *digest);
    if (digest != NULL) {
        digest->offer = offer;
        digest->out_len = offer->out_len;
        digest->squeezing = false;
    }
    return digest;
}

static void digest_free(void *context) {
    if (context != NULL) {
        quern_wipe(context, sizeof(struct digest));
        OPENSSL_free(context);
    }
}

static void *digest_dup(void *context) { return OPENSSL_memdup(context, sizeof(struct digest)); }

static const OSSL_PARAM *digest_context_params(void *context, void *provider) {
    static const OSSL_PARAM params[] = {OSSL_PARAM_size_t(OSSL_DIGEST_PARAM_XOFLEN, NULL),
                                        OSSL_PARAM_size_t(OSSL_DIGEST_PARAM_SIZE, NULL),
                                        OSSL_PARAM_END};
    (void)context;
    (void)provider;
    return params;
}

static bool allows_out_len(const struct digest *digest) {
    const struct offer *offer = digest->offer;
    if (!offer->xof && digest->out_len != offer->out_len) {
        ERR_raise_data(ERR_LIB_PROV, PROV_R_NOT_XOF_OR_INVALID_LENGTH, "%s gives %zu bytes",
                       offer->name, offer->out_len);
        return false;
    }
    return true;
}

static int digest_set_context_params(void *context, const OSSL_PARAM params[]) {
    struct digest *digest = context;
    const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, OSSL_DIGEST_PARAM_XOFLEN);
    if (param == NULL) {
        param = OSSL_PARAM_locate_const(params, OSSL_DIGEST_PARAM_SIZE);
    }
    if (param != NULL && !OSSL_PARAM_get_size_t(param, &digest->out_len)) {
        ERR_raise(ERR_LIB_PROV, PROV_R_FAILED_TO_GET_PARAMETER);
        return 0;
    }
    return allows_out_len(digest);
}

static int digest_get_context_params(void *context, OSSL_PARAM params[]) {
    const struct digest *digest = context;
    return answer_number(params, OSSL_DIGEST_PARAM_XOFLEN, digest->out_len) &&
           answer_number(params, OSSL_DIGEST_PARAM_SIZE, digest->out_len);
}

static int digest_init(void *context, const OSSL_PARAM params[]) {
    struct digest *digest = context;
    const struct offer *offer = digest->offer;
    digest->out_len = offer->out_len;
    digest->squeezing = false;
    return quern_init(&digest->hash, offer->alg, &(quern_params){.out_len = offer->out_len}) == 0 &&
           (params == NULL || digest_set_context_params(digest, params));
}

static bool takes_input(const struct digest *digest) {
    if (digest->squeezing) {
        ERR_raise_data(ERR_LIB_PROV, PROV_R_INVALID_STATE, "output was already read");
    }
    return !digest->squeezing;
}

static int digest_update(void *context, const unsigned char *in, size_t len) {
    struct digest *digest = context;
    if (!takes_input(digest)) {
        return 0;
    }
    quern_update(&digest->hash, in, len);
    return 1;
}

static int digest_squeeze(void *context, unsigned char *out, size_t *written, size_t len) {
    struct digest *digest = context;
    if (!digest->offer->xof) {
        ERR_raise(ERR_LIB_PROV, PROV_R_NOT_XOF_OR_INVALID_LENGTH);
        return 0;
    }
    if (!digest->squeezing) {
        quern_xof reader;
        if (quern_xof_init(&reader, &digest->hash) != 0) {
            return 0;
        }
        digest->reader = reader;
        digest->squeezing = true;
        quern_wipe(&reader, sizeof reader);
    }
    quern_xof_read(&digest->reader, out, len);
    *written = len;
    return 1;
}

static int digest_final(void *context, unsigned char *out, size_t *written, size_t room) {
    struct digest *digest = context;
    if (room < digest->out_len) {
        ERR_raise(ERR_LIB_PROV, PROV_R_OUTPUT_BUFFER_TOO_SMALL);
        return 0;
    }
    /* Newer OpenSSL carries on after a refused length, and would leave the output part filled. */
    if (!takes_input(digest) || !allows_out_len(digest)) {
        return 0;
    }
    if (digest->offer->xof) {
        return digest_squeeze(digest, out, written, digest->out_len);
    }
    *written = quern_final(&digest->hash, out);
    return 1;
}

static const OSSL_PARAM *digest_gettable_params(void *provider) {
    static const OSSL_PARAM params[] = {OSSL_PARAM_size_t(OSSL_DIGEST_PARAM_BLOCK_SIZE, NULL),
                                        OSSL_PARAM_size_t(OSSL_DIGEST_PARAM_SIZE, NULL),
                                        OSSL_PARAM_int(OSSL_DIGEST_PARAM_XOF, NULL),
                                        OSSL_PARAM_int(OSSL_DIGEST_PARAM_ALGID_ABSENT, NULL),
                                        OSSL_PARAM_END};
    (void)provider;
    return params;
}

static int digest_get_params(const struct offer *offer, OSSL_PARAM params[]) {
    const quern_alg_info *info = quern_alg_describe(offer->alg);
    /* As in OpenSSL's own digests, so that signatures and CMS messages are encoded alike. */
    bool algid_absent = strcmp(info->name, "md5") != 0;
    return answer_number(params, OSSL_DIGEST_PARAM_BLOCK_SIZE, info->block_len) &&
           answer_number(params, OSSL_DIGEST_PARAM_SIZE, offer->out_len) &&
           answer_number(params, OSSL_DIGEST_PARAM_XOF, offer->xof) &&
           answer_number(params, OSSL_DIGEST_PARAM_ALGID_ABSENT, algid_absent);
}

#define DEFINE_SLOT(row, column)                                                                   \
    static void *new_##row##column(void *provider) {                                               \
        (void)provider;                                                                            \
        return digest_new(&digest_catalog.offers[SLOT(row, column)]);                              \
    }                                                                                              \
    static int get_params_##row##column(OSSL_PARAM params[]) {                                     \
        return digest_get_params(&digest_catalog.offers[SLOT(row, column)], params);               \
    }                                                                                              \
    static const OSSL_DISPATCH functions_##row##column[] = {                                       \
        ENTRY(DIGEST_NEWCTX, new_##row##column),                                                   \
        ENTRY(DIGEST_FREECTX, digest_free),                                                        \
        ENTRY(DIGEST_DUPCTX, digest_dup),                                                          \
        ENTRY(DIGEST_INIT, digest_init),                                                           \
        ENTRY(DIGEST_UPDATE, digest_update),                                                       \
        ENTRY(DIGEST_FINAL, digest_final),                                                         \
        ENTRY(DIGEST_SQUEEZE, digest_squeeze),                                                     \
        ENTRY(DIGEST_GETTABLE_PARAMS, digest_gettable_params),                                     \
        ENTRY(DIGEST_GET_PARAMS, get_params_##row##column),                                        \
        ENTRY(DIGEST_SETTABLE_CTX_PARAMS, digest_context_params),                                  \
        ENTRY(DIGEST_SET_CTX_PARAMS, digest_set_context_params),                                   \
        ENTRY(DIGEST_GETTABLE_CTX_PARAMS, digest_context_params),                                  \
        ENTRY(DIGEST_GET_CTX_PARAMS, digest_get_context_params),                                   \
        {0, NULL}};
FOR_SLOTS(DEFINE_SLOT)

#define LIST_SLOT(row, column) functions_##row##column,

const OSSL_DISPATCH *digest_functions(size_t slot) {
    static const OSSL_DISPATCH *const slots[SLOTS] = {FOR_SLOTS(LIST_SLOT)};
    return slots[slot];
}
