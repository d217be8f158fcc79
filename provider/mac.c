/* Keyed modes: see provider-mac(7). */
#include "catalog.h"
#include "params.h"

#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/proverr.h>
#include <string.h>

enum { KEY, SALT, PERSONAL, SETTINGS };

struct setting {
    unsigned char *bytes; /* NULL until it is given */
    size_t len;
};

struct mac {
    const struct offer *offer;
    /* Settings come in any order, and the first block depends on all of them, so they are kept. */
    struct setting settings[SETTINGS];
    size_t out_len;
    bool start_is_current; /* no setting has changed since `start` was made */
    bool has_input;        /* since the last init; until then `hash` is not in use */
    quern_ctx start, hash;
};

static bool store(struct setting *setting, const void *bytes, size_t len) {
    unsigned char *copy = OPENSSL_zalloc(len + 1); /* an empty setting still counts as given */
    if (copy == NULL) {
        return false;
    }
    if (len > 0) {
        memcpy(copy, bytes, len);
    }
    OPENSSL_clear_free(setting->bytes, setting->len);
    *setting = (struct setting){copy, len};
    return true;
}

static void *mac_new(const struct offer *offer) {
    struct mac *mac = OPENSSL_zalloc(sizeof *mac);
    if (mac != NULL) {
        mac->offer = offer;
        mac->out_len = offer->out_len;
    }
    return mac;
}

static void mac_free(void *context) {
    struct mac *mac = context;
    if (mac == NULL) {
        return;
    }
    for (int i = 0; i < SETTINGS; i++) {
        OPENSSL_clear_free(mac->settings[i].bytes, mac->settings[i].len);
    }
    quern_wipe(mac, sizeof *mac);
    OPENSSL_free(mac);
}

static void *mac_dup(void *context) {
    const struct mac *mac = context;
    struct mac *copy = OPENSSL_memdup(mac, sizeof *mac);
    if (copy == NULL) {
        return NULL;
    }
    memset(copy->settings, 0, sizeof copy->settings);
    for (int i = 0; i < SETTINGS; i++) {
        const struct setting *setting = &mac->settings[i];
        if (setting->bytes != NULL && !store(&copy->settings[i], setting->bytes, setting->len)) {
            mac_free(copy);
            return NULL;
        }
    }
    return copy;
}

/* The first entries are in the order of the settings. */
static const OSSL_PARAM settable[] = {OSSL_PARAM_octet_string(OSSL_MAC_PARAM_KEY, NULL, 0),
                                      OSSL_PARAM_octet_string(OSSL_MAC_PARAM_SALT, NULL, 0),
                                      OSSL_PARAM_octet_string(OSSL_MAC_PARAM_CUSTOM, NULL, 0),
                                      OSSL_PARAM_size_t(OSSL_MAC_PARAM_SIZE, NULL), OSSL_PARAM_END};

static const OSSL_PARAM *mac_settable_params(void *context, void *provider) {
    (void)context;
    (void)provider;
    return settable;
}

static int mac_set_params(void *context, const OSSL_PARAM params[]) {
    struct mac *mac = context;
    for (int i = 0; i < SETTINGS; i++) {
        const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, settable[i].key);
        if (param == NULL) {
            continue;
        }
        mac->start_is_current = false;
        if (param->data_type != OSSL_PARAM_OCTET_STRING ||
            !store(&mac->settings[i], param->data, param->data_size)) {
            ERR_raise_data(ERR_LIB_PROV, PROV_R_FAILED_TO_GET_PARAMETER, "%s", param->key);
            return 0;
        }
    }
    const OSSL_PARAM *size = OSSL_PARAM_locate_const(params, OSSL_MAC_PARAM_SIZE);
    if (size != NULL) {
        const quern_alg_info *info = quern_alg_describe(mac->offer->alg);
        size_t len;
        if (!OSSL_PARAM_get_size_t(size, &len) || len < info->min_out_len ||
            len > info->max_out_len) {
            ERR_raise_data(ERR_LIB_PROV, PROV_R_INVALID_OUTPUT_LENGTH, "%s gives %zu to %zu bytes",
                           mac->offer->name, info->min_out_len, info->max_out_len);
            return 0;
        }
        mac->start_is_current &= len == mac->out_len;
        mac->out_len = len;
    }
    return 1;
}

static const OSSL_PARAM *mac_gettable_params(void *context, void *provider) {
    static const OSSL_PARAM params[] = {OSSL_PARAM_size_t(OSSL_MAC_PARAM_SIZE, NULL),
                                        OSSL_PARAM_size_t(OSSL_MAC_PARAM_BLOCK_SIZE, NULL),
                                        OSSL_PARAM_END};
    (void)context;
    (void)provider;
    return params;
}

static int mac_get_params(void *context, OSSL_PARAM params[]) {
    const struct mac *mac = context;
    return answer_number(params, OSSL_MAC_PARAM_SIZE, mac->out_len) &&
           answer_number(params, OSSL_MAC_PARAM_BLOCK_SIZE,
                         quern_alg_describe(mac->offer->alg)->block_len);
}

static bool apply_settings(struct mac *mac) {
    if (mac->start_is_current) {
        return true;
    }
    if (mac->has_input) {
        ERR_raise_data(ERR_LIB_PROV, PROV_R_INVALID_STATE,
                       "a parameter was set in the middle of a message");
        return false;
    }
    const struct setting *settings = mac->settings;
    if (settings[KEY].bytes == NULL) {
        ERR_raise(ERR_LIB_PROV, PROV_R_NO_KEY_SET);
        return false;
    }
    quern_params params = {.key = settings[KEY].bytes,
                           .key_len = settings[KEY].len,
                           .out_len = mac->out_len,
                           .salt = settings[SALT].bytes,
                           .salt_len = settings[SALT].len,
                           .personal = settings[PERSONAL].bytes,
                           .personal_len = settings[PERSONAL].len};
    /* To the library an empty key means no key. HMAC pads it with zeros, so one zero is the same.
     */
    if (params.key_len == 0 && (quern_alg_describe(mac->offer->alg)->flags & QUERN_ALG_HMAC)) {
        params.key_len = 1;
    }
    int error =
        params.key_len == 0 ? QUERN_ERR_KEY : quern_init(&mac->start, mac->offer->alg, &params);
    if (error != 0) {
        ERR_raise_data(ERR_LIB_PROV,
                       error == QUERN_ERR_KEY ? PROV_R_INVALID_KEY_LENGTH : PROV_R_INVALID_DATA,
                       "%s: %s", mac->offer->name, quern_strerror(error));
        return false;
    }
    mac->start_is_current = true;
    return true;
}

static int mac_init(void *context, const unsigned char *key, size_t key_len,
                    const OSSL_PARAM params[]) {
    struct mac *mac = context;
    mac->has_input = false;
    if (params != NULL && !mac_set_params(mac, params)) {
        return 0;
    }
    if (key != NULL) {
        mac->start_is_current = false;
        if (!store(&mac->settings[KEY], key, key_len)) {
            return 0;
        }
    }
    return apply_settings(mac);
}

static int mac_update(void *context, const unsigned char *in, size_t len) {
    struct mac *mac = context;
    if (!apply_settings(mac)) {
        return 0;
    }
    if (!mac->has_input) {
        quern_copy(&mac->hash, &mac->start);
        mac->has_input = true;
    }
    quern_update(&mac->hash, in, len);
    return 1;
}

static int mac_final(void *context, unsigned char *out, size_t *written, size_t room) {
    struct mac *mac = context;
    if (!apply_settings(mac)) {
        return 0;
    }
    if (room < mac->out_len) {
        ERR_raise(ERR_LIB_PROV, PROV_R_OUTPUT_BUFFER_TOO_SMALL);
        return 0;
    }
    *written = quern_final(mac->has_input ? &mac->hash : &mac->start, out);
    return 1;
}

#define DEFINE_SLOT(row, column)                                                                   \
    static void *new_##row##column(void *provider) {                                               \
        (void)provider;                                                                            \
        return mac_new(&mac_catalog.offers[SLOT(row, column)]);                                    \
    }                                                                                              \
    static const OSSL_DISPATCH functions_##row##column[] = {                                       \
        ENTRY(MAC_NEWCTX, new_##row##column),                                                      \
        ENTRY(MAC_FREECTX, mac_free),                                                              \
        ENTRY(MAC_DUPCTX, mac_dup),                                                                \
        ENTRY(MAC_INIT, mac_init),                                                                 \
        ENTRY(MAC_UPDATE, mac_update),                                                             \
        ENTRY(MAC_FINAL, mac_final),                                                               \
        ENTRY(MAC_SETTABLE_CTX_PARAMS, mac_settable_params),                                       \
        ENTRY(MAC_SET_CTX_PARAMS, mac_set_params),                                                 \
        ENTRY(MAC_GETTABLE_CTX_PARAMS, mac_gettable_params),                                       \
        ENTRY(MAC_GET_CTX_PARAMS, mac_get_params),                                                 \
        {0, NULL}};
FOR_SLOTS(DEFINE_SLOT)

#define LIST_SLOT(row, column) functions_##row##column,

const OSSL_DISPATCH *mac_functions(size_t slot) {
    static const OSSL_DISPATCH *const slots[SLOTS] = {FOR_SLOTS(LIST_SLOT)};
    return slots[slot];
}
