#include "check/shard_gaps.h"

#include "io/memory.h"
#include "io/shard.h"
#include "text/message.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Each name after a list's first halves the odds that its names share a shard by chance. */
enum { SAMPLE_SIZE = 24, LEAST_EVIDENCE = 12, MAX_SHARDS = 4096 };

struct sample {
    size_t count;
    char *names[SAMPLE_SIZE];
};

struct shard_gaps {
    bool inferred;
    uint32_t shard_count; /* 0 if the lists are not shards */
    bool covered[MAX_SHARDS + 1];
    uint64_t unlisted[MAX_SHARDS + 1];
    size_t list_count;
    struct sample samples[];
};

struct shard_gaps *shard_gaps_open(size_t list_count) {
    struct shard_gaps *gaps =
        must_allocate_zeroed(sizeof *gaps + list_count * sizeof *gaps->samples);
    gaps->list_count = list_count;
    return gaps;
}

void shard_gaps_listed(struct shard_gaps *gaps, size_t list, const char *name) {
    struct sample *sample = &gaps->samples[list];
    if (sample->count == 0 ||
        (sample->count < SAMPLE_SIZE && strcmp(sample->names[sample->count - 1], name) != 0)) {
        sample->names[sample->count++] = must_have(strdup(name));
    }
}

static bool lists_are_shards(const struct shard_gaps *gaps, uint32_t count) {
    size_t evidence = 0;
    for (const struct sample *sample = gaps->samples; sample < gaps->samples + gaps->list_count;
         sample++) {
        for (size_t i = 1; i < sample->count; i++, evidence++) {
            if (shard_of(sample->names[i], count) != shard_of(sample->names[0], count)) {
                return false;
            }
        }
    }
    return evidence >= LEAST_EVIDENCE;
}

/* The largest count, since shards of N are also parts of shards of N's divisors. */
static void infer_shards(struct shard_gaps *gaps) {
    gaps->inferred = true;
    for (uint32_t count = MAX_SHARDS; count > 1 && gaps->shard_count == 0; count--) {
        gaps->shard_count = lists_are_shards(gaps, count) ? count : 0;
    }
    for (size_t list = 0; gaps->shard_count && list < gaps->list_count; list++) {
        if (gaps->samples[list].count > 0) {
            gaps->covered[shard_of(gaps->samples[list].names[0], gaps->shard_count)] = true;
        }
    }
}

void shard_gaps_unlisted(struct shard_gaps *gaps, const char *name) {
    if (!gaps->inferred) {
        infer_shards(gaps);
    }
    if (gaps->shard_count) {
        gaps->unlisted[shard_of(name, gaps->shard_count)]++;
    }
}

void shard_gaps_report(const struct shard_gaps *gaps) {
    for (uint32_t shard = 1; shard <= gaps->shard_count; shard++) {
        if (gaps->unlisted[shard] > 0 && !gaps->covered[shard]) {
            report("shard %" PRIu32 "/%" PRIu32
                   " is missing: no list covers it, and it has %" PRIu64 " of the added files",
                   shard, gaps->shard_count, gaps->unlisted[shard]);
        }
    }
}

void shard_gaps_close(struct shard_gaps *gaps) {
    for (size_t list = 0; list < gaps->list_count; list++) {
        for (size_t i = 0; i < gaps->samples[list].count; i++) {
            free(gaps->samples[list].names[i]);
        }
    }
    free(gaps);
}
