#include "catalog.h"

#include <openssl/evp.h>
#include <stdio.h>
#include <string.h>

struct catalog digest_catalog, mac_catalog;

static bool add(struct catalog *catalog, const OSSL_DISPATCH *(*functions)(size_t),
                const char *suffix, struct offer offer) {
    size_t slot = catalog->count;
    const char *name = quern_alg_describe(offer.alg)->name;
    int len = snprintf(offer.name, sizeof offer.name, "%s%s", name, suffix);
    if (slot == SLOTS || (size_t)len >= sizeof offer.name) {
        return false;
    }
    catalog->offers[slot] = offer;
    catalog->algorithms[slot] = (OSSL_ALGORITHM){.algorithm_names = catalog->offers[slot].name,
                                                 .property_definition = "provider=quern",
                                                 .implementation = functions(slot)};
    catalog->count++;
    return true;
}

static bool add_digest(const quern_alg *alg, const char *suffix, size_t out_len, bool xof) {
    struct offer offer = {.alg = alg, .out_len = out_len, .xof = xof};
    return add(&digest_catalog, digest_functions, suffix, offer);
}

static bool add_digests(const quern_alg *alg) {
    const quern_alg_info *info = quern_alg_describe(alg);
    quern_ctx unkeyed;
    if (quern_init(&unkeyed, alg, NULL) != 0) {
        return true;
    }
    /* OpenSSL has these names too, and may pick either provider: keep its default lengths. */
    if (strcmp(info->name, "shake128") == 0) {
        return add_digest(alg, "", 16, true);
    }
    if (strcmp(info->name, "shake256") == 0) {
        return add_digest(alg, "", 32, true);
    }
    /* Callers size their buffers by EVP_MAX_MD_SIZE, so a longer digest would overrun them. */
    if (info->out_len > EVP_MAX_MD_SIZE) {
        return info->min_out_len > 64 || add_digest(alg, "-512", 64, false);
    }
    /* HMAC and the key derivation functions refuse an XOF, so that form has its own name. */
    if ((info->flags & QUERN_ALG_XOF) && !add_digest(alg, "-xof", info->out_len, true)) {
        return false;
    }
    return add_digest(alg, "", info->out_len, false);
}

static bool add_mac(const quern_alg *alg) {
    const quern_alg_info *info = quern_alg_describe(alg);
    if (info->max_key_len == 0) {
        return true;
    }
    /* OpenSSL's own SIPHASH defaults to the 128-bit function, and must not be displaced. */
    const char *suffix = strcmp(info->name, "siphash") == 0 ? "24" : "";
    struct offer offer = {.alg = alg, .out_len = info->out_len};
    return add(&mac_catalog, mac_functions, suffix, offer);
}

bool fill_catalogs(void) {
    for (size_t i = 0; quern_alg_at(i) != NULL; i++) {
        if (!add_digests(quern_alg_at(i)) || !add_mac(quern_alg_at(i))) {
            return false;
        }
    }
    return true;
}
