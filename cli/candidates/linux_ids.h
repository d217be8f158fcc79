/* The identifiers that Linux 2.6.39 (MD4) and 3.1 (MD5) made on a little-endian host, and a SHA-1
 * variant that was timed in 2011. For comparison only. */
#ifndef QUERN_CLI_CANDIDATES_LINUX_IDS_H
#define QUERN_CLI_CANDIDATES_LINUX_IDS_H

#include <quern/net.h>

struct linux_secret {
    uint32_t word[16]; /* the MD4 forms use 12 */
    uint32_t rekeys;
};

/* The ports and IDs ignore the time and the parts of the tuple that they do not need. */
typedef uint32_t linux_id4_fn(const struct linux_secret *, const quern_tuple4 *, uint64_t now_ns);
typedef uint32_t linux_id6_fn(const struct linux_secret *, const quern_tuple6 *, uint64_t now_ns);

linux_id4_fn md4_isn4, md4_port4, md4_id4, md5_isn4, md5_port4, md5_id4, sha1_isn4;
linux_id6_fn md4_isn6, md4_port6, md5_isn6, md5_port6, md5_id6;

#endif
