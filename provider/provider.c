/* The module's entry point. */
#include "catalog.h"
#include "params.h"

#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>

static const OSSL_PARAM *gettable_params(void *provider) {
    static const OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
                                        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
                                        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, NULL, 0),
                                        OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
                                        OSSL_PARAM_END};
    (void)provider;
    return params;
}

static int get_params(void *provider, OSSL_PARAM params[]) {
    (void)provider;
    return answer_text(params, OSSL_PROV_PARAM_NAME, "Quern") &&
           answer_text(params, OSSL_PROV_PARAM_VERSION, quern_version()) &&
           answer_text(params, OSSL_PROV_PARAM_BUILDINFO, quern_version()) &&
           answer_number(params, OSSL_PROV_PARAM_STATUS, 1);
}

static const OSSL_ALGORITHM *query_operation(void *provider, int operation, int *no_cache) {
    (void)provider;
    *no_cache = 0;
    switch (operation) {
    case OSSL_OP_DIGEST:
        return digest_catalog.algorithms;
    case OSSL_OP_MAC:
        return mac_catalog.algorithms;
    default:
        return NULL;
    }
}

static bool catalogs_filled;

static void fill_once(void) { catalogs_filled = fill_catalogs(); }

QUERN_API int OSSL_provider_init(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in,
                                 const OSSL_DISPATCH **out, void **provctx) {
    static const OSSL_DISPATCH functions[] = {ENTRY(PROVIDER_GETTABLE_PARAMS, gettable_params),
                                              ENTRY(PROVIDER_GET_PARAMS, get_params),
                                              ENTRY(PROVIDER_QUERY_OPERATION, query_operation),
                                              {0, NULL}};
    /* Several library contexts may load the module at the same time. */
    static CRYPTO_ONCE once = CRYPTO_ONCE_STATIC_INIT;
    (void)handle;
    (void)in;
    *out = functions;
    *provctx = NULL;
    return CRYPTO_THREAD_run_once(&once, fill_once) && catalogs_filled;
}
