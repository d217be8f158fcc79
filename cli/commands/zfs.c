#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "blocks/checksum.h"
#include "blocks/shell.h"
#include "command.h"
#include "text/encode.h"
#include "text/json.h"
#include "text/key.h"
#include "text/message.h"
#include "text/quote.h"

static const char help[] =
    "Usage: quern zfs -a ALG [OPTION]... [FILE]...\n"
    "Print the checksum that ZFS gives each record of a file, as zdb shows it,\n"
    "with the record's offset and the file's name. Records are padded as ZFS pads\n"
    "them. With no FILE, or when FILE is -, read standard input.\n"
    "\n"
    "  -a, --algorithm=ALG      fletcher2, fletcher4, sha256, sha512, skein, edonr\n"
    "                           or blake3; the last three need the pool's salt\n"
    "      --salt=HEX           the salt as 64 hex digits; other users can see it\n"
    "      --salt-file=FILE     the salt as 32 bytes, 64 hex digits or zdb's line\n"
    "      --byteswap           a big-endian host wrote the blocks\n"
    "      --record-size=SIZE   a power of two from 512 to 16M (default 128K)\n"
    "      --block              each FILE is one physical block, as from zdb -R\n" SHARED_HELP "\n"
    "Exit status:\n"
    "0 on success, 1 if a file could not be read or is no block, 2 on wrong usage.\n"
    "\n"
    "Examples:\n"
    "  quern zfs -a fletcher4 disk.img\n"
    "  zdb -R tank 0:149000:200:r | quern zfs -a skein --salt-file salt --block\n";

struct zfs_run {
    struct shared_options shared;
    const quern_zfs_info *info;
    const char *salt_hex, *salt_file;
    quern_zfs_order order;
    size_t record_len;
    bool whole; /* --block */

    quern_zfs zfs;
    quern_zfs_sum only_block;
    struct pipeline *pipeline;
    int status;
};

static bool parse_salt(uint8_t salt[SALT_LEN], const char *text) {
    const char *label = strstr(text, "checksum_salt");
    if (label && strchr(label, '=')) {
        text = strchr(label, '=') + 1;
    }
    text += strspn(text, " \t\r\n");
    size_t digits = hex_span(text, strlen(text));
    const char *rest = text + digits + strspn(text + digits, " \t\r\n");
    return digits == 2 * SALT_LEN && (label || *rest == '\0') && hex_decode(salt, text, digits);
}

static bool read_salt(uint8_t salt[SALT_LEN], const char *path) {
    struct key file;
    bool valid = read_key_file(&file, path, 1, KEY_MAX);
    if (valid && file.len == SALT_LEN) {
        memcpy(salt, file.bytes, SALT_LEN);
    } else if (valid) {
        /* Dropping byte order marks and zeros makes ASCII of the same text in UTF-8 or UTF-16. */
        size_t len = 0;
        for (size_t i = 0; i < file.len; i++) {
            if (file.bytes[i] != 0 && (i > 2 || isascii(file.bytes[i]))) {
                file.bytes[len++] = file.bytes[i];
            }
        }
        file.bytes[len] = '\0';
        valid = parse_salt(salt, (const char *)file.bytes);
        if (!valid) {
            report_name(path,
                        "a salt is 32 bytes or 64 hex digits, and these %zu bytes are neither",
                        file.len);
        }
    }
    quern_wipe(&file, sizeof file);
    return valid;
}

static bool absorb_salt(struct zfs_run *run) {
    uint8_t salt[SALT_LEN] = {0};
    bool valid = false;
    if (run->salt_hex && run->salt_file) {
        usage_error("give --salt or --salt-file, not both");
    } else if (run->salt_file) {
        valid = read_salt(salt, run->salt_file);
    } else if (run->salt_hex) {
        valid = parse_salt(salt, run->salt_hex);
        if (!valid) {
            usage_error("--salt takes 64 hex digits");
        }
    } else if (run->info->salted) {
        usage_error("%s needs the pool's salt: give --salt or --salt-file", run->info->name);
    } else {
        valid = true;
    }
    quern_zfs_init(&run->zfs, run->info->alg, salt);
    quern_wipe(salt, sizeof salt);
    return valid;
}

static void hash_blocks(const void *arg, void *out, const quern_buf *blocks, size_t n) {
    const struct zfs_run *run = arg;
    quern_zfs_sum sums[64];
    for (size_t done = 0, count; done < n; done += count) {
        count = n - done < 64 ? n - done : 64;
        /* One input of a wrong length, which on_result reports, must not spoil its neighbours. */
        if (run->info->len_multiple > 1 && run->whole) {
            count = 1;
        }
        quern_zfs_checksum(&run->zfs, sums, blocks + done, count, run->order);
        memcpy((uint8_t *)out + done * sizeof *sums, sums, count * sizeof *sums);
    }
}

static void print_sum(const struct zfs_run *run, const quern_zfs_sum *sum, const char *path,
                      uint64_t offset) {
    char text[4 * 17];
    for (size_t i = 0; i < 4; i++) {
        uint8_t bytes[8];
        put_le64(bytes, __builtin_bswap64(sum->word[i]));
        hex_encode(text + 17 * i, bytes, sizeof bytes);
        text[17 * i + 16] = i < 3 ? ':' : '\0';
    }
    if (run->shared.json) {
        struct json json = json_begin(stdout);
        json_name(&json, "path", path);
        json_uint(&json, "offset", offset);
        json_string(&json, "algorithm", run->info->name);
        json_string(&json, "checksum", text);
        json_end(&json);
    } else {
        printf("%s  %" PRIu64 "  ", text, offset);
        print_path(path);
        putchar('\n');
    }
}

static void refuse_length(struct zfs_run *run, const char *path) {
    report_name(path, "longer than 16 MiB, the largest ZFS block");
    run->status = STATUS_FAILED;
}

static void on_blocks(void *user, const struct block_run *blocks) {
    struct zfs_run *run = user;
    if (run->whole) {
        /* Only a stream gets this far, and it may have no end. */
        if (blocks->first >= 2) {
            refuse_length(run, blocks->path);
            pipeline_cancel(run->pipeline);
        }
        memcpy(&run->only_block, blocks->digests, sizeof run->only_block);
        return;
    }
    for (size_t i = 0; i < blocks->count; i++) {
        quern_zfs_sum sum;
        memcpy(&sum, blocks->digests + i * sizeof sum, sizeof sum);
        print_sum(run, &sum, blocks->path, (blocks->first + i) * run->record_len);
    }
    if (ferror(stdout)) {
        pipeline_cancel(run->pipeline);
    }
}

static void on_result(void *user, const struct job_result *result) {
    struct zfs_run *run = user;
    if (result->error) {
        report_name(result->path, "%s", pipeline_strerror(result->error));
        run->status = STATUS_FAILED;
    } else if (run->whole && result->size > PIPELINE_MAX_BLOCK) {
        refuse_length(run, result->path);
    } else if (run->whole && result->size % run->info->len_multiple) {
        report_name(result->path, "%s needs a multiple of %zu bytes, not %" PRIu64, run->info->name,
                    run->info->len_multiple, result->size);
        run->status = STATUS_FAILED;
    } else if (run->whole) {
        if (result->size == 0) {
            hash_blocks(run, &run->only_block, &(quern_buf){NULL, 0}, 1);
        }
        print_sum(run, &run->only_block, result->path, 0);
    }
}

static int checksum_files(struct zfs_run *run, char *const *paths, int count) {
    struct block_plan plan = {.block_len = run->whole ? PIPELINE_MAX_BLOCK : run->record_len,
                              .block_hasher = hash_blocks,
                              .arg = run,
                              .digest_len = sizeof(quern_zfs_sum),
                              .pad_to = run->whole ? 0 : SECTOR_LEN};
    run->shared.pipeline.on_blocks = on_blocks;
    run->shared.pipeline.on_result = on_result;
    run->shared.pipeline.user = run;
    run->pipeline = pipeline_open(&run->shared.pipeline);
    for (int i = 0; i < count || i == 0; i++) {
        const char *path = count ? paths[i] : "-";
        /* With --block, a second block is enough to show that the input is too long. */
        pipeline_submit(run->pipeline, &(struct job){.path = path,
                                                     .is_stdin = strcmp(path, "-") == 0,
                                                     .blocks = &plan,
                                                     .block_count = run->whole ? 2 : 0});
    }
    pipeline_close(run->pipeline);
    quern_wipe(&run->zfs, sizeof run->zfs);
    return run->status;
}

static bool reads_stdin(char *const *paths, int count) {
    for (int i = 0; i < count; i++) {
        if (strcmp(paths[i], "-") == 0) {
            return true;
        }
    }
    return count == 0;
}

static int run_zfs(int argc, char **argv) {
    enum { SALT = FIRST_OWN_OPTION, SALT_FILE, BYTESWAP, RECORD_SIZE, BLOCK };
    static const struct option options[] = {{"algorithm", required_argument, NULL, 'a'},
                                            {"salt", required_argument, NULL, SALT},
                                            {"salt-file", required_argument, NULL, SALT_FILE},
                                            {"byteswap", no_argument, NULL, BYTESWAP},
                                            {"record-size", required_argument, NULL, RECORD_SIZE},
                                            {"block", no_argument, NULL, BLOCK},
                                            SHARED_OPTIONS};
    struct zfs_run run = {.shared = SHARED_DEFAULTS};
    for (int option; (option = getopt_long(argc, argv, "a:hj:", options, NULL)) != -1;) {
        switch (option) {
        case 'a':
            run.info = quern_zfs_find(optarg);
            if (!run.info) {
                return usage_error("ZFS has no checksum %s; it has fletcher2, fletcher4, sha256, "
                                   "sha512, skein, edonr and blake3",
                                   quoted(optarg));
            }
            break;
        case SALT:
            run.salt_hex = optarg;
            break;
        case SALT_FILE:
            run.salt_file = optarg;
            break;
        case BYTESWAP:
            run.order = QUERN_ZFS_BIG_ENDIAN;
            break;
        case RECORD_SIZE:
            if (!option_block_len(&run.record_len, "--record-size", optarg)) {
                return STATUS_USAGE;
            }
            break;
        case BLOCK:
            run.whole = true;
            break;
        case 'h':
            fputs(help, stdout);
            return STATUS_OK;
        default:
            if (!shared_option(&run.shared, option)) {
                return STATUS_USAGE;
            }
        }
    }
    if (!run.info) {
        return usage_error("choose the checksum with -a");
    }
    if (run.whole && run.record_len) {
        return usage_error("give --record-size or --block, not both");
    }
    if (run.salt_file && strcmp(run.salt_file, "-") == 0 &&
        reads_stdin(argv + optind, argc - optind)) {
        return usage_error("the salt and the data cannot both come from standard input");
    }
    if (!run.record_len) {
        run.record_len = DEFAULT_BLOCK_LEN;
    }
    return absorb_salt(&run) ? checksum_files(&run, argv + optind, argc - optind) : STATUS_USAGE;
}

const struct command zfs_command = {"zfs", "print block checksums as ZFS computes them", run_zfs};
