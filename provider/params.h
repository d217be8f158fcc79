/* Answers to OpenSSL's get_params calls. Each succeeds if the parameter was not asked for. */
#ifndef QUERN_PROVIDER_PARAMS_H
#define QUERN_PROVIDER_PARAMS_H

#include <openssl/params.h>
#include <stdbool.h>

static inline bool answer_number(OSSL_PARAM params[], const char *name, size_t value) {
    OSSL_PARAM *param = OSSL_PARAM_locate(params, name);
    return param == NULL || OSSL_PARAM_set_size_t(param, value);
}

static inline bool answer_text(OSSL_PARAM params[], const char *name, const char *value) {
    OSSL_PARAM *param = OSSL_PARAM_locate(params, name);
    return param == NULL || OSSL_PARAM_set_utf8_ptr(param, value);
}

#endif
