/* Makes initial sequence numbers for a burst of connections, now and one second later. */
#define _POSIX_C_SOURCE 200809L
#include <inttypes.h>
#include <quern/net.h>
#include <stdio.h>
#include <time.h>

enum { BURST = 4, FIRST_PORT = 50000, SECOND_NS = 1000000000 };

int main(void) {
    quern_tuple4 tuples[BURST];
    for (unsigned i = 0; i < BURST; i++) {
        unsigned port = FIRST_PORT + i;
        tuples[i] = (quern_tuple4){.laddr = {192, 0, 2, 1},
                                   .raddr = {198, 51, 100, 7},
                                   .lport = {0, 80},
                                   .rport = {(uint8_t)(port >> 8), (uint8_t)port}};
    }

    /* Reading the clock costs more than an ISN, so a stack reads it once for a burst. */
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    uint64_t now_ns = (uint64_t)clock.tv_sec * SECOND_NS + (uint64_t)clock.tv_nsec;

    static quern_net net;
    quern_tcp_seq now[BURST], later[BURST];
    int error = quern_net_init(&net, NULL);
    if (error == 0) {
        error = quern_tcp_seq4(&net, now, tuples, BURST, now_ns);
    }
    if (error == 0) {
        error = quern_tcp_seq4(&net, later, tuples, BURST, now_ns + SECOND_NS);
    }
    quern_wipe(&net, sizeof net);
    if (error != 0) {
        fprintf(stderr, "tcp_isn: %s\n", quern_strerror(error));
        return 1;
    }

    puts(" port         now       later");
    for (unsigned i = 0; i < BURST; i++) {
        printf("%5u  %10" PRIu32 "  %10" PRIu32 "\n", FIRST_PORT + i, now[i].isn, later[i].isn);
    }
    return 0;
}
