/* Setting up a context: its options and its kernels. */
#include "net/hosted.h"
#include "net/state.h"

size_t quern_net_size(void) { return sizeof(quern_net); }

/* NULL if AES cannot run. Software AES is no option: its tables leak the key through the cache. */
static const net_kernel *aes_kernel(bool for_bursts) {
#ifdef QUERN_NET_VECTORS
    unsigned features = quern_cpu_features();
    if (features & QUERN_CPU_AES) {
#ifndef __aarch64__
        if ((features & QUERN_CPU_VAES) && (features & QUERN_CPU_AVX2)) {
            bool wide = for_bursts && (features & QUERN_CPU_AVX512);
            return wide ? &quern_net_vaes512 : &quern_net_vaes256;
        }
#endif
        return &quern_net_aes128;
    }
#endif
    (void)for_bursts;
    return NULL;
}

static const net_kernel *find_kernel(quern_net_backend backend, bool for_bursts) {
    switch (backend) {
    case QUERN_NET_AES:
        return aes_kernel(for_bursts);
    case QUERN_NET_CHASKEY:
        return &quern_net_chaskey;
/* On a microcontroller, naming these would double the code that every program links. */
#if !defined(__ARM_ARCH_PROFILE) || __ARM_ARCH_PROFILE != 'M' || defined(QUERN_NET_WITH_SIPHASH)
    case QUERN_NET_SIPHASH:
        return &quern_net_siphash24;
    case QUERN_NET_SIPHASH13:
        return &quern_net_siphash13;
#endif
    default:
        return NULL;
    }
}

static quern_net_backend default_backend(void) {
    if (aes_kernel(false)) {
        return QUERN_NET_AES;
    }
    return sizeof(size_t) >= 8 ? QUERN_NET_SIPHASH : QUERN_NET_CHASKEY;
}

/* 0 if that tick is not offered. */
static uint8_t tick_shift(const quern_net_config *config) {
    switch (config->tick_ns) {
    case 0:
        return config->isn_mode == QUERN_ISN_RFC6528 ? 12 : 8;
    case 64:
        return 6;
    case 256:
        return 8;
    case 4096:
        return 12;
    default:
        return 0;
    }
}

int quern_net_init(quern_net *context, const quern_net_config *config) {
    static const quern_net_config defaults;
    config = config ? config : &defaults;

    /* After an error the context stays blank, and every call on it fails. */
    for (size_t i = 0; i < COUNT_OF(context->opaque); i++) {
        ((volatile uint64_t *)context->opaque)[i] = 0;
    }
    if ((unsigned)config->backend > QUERN_NET_SIPHASH13 ||
        (unsigned)config->isn_mode >= ISN_MODES || !tick_shift(config) ||
        config->cookie_data_bits > 7 ||
        (config->cookie_secret && config->backend == QUERN_NET_AUTO)) {
        return QUERN_ERR_RANGE;
    }
    quern_entropy_fn entropy = config->entropy ? config->entropy : SYSTEM_ENTROPY;
    if (!entropy) {
        return QUERN_ERR_ENTROPY;
    }
    quern_net_backend backend = config->backend ? config->backend : default_backend();
    const net_kernel *narrow = find_kernel(backend, false);
    const net_kernel *wide = find_kernel(backend, true);
    if (!narrow || !wide) {
        return QUERN_ERR_UNSUPPORTED;
    }

    net_state *net = state_of(context);
    net->backend = (uint8_t)backend;
    net->isn_mode = (uint8_t)config->isn_mode;
    net->tick_shift = tick_shift(config);
    net->cookie_data_bits = (uint8_t)config->cookie_data_bits;
    net->tcp_one[IPV4] = narrow->tcp_few[config->isn_mode][IPV4][0];
    net->tcp_one[IPV6] = narrow->tcp_few[config->isn_mode][IPV6][0];
    net->narrow = narrow;
    net->wide = wide;
    net->entropy = entropy;
    net->entropy_arg = config->entropy_arg;
    if (config->cookie_secret) {
        quern_net_share_cookies(net, config->cookie_secret);
    }
    return 0;
}

int quern_net_describe(const quern_net *context, quern_net_status *out) {
    const net_state *net = (const net_state *)context;
    if (!net->wide) {
        return QUERN_ERR_KEY;
    }
    out->backend = (quern_net_backend)net->backend;
    out->kernel = net->wide->name;
    out->entropy_failures = load_shared(&net->entropy_failures);
    uint32_t version;
    do {
        out->rekeys = load_shared(&begin_read(net, &version)->rekeys);
    } while (read_is_stale(net, version));
    return 0;
}
