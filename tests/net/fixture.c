#include "fixture.h"

#include <stdio.h>
#include <string.h>

int draw_from(void *arg, void *out, size_t len) {
    source *from = arg;
    from->calls++;
    if (from->failing) {
        return -1;
    }
    seeded_fill(&from->rng, out, len);
    if (len == sizeof from->last_root) {
        memcpy(from->last_root, out, len);
        if (from->roots++ == 0) {
            memcpy(from->first_root, out, len);
        }
    }
    return 0;
}

void fixture_open(fixture *f, quern_net_config config, uint64_t seed) {
    f->entropy = (source){.rng = {seed}};
    config.entropy = draw_from;
    config.entropy_arg = &f->entropy;
    REQUIRE(quern_net_init(&f->net, &config) == 0);
    f->backend = status_of(f).backend;
}

quern_net_status status_of(const fixture *f) {
    quern_net_status status;
    REQUIRE(quern_net_describe(&f->net, &status) == 0);
    return status;
}

void for_each_kernel(void (*test)(quern_net_backend backend)) {
    const unsigned masks[] = {~0U, ~(unsigned)QUERN_CPU_AVX512, ~(unsigned)QUERN_CPU_VAES};
    for (unsigned backend = QUERN_NET_AES; backend <= QUERN_NET_SIPHASH13; backend++) {
        const char *previous = "";
        for (size_t i = 0; i < sizeof masks / sizeof *masks; i++) {
            quern_cpu_allow(masks[i]);
            quern_net net;
            quern_net_status status;
            quern_net_config config = {.entropy = draw_from, .backend = backend};
            if (quern_net_init(&net, &config) != 0) {
                CHECK(backend == QUERN_NET_AES);
                puts("skipped AES, which does not run here");
                break;
            }
            REQUIRE(quern_net_describe(&net, &status) == 0);
            if (strcmp(status.kernel, previous) != 0) {
                printf("kernel %s\n", status.kernel);
                check_case("kernel %s", status.kernel);
                test(backend);
            }
            previous = status.kernel;
        }
    }
    quern_cpu_allow(~0U);
}
