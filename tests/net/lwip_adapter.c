/* The adapter with lwIP's own clock, and with no key. It needs no network. */
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixture.h"
#include "quern_lwip.h"

static u32_t milliseconds;

u32_t sys_now(void) { return milliseconds; }

static u32_t hook(void) {
    const ip_addr_t local = IPADDR4_INIT_BYTES(192, 0, 2, 2);
    const ip_addr_t remote = IPADDR4_INIT_BYTES(192, 0, 2, 1);
    return LWIP_HOOK_TCP_ISN(&local, 80, &remote, 0xc001);
}

static void test_halts_without_a_key(void) {
    fixture f;
    fixture_open(&f, (quern_net_config){0}, 1);
    f.entropy.failing = true;
    CHECK_EQUAL(quern_lwip_start(&f.net, NULL), QUERN_ERR_ENTROPY);
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        hook();
        _exit(0);
    }
    int status = 0;
    CHECK_EQUAL(waitpid(child, &status, 0), child);
    CHECK(WIFSIGNALED(status));
}

static void test_clock_survives_its_wrap(void) {
    static fixture f;
    fixture_open(&f, (quern_net_config){0}, 2);
    uint64_t time = UINT32_MAX - 2;
    milliseconds = (u32_t)time;
    CHECK_EQUAL(quern_lwip_start(&f.net, NULL), 0);
    const quern_tuple4 tuple = {{192, 0, 2, 2}, {192, 0, 2, 1}, {0, 80}, {0xc0, 1}};
    for (int step = 0; step < 5; step++) {
        milliseconds = (u32_t)++time;
        quern_tcp_seq want;
        CHECK_EQUAL(quern_tcp_seq4(&f.net, &want, &tuple, 1, time * 1000000), 0);
        CHECK_EQUAL(hook(), want.isn);
    }
}

int main(void) {
    test_halts_without_a_key();
    test_clock_survives_its_wrap();
    return check_finish();
}
