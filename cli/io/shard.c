#include "io/shard.h"

#include "io/path.h"
#include "text/options.h"

#include <quern/quern.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SHARDS = 1000000 };

/* Open MPI comes first: under Slurm, mpirun's ranks inherit the variables of a single task. */
static const struct {
    const char *rank, *size;
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"PMI_RANK", "PMI_SIZE"},
    /* SLURM_NTASKS is also set in the batch script itself, which is one process and not N. */
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
};

static bool set_shard(struct shard *shard, const char *index_text, const char *count_text,
                      uint64_t first) {
    uint64_t index, count;
    if (!parse_count(&index, index_text) || !parse_count(&count, count_text) || index < first ||
        index - first >= count || count > MAX_SHARDS) {
        return false;
    }
    *shard = (struct shard){(uint32_t)(index - first + 1), (uint32_t)count, first == 0};
    return true;
}

static const char *shard_from_launcher(struct shard *shard) {
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++) {
        const char *rank = getenv(launchers[i].rank);
        const char *size = getenv(launchers[i].size);
        if (rank && size) {
            return set_shard(shard, rank, size, 0) ? NULL
                                                   : "the launcher's rank or size is invalid";
        }
    }
    return "no rank is set: start the command with mpirun or srun";
}

const char *shard_parse(struct shard *shard, const char *text) {
    if (strcmp(text, "auto") == 0) {
        return shard_from_launcher(shard);
    }
    char index[24] = "";
    size_t len = strcspn(text, "/");
    if (text[len] == '/' && len < sizeof index &&
        set_shard(shard, memcpy(index, text, len), text + len + 1, 1)) {
        return NULL;
    }
    return "expected 'auto' or K/N, with K from 1 to N and N up to 1000000";
}

uint32_t shard_of(const char *name, uint32_t count) {
    /* Nodes may run different releases, so this rule must never change. */
    static const uint8_t key[16] = {0};
    name = without_dot_slash(name);
    return (uint32_t)(quern_siphash(key, name, strlen(name)) % count) + 1;
}

bool shard_owns(const struct shard *shard, const char *name) {
    return shard->count <= 1 || shard_of(name, shard->count) == shard->index;
}
