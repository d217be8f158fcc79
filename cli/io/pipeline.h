/* The reading pipeline: names go in, digests come out in the same order.
 *
 * One thread makes every call and runs every callback, except a block_hasher. Callbacks run inside
 * pipeline_submit and pipeline_drain, and must call neither. Memory is bounded, so a submit may
 * first hash and deliver earlier jobs. Threads start only once there is work for them. The
 * pipeline prints nothing but the progress bar; with no memory left at all it ends the process. */
#ifndef QUERN_CLI_IO_PIPELINE_H
#define QUERN_CLI_IO_PIPELINE_H

#include <quern/quern.h>
#include <stdbool.h>
#include <sys/stat.h>

enum {
    PIPELINE_MAX_THREADS = 256,
    PIPELINE_MAX_HASHES = 64,     /* in one job */
    PIPELINE_MAX_BLOCK = 16 << 20 /* bytes */
};

/* Errors are errno values or one of these. */
enum { READ_SHRANK = -1, READ_REPLACED = -2, READ_BUSY = -3, READ_DECLINED = -4 };
const char *pipeline_strerror(int error);

/* Cuts a file into blocks, the last of which may be short. An empty file has none. */
struct block_plan {
    size_t block_len;
    /* Each block's digest continues from `start`... */
    const quern_ctx *start;
    /* ...or, if that is NULL, this writes n digests of `digest_len` bytes. It runs on any thread,
     * and one call may hold blocks of several files. */
    void (*block_hasher)(const void *arg, void *out, const quern_buf *blocks, size_t n);
    const void *arg;
    size_t digest_len;
    /* If not 0, zeros fill a short last block as in ZFS: a file's only block to a multiple of this,
     * which must divide block_len, and any other to block_len. */
    size_t pad_to;
    bool skip_bad_blocks; /* a read error in a regular file spoils one block, not the job */
    bool skip_final_stat; /* saves a system call, but `changed` may then miss a change */
    bool drop_cache;      /* ask the system to read from the disk and not from its cache */
};

enum glance { GLANCE_DECLINE, GLANCE_READ, GLANCE_REFUSE_WRITERS /* and read */ };

/* The struct, its path, the `starts` array and the payload are copied. The contexts and the plan
 * must last until the job is delivered; jobs that point to the same ones share lanes. */
struct job {
    const char *path; /* NULL makes a note: nothing is read, and it is delivered in its turn */
    bool is_stdin;    /* read standard input; `path` is only a label */
    bool walked; /* a walk saw a regular file: saves a system call, and anything else is refused */

    /* Set one of `starts`, `blocks` and `consume`. */
    const quern_ctx *const *starts; /* one digest of the whole file from each */
    size_t start_count;
    bool keep_contexts; /* deliver the contexts, not their digests */

    const struct block_plan *blocks;
    const struct stat *known; /* with `blocks`: the file's stat if it is at hand, or NULL */
    uint64_t first_block;     /* with `blocks`, in a regular file: those before it are not read */
    uint64_t block_count;     /* likewise, how many to read; 0 reads to the end */
    bool refuse_writers;      /* with `blocks`: fail with READ_BUSY if system_has_writers says so */
    /* With `blocks` and `walked`, in place of the four above. It saves a small file the stat by
     * name, which costs as much as reading it. The file is opened, and read if it has at most one
     * block and this agrees, on any thread. If not, the job fails with READ_DECLINED. */
    enum glance (*glance)(const void *payload, const struct stat *status);

    /* Receives the file's bytes in order, when the job's turn comes. For filters: it is serial. */
    void (*consume)(void *payload, const uint8_t *data, size_t len);

    const void *payload; /* the caller's own record; the copy is aligned for any type */
    size_t payload_len;
};

/* Valid during the callback. */
struct job_result {
    const char *path; /* NULL for a note */
    void *payload;
    int error;                 /* if not 0 there are no digests; discard any blocks delivered */
    bool opened;               /* the error, if any, came from reading */
    uint64_t size;             /* bytes read; in a block job, the offset reached */
    const uint8_t *digests;    /* one after another, quern_out_len(starts[i]) bytes each */
    const quern_ctx *contexts; /* with keep_contexts */

    /* Block jobs only, when the file was opened. */
    const struct stat *before, *after;
    bool changed; /* its identity, size, mtime or ctime moved between submission and the end */
};

/* Consecutive blocks of one file. Runs arrive in order, before the file's job_result. */
struct block_run {
    const char *path;
    void *payload;
    const struct stat *before;
    uint64_t first; /* index of the first block */
    size_t count;
    uint64_t bytes; /* of the file in this run, without padding */
    const uint8_t *digests;
    int error; /* with skip_bad_blocks: these blocks could not be read, and have no digests */
};

enum disk_kind { DISK_DETECT, DISK_SPINNING, DISK_SOLID };

/* Zero is the default for every field but on_result. */
struct pipeline_options {
    unsigned threads;
    enum disk_kind disk;
    bool progress; /* show the bar if standard error is a terminal */
    void (*on_result)(void *user, const struct job_result *result);
    void (*on_blocks)(void *user, const struct block_run *run);
    void *user;
};

/* Reads "auto", "hdd" or "ssd", the values of every command's --disk. */
bool disk_kind_parse(const char *text, enum disk_kind *kind);

struct pipeline;

/* Open long-lived files first: the pipeline leaves only three descriptors for its caller. */
struct pipeline *pipeline_open(const struct pipeline_options *options);
void pipeline_submit(struct pipeline *pipeline, const struct job *job);
/* Returns once every job so far is delivered. More may follow. */
void pipeline_drain(struct pipeline *pipeline);
/* Drops every job not yet delivered, and all later ones. A callback may call it. */
void pipeline_cancel(struct pipeline *pipeline);
/* Drains and frees. */
void pipeline_close(struct pipeline *pipeline);

#endif
