/* The default ISN beside Linux's MD5 transform, for an x86-32 build with no vector registers. */
#include <string.h>

#include "candidates/candidates.h"
#include "workload.h"

RUN(tcp4, errors |= quern_tcp_seq4(&w->net, (void *)out, in, n, now))
RUN(tcp6, errors |= quern_tcp_seq6(&w->net, (void *)out, in, n, now))
RUN(md5, uint32_t state[4]; memcpy(state, in, sizeof state);
    check += md5_transform(state, w->secret))

int main(void) {
    static struct workload work;
    workload_open(&work, QUERN_NET_AUTO, sizeof(quern_tuple4), 1);
    compare(&work, (struct comparison){"x86-32", "IPv4", "singly", tcp4, "MD5 transform", md5, 3});
    workload_open(&work, QUERN_NET_AUTO, sizeof(quern_tuple6), 1);
    compare(&work, (struct comparison){"x86-32", "IPv6", "singly", tcp6, "MD5 transform", md5, 0});
    return 0;
}
