/* What the provider offers, derived from the library's table of algorithms. */
#ifndef QUERN_PROVIDER_CATALOG_H
#define QUERN_PROVIDER_CATALOG_H

#include <openssl/core.h>
#include <quern/quern.h>
#include <stdbool.h>

/* OpenSSL does not tell a new context which algorithm it is for, so every offer needs entry points
 * of its own. FOR_SLOTS(X) expands X(row, column) for each of them. */
enum { SLOTS = 64 };
#define SLOT(row, column) (8 * (row) + (column))
#define SLOT_ROW(X, r) X(r, 0) X(r, 1) X(r, 2) X(r, 3) X(r, 4) X(r, 5) X(r, 6) X(r, 7)
#define SLOT_ROWS(X, a, b, c, d) SLOT_ROW(X, a) SLOT_ROW(X, b) SLOT_ROW(X, c) SLOT_ROW(X, d)
#define FOR_SLOTS(X) SLOT_ROWS(X, 0, 1, 2, 3) SLOT_ROWS(X, 4, 5, 6, 7)

#define ENTRY(id, function)                                                                        \
    { OSSL_FUNC_##id, (void (*)(void))(function) }

struct offer {
    char name[32];
    const quern_alg *alg;
    size_t out_len;
    bool xof;
};

struct catalog {
    size_t count;
    struct offer offers[SLOTS];
    OSSL_ALGORITHM algorithms[SLOTS + 1];
};

extern struct catalog digest_catalog, mac_catalog;

/* Call once. False if there are more offers than slots. */
bool fill_catalogs(void);

/* The entry points of a slot, from digest.c and mac.c. */
const OSSL_DISPATCH *digest_functions(size_t slot);
const OSSL_DISPATCH *mac_functions(size_t slot);

#endif
