/* Reading a checksum file of any form, in constant memory. The reader touches nothing but the
 * stream it is given (fmemopen serves for a buffer), and prints nothing. */
#ifndef QUERN_CLI_MANIFEST_READER_H
#define QUERN_CLI_MANIFEST_READER_H

#include "manifest/algorithm.h"

#include <stdint.h>
#include <stdio.h>

enum { MANIFEST_MAX_LINE = 1 << 20, MANIFEST_MAX_DIGESTS = 8 };

struct manifest_options {
    /* The manifest's own path, or NULL. It may name the algorithm, and a bare digest's file. */
    const char *path;
    /* The file that a bare digest is for, if not the one that `path` suggests. */
    const char *bare_name;
    /* For untagged lines. It takes the place of the path and the length rule. */
    struct algorithm_rule rule;
    /* For the drop-in names: GNU and tagged lines only, and only of the rule's family. */
    bool drop_in;
};

struct manifest_digest {
    struct digest_kind kind;
    const uint8_t *bytes;
};

/* Its pointers last until the next call on the reader. */
struct manifest_entry {
    uint64_t line;          /* from 1; 0 for a failure of the whole file */
    const char *cause;      /* of MANIFEST_MALFORMED and MANIFEST_FAILED; safe to print */
    const char *name;       /* unescaped, never empty */
    const char *other_name; /* what the line may mean if `name` does not exist, or NULL */
    char mode;              /* ' ' or '*'; under RULE_SHA3SUM also 'U' or '^' */
    bool tagged;            /* the entry names its algorithm */
    bool by_length;         /* only the digest's length suggests the algorithm */
    bool has_size;
    uint64_t size;
    size_t digest_count;
    struct manifest_digest digests[MANIFEST_MAX_DIGESTS];
};

enum manifest_event {
    MANIFEST_ENTRY,
    MANIFEST_MALFORMED, /* a bad line; reading goes on */
    MANIFEST_FAILED,    /* the rest cannot be read; MANIFEST_END follows */
    MANIFEST_END
};

/* What the file has turned out to be, complete at MANIFEST_END. Lines can be appended to a file
 * that is not `utf16`, `clearsigned` or `foreign`. */
struct manifest_traits {
    bool zero, crlf, utf16, clearsigned;
    bool foreign; /* it has a bare digest, or a form that spans lines or has a header */
};

struct manifest_reader;

/* NULL if memory is short. The stream stays the caller's to close. */
struct manifest_reader *manifest_open(FILE *in, const struct manifest_options *options);
enum manifest_event manifest_next(struct manifest_reader *reader, struct manifest_entry *entry);
struct manifest_traits manifest_traits(const struct manifest_reader *reader);
void manifest_close(struct manifest_reader *reader);

#endif
