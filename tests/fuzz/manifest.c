/* Feeds the manifest reader any bytes. The first byte picks the manifest's name and the rule.
 * Every entry must be well formed, and must read back the same once the writer has written it. */
#include <stdlib.h>
#include <string.h>

#include "manifest/reader.h"
#include "manifest/writer.h"
#include "support/check.h"

static void check_reads_back(const struct manifest_entry *entry, struct manifest_digest digest,
                             bool zero) {
    char tag[TAG_SIZE];
    digest_tag(tag, digest.kind);
    char *text = NULL;
    size_t len = 0;
    FILE *out = open_memstream(&text, &len);
    REQUIRE(out);
    write_line(out, &(struct line_style){.tag = tag, .zero = zero}, digest.bytes, digest.kind.len,
               entry->name);
    REQUIRE(fclose(out) == 0);

    FILE *in = fmemopen(text, len, "r");
    REQUIRE(in);
    struct manifest_reader *reader = manifest_open(in, &(struct manifest_options){0});
    struct manifest_entry again;
    REQUIRE(manifest_next(reader, &again) == MANIFEST_ENTRY);
    REQUIRE(strcmp(again.name, entry->name) == 0);
    REQUIRE(again.digest_count == 1 && again.digests->kind.alg == digest.kind.alg);
    REQUIRE(again.digests->kind.len == digest.kind.len);
    REQUIRE(memcmp(again.digests->bytes, digest.bytes, digest.kind.len) == 0);
    REQUIRE(manifest_next(reader, &again) == MANIFEST_END);
    manifest_close(reader);
    fclose(in);
    free(text);
}

static void check_entry(const struct manifest_entry *entry) {
    REQUIRE(entry->line >= 1 && entry->name[0]);
    REQUIRE(entry->digest_count >= 1 && entry->digest_count <= MANIFEST_MAX_DIGESTS);
    for (size_t i = 0; i < entry->digest_count; i++) {
        struct digest_kind kind = entry->digests[i].kind;
        const quern_alg_info *info = quern_alg_describe(kind.alg);
        REQUIRE(kind.len >= info->min_out_len && kind.len <= info->max_out_len);
        check_reads_back(entry, entry->digests[i], false);
        check_reads_back(entry, entry->digests[i], true);
    }
}

/* A message may quote the manifest, but must not pass its control characters to a terminal. */
static void check_cause(const char *cause) {
    REQUIRE(cause[0]);
    for (; *cause; cause++) {
        REQUIRE((unsigned char)*cause >= ' ' && *cause != 0x7f);
    }
}

static struct manifest_options options_from(unsigned choice) {
    static const char *const paths[] = {NULL, "SUMS", "dl/x.iso.sha256", "B2SUMS.txt"};
    static const char *const words[] = {"", "", "md5", "sha256", "b2", "b3", "sha3", "sha3"};
    const char *word = words[choice / 4 % 8];
    struct manifest_options options = {.path = paths[choice % 4]};
    if (word[0]) {
        options.rule = rule_from_word(word, strlen(word));
        options.drop_in = choice & 32;
    }
    if (choice / 4 % 8 == 7) {
        options.rule.type = RULE_SHA3SUM;
    }
    return options;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2) {
        return 0;
    }
    struct manifest_options options = options_from(data[0]);
    FILE *in = fmemopen((void *)(data + 1), size - 1, "r");
    REQUIRE(in);
    struct manifest_reader *reader = manifest_open(in, &options);
    REQUIRE(reader);
    struct manifest_entry entry;
    size_t events = 0;
    bool failed = false;
    for (enum manifest_event event; (event = manifest_next(reader, &entry)) != MANIFEST_END;) {
        REQUIRE(!failed && ++events <= size);
        failed = event == MANIFEST_FAILED;
        if (event == MANIFEST_ENTRY) {
            check_entry(&entry);
        } else {
            check_cause(entry.cause);
        }
    }
    manifest_close(reader);
    fclose(in);
    return 0;
}
