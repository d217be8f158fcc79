/* Hashes files side by side, one in each vector lane.
 *
 *     hash_files sha256 *.jpg
 */
#include <quern/quern.h>
#include <stdio.h>

enum { GROUP = 16, PIECE = 64 * 1024 };

static int hash_group(const quern_ctx *start, char **names, size_t count) {
    static unsigned char buffers[GROUP][PIECE];
    static quern_ctx contexts[GROUP];
    quern_ctx *streams[GROUP];
    quern_buf pieces[GROUP];
    FILE *files[GROUP];
    int failed = 0;

    for (size_t i = 0; i < count; i++) {
        contexts[i] = *start;
        streams[i] = &contexts[i];
        files[i] = fopen(names[i], "rb");
        if (files[i] == NULL) {
            perror(names[i]);
            failed = 1;
        }
    }
    for (size_t total = 1; total > 0;) {
        total = 0;
        for (size_t i = 0; i < count; i++) {
            pieces[i].data = buffers[i];
            pieces[i].len = files[i] ? fread(buffers[i], 1, PIECE, files[i]) : 0;
            total += pieces[i].len;
        }
        quern_update_many(streams, pieces, count);
    }
    for (size_t i = 0; i < count; i++) {
        if (files[i] == NULL) {
            continue;
        }
        if (ferror(files[i])) {
            fprintf(stderr, "%s: read error\n", names[i]);
            failed = 1;
        } else {
            unsigned char digest[QUERN_MAX_DIGEST];
            size_t len = quern_final(streams[i], digest);
            for (size_t j = 0; j < len; j++) {
                printf("%02x", digest[j]);
            }
            printf("  %s\n", names[i]);
        }
        fclose(files[i]);
    }
    return failed;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: hash_files ALG FILE...\n", stderr);
        return 2;
    }
    quern_ctx start;
    int error = quern_init(&start, quern_alg_find(argv[1]), NULL);
    if (error != 0) {
        fprintf(stderr, "%s: %s\n", argv[1], quern_strerror(error));
        return 2;
    }
    int failed = 0;
    for (int i = 2; i < argc; i += GROUP) {
        failed |= hash_group(&start, argv + i, (size_t)(argc - i < GROUP ? argc - i : GROUP));
    }
    return failed;
}
