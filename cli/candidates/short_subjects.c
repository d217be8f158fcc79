#include "candidates/short_subjects.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "candidates/code_sizes.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static uint32_t secret[32];
static uint32_t md5_scheduled_secret[64];

static unsigned size_of(const char *file, const char *function) {
    for (const struct code_size *entry = code_sizes; entry->file; entry++) {
        if ((!file || strcmp(entry->file, file) == 0) && strcmp(entry->function, function) == 0) {
            return entry->bytes;
        }
    }
    return 0;
}

static uint32_t call_candidate(struct subject *self, uint32_t input) {
    uint32_t state[16];
    const uint32_t tuple[8] = {0x020200c0, input, 0x500000c0, 0, 0x020200c0, input, 0x500000c0, 0};
    memcpy(state, tuple, sizeof tuple);
    return self->candidate(state, self->block);
}

static size_t list_candidates(struct subject *subjects) {
#define CANDIDATE(name, function, note)                                                            \
    { name, #function, function, note }
    static const struct {
        const char *name, *symbol;
        candidate_fn *function;
        const char *note;
    } candidates[] = {
        CANDIDATE("half-md4", half_md4, "Linux 2.6, IPv4"),
        CANDIDATE("twothirds-md4", twothirds_md4, "Linux 2.6, IPv6"),
        CANDIDATE("md5", md5_transform, "Linux 3.1"),
        CANDIDATE("md5-array", md5_constants_in_array, "plus 256 B of constants"),
        CANDIDATE("md5-prescheduled", md5_prescheduled, "plus 256 B for each secret"),
        CANDIDATE("md5-two", md5_two_at_once, "two secrets"),
        CANDIDATE("sha1", sha1_transform, ""),
        CANDIDATE("chacha8", chacha8, ""),
        CANDIDATE("half-shabal", half_shabal, "unanalysed"),
        CANDIDATE("arx192-rolled", arx192_rolled, "unanalysed"),
        CANDIDATE("arx192-unrolled", arx192_unrolled, "unanalysed"),
        CANDIDATE("arx192-no-tweak", arx192_no_tweak, "unanalysed"),
    };
    for (uint32_t i = 0; i < COUNT(secret); i++) {
        secret[i] = (i + 1) * 0x9e3779b9;
    }
    md5_schedule(md5_scheduled_secret, secret);
    for (size_t i = 0; i < COUNT(candidates); i++) {
        struct subject *subject = &subjects[i];
        snprintf(subject->name, sizeof subject->name, "%s", candidates[i].name);
        subject->note = candidates[i].note;
        subject->code_bytes = size_of(NULL, candidates[i].symbol);
        subject->call = call_candidate;
        subject->candidate = candidates[i].function;
        subject->block = subject->candidate == md5_prescheduled ? md5_scheduled_secret : secret;
    }
    return COUNT(candidates);
}

/* Known keys make the check values the same on every machine. */
static int fixed_entropy(void *unused, void *out, size_t len) {
    (void)unused;
    memset(out, 0x5a, len);
    return 0;
}

/* Tuples are written in the pieces that they are read in. A load that spans several fresh stores
 * waits for the whole of the call before, which would hide the function's throughput. */
static void put_words(void *to, uint32_t low, uint32_t high, size_t len) {
    uint64_t words = (uint64_t)high << 32 | low;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    words = __builtin_bswap64(words);
#endif
    memcpy(to, &words, len);
}

static uint32_t call_isn4(struct subject *self, uint32_t input) {
    quern_tuple4 tuple;
    put_words(&tuple, 0x020200c0, input, offsetof(quern_tuple4, lport));
    put_words((char *)&tuple + offsetof(quern_tuple4, lport), 0x00c05000, 0, 4);
    quern_tcp_seq seq;
    return quern_tcp_seq4(&self->net, &seq, &tuple, 1, 0) == 0 ? seq.isn : 0;
}

static uint32_t call_isn6(struct subject *self, uint32_t input) {
    typedef uint32_t address __attribute__((vector_size(16)));
    static const uint8_t laddr[16] = {0x20, 0x01, 0x0d, 0xb8, [15] = 2};
    quern_tuple6 tuple;
    put_words(&input, input, 0, sizeof input);
    memcpy(tuple.laddr, laddr, sizeof laddr);
    memcpy(tuple.raddr, &(address){input}, sizeof tuple.raddr);
    put_words((char *)&tuple + offsetof(quern_tuple6, lport), 0x00c05000, 0, 4);
    quern_tcp_seq seq;
    return quern_tcp_seq6(&self->net, &seq, &tuple, 1, 0) == 0 ? seq.isn : 0;
}

/* The file of the kernel that serves single calls. */
static const char *kernel_file(const quern_net *net) {
    static const char *const files[][2] = {{"vaes512", "vaes256"},
                                           {"aes-ni", "aes128"},
                                           {"armv8-aes", "aes128"},
                                           {"siphash", "siphash24"}};
    quern_net_status status = {.kernel = ""};
    quern_net_describe(net, &status);
    for (size_t i = 0; i < COUNT(files); i++) {
        if (strcmp(status.kernel, files[i][0]) == 0) {
            return files[i][1];
        }
    }
    return status.kernel;
}

static size_t list_backend(struct subject *subjects, quern_net_backend backend, const char *name) {
    static const struct {
        const char *suffix, *symbol, *note;
        quern_isn_mode mode;
        uint32_t (*call)(struct subject *, uint32_t);
    } forms[] = {
        {"rfc6528", "one_secret4_one", "whole call, one secret", QUERN_ISN_RFC6528, call_isn4},
        {"ipv4", "two_secrets4_one", "whole call, two secrets", QUERN_ISN_TWO_SECRETS, call_isn4},
        {"ipv6", "two_secrets6_one", "whole call, two secrets", QUERN_ISN_TWO_SECRETS, call_isn6},
    };
    for (size_t i = 0; i < COUNT(forms); i++) {
        struct subject *subject = &subjects[i];
        quern_net_config config = {
            .entropy = fixed_entropy, .backend = backend, .isn_mode = forms[i].mode};
        if (quern_net_init(&subject->net, &config) != 0) {
            return 0;
        }
        snprintf(subject->name, sizeof subject->name, "quern-%s-%s", name, forms[i].suffix);
        subject->note = forms[i].note;
        subject->code_bytes = size_of(kernel_file(&subject->net), forms[i].symbol);
        subject->call = forms[i].call;
    }
    return COUNT(forms);
}

size_t list_subjects(struct subject *subjects) {
    size_t count = list_backend(subjects, QUERN_NET_AES, "aes");
    count += list_backend(subjects + count, QUERN_NET_SIPHASH, "siphash");
    count += list_backend(subjects + count, QUERN_NET_SIPHASH13, "siphash13");
    count += list_backend(subjects + count, QUERN_NET_CHASKEY, "chaskey");
    return count + list_candidates(subjects + count);
}
