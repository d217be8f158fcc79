/* Drawing, deriving and publishing keys: everything that writes to a context in use. It runs
 * rarely, so the helpers are kept out of line for the sake of firmware. */
#include "net/chacha.h"
#include "net/hosted.h"
#include "net/state.h"

#define SECOND UINT64_C(1000000000)
#define EPOCH_NS (300 * SECOND)
#define RETRY_NS SECOND
#define JITTER_UNIT_NS 57220U /* 2^20 of them make a minute */

/* The lock holds its owner's generation. A child process takes over one that was held across the
 * fork, which is safe because the owner had published either all or nothing. */
static NOINLINE bool try_lock(net_state *net) {
    uint32_t generation = process_generation();
    uint32_t holder = load_shared(&net->lock);
    bool held_here = holder != 0 && (holder >> 1 == generation || holder == 1 || generation == 0);
    return !held_here && __atomic_compare_exchange_n(&net->lock, &holder, generation << 1 | 1,
                                                     false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

static NOINLINE int lock(net_state *net) {
    if (!net->narrow) {
        return QUERN_ERR_KEY;
    }
    while (!try_lock(net)) {
        if (!quern_system_wait()) {
            return QUERN_ERR_ENTROPY;
        }
    }
    return 0;
}

static void unlock(net_state *net) { store_release(&net->lock, 0); }

static NOINLINE bool draw(net_state *net, uint32_t *out, size_t count) {
    bool drawn = draw_words(net->entropy, net->entropy_arg, out, count);
    store_shared(&net->entropy_failures, net->entropy_failures + !drawn);
    return drawn;
}

/* Writes a use's IPv4 schedule, and its IPv6 schedule `gap` words later. */
static void derive(const net_state *net, uint32_t *schedule, size_t gap, const uint32_t *root,
                   uint32_t use) {
    uint32_t block[CHACHA_WORDS];
    for (uint32_t family = IPV4; family < FAMILIES; family++) {
        uint32_t nonce = use | (family == IPV4 ? 4U : 6U) << 8 | (uint32_t)net->backend << 16;
        quern_chacha_block(block, 1, root, 0, nonce);
        net->narrow->expand(schedule + family * gap, block);
    }
    wipe_words(block, CHACHA_WORDS);
}

/* Returns the idle slot, as a copy of the live one. */
static NOINLINE key_slot *begin_edit(net_state *net) {
    const uint32_t *live = (const uint32_t *)&net->slots[net->live_slot != 0];
    key_slot *idle = &net->slots[net->live_slot == 0];
    /* A late reader that sees any of these stores must also see that its version is old. */
    shared_fence(__ATOMIC_RELEASE);
    for (size_t i = 0; i < sizeof *idle / sizeof *live; i++) {
        store_shared((uint32_t *)idle + i, live[i]);
    }
    return idle;
}

static NOINLINE void publish(net_state *net, key_slot *slot) {
    for (size_t side = 0; side < SIDES; side++) {
        net->narrow->prehash(slot->prehashed + side * ROW_WORDS, slot->tcp[IPV6] + side * ROW_WORDS,
                             slot->laddr);
    }
    store_release(&net->live_slot, net->live_slot ? 0 : (uint32_t)sizeof *slot);
    store_release(&net->version, net->version + 1);
}

static void derive_tcp(const net_state *net, key_slot *slot, size_t side, const uint32_t *root,
                       uint32_t use) {
    derive(net, (uint32_t *)&slot->tcp + side * ROW_WORDS, COUNT_OF(slot->tcp[0]), root, use);
}

static bool draw_fixed_keys(net_state *net) {
    if (net->has_fixed_keys) {
        return true;
    }
    uint32_t root[CHACHA_KEY_WORDS];
    if (!draw(net, root, CHACHA_KEY_WORDS)) {
        return false;
    }
    for (uint32_t use = 0; use < COUNT_OF(net->fixed); use++) {
        if (use != USE_COOKIE || !net->has_cookie_secret) {
            derive(net, net->fixed[use], ROW_WORDS, root, use);
        }
    }
    key_slot *slot = begin_edit(net);
    derive_tcp(net, slot, FIXED_SIDE, root, USE_TCP);
    wipe_words(root, CHACHA_KEY_WORDS);
    publish(net, slot);
    store_release(&net->has_fixed_keys, 1);
    return true;
}

static NOINLINE void schedule_rekey(net_state *net, uint64_t now_ns, uint64_t delay_ns) {
    uint64_t due = now_ns > UINT64_MAX - delay_ns ? UINT64_MAX : now_ns + delay_ns;
    store_release(&net->rekey_due[1], (uint32_t)(due >> 32));
    store_release(&net->rekey_due[0], (uint32_t)due);
}

/* Each root comes fresh from the source: one derived from the last could never recover from a weak
 * start. The jitter, which an observer can see, is a draw of its own. */
static bool start_epoch(net_state *net, uint64_t now_ns) {
    if (net->isn_mode == QUERN_ISN_RFC6528) {
        schedule_rekey(net, now_ns, UINT64_MAX);
        return true;
    }
    bool is_rekey = rekey_due(net) != 0;
    uint32_t jitter;
    uint32_t root[CHACHA_KEY_WORDS];
    if (!draw(net, &jitter, 1) || !draw(net, root, CHACHA_KEY_WORDS)) {
        if (is_rekey) {
            schedule_rekey(net, now_ns, RETRY_NS);
        }
        return false;
    }
    key_slot *slot = begin_edit(net);
    derive_tcp(net, slot, EPOCH_SIDE, root, USE_TCP_EPOCH);
    derive(net, slot->dccp, ROW_WORDS, root, USE_DCCP_EPOCH);
    wipe_words(root, CHACHA_KEY_WORDS);
    store_shared(&slot->rekeys, slot->rekeys + is_rekey);
    publish(net, slot);
    schedule_rekey(net, now_ns, EPOCH_NS + (uint64_t)(jitter >> 12) * JITTER_UNIT_NS);
    return true;
}

int quern_net_draw_fixed_keys(net_state *net) {
    int error = lock(net);
    if (!error) {
        error = draw_fixed_keys(net) ? 0 : QUERN_ERR_ENTROPY;
        unlock(net);
    }
    return error;
}

int quern_net_draw_due_keys(net_state *net, uint64_t now_ns) {
    /* Once there are keys, nobody waits: the old ones serve until the new ones are in. */
    if (rekey_due(net) != 0 ? try_lock(net) : lock(net) == 0) {
        uint64_t due = rekey_due(net);
        if (now_ns >= due && due != UINT64_MAX && draw_fixed_keys(net)) {
            start_epoch(net, now_ns);
        }
        unlock(net);
    }
    if (rekey_due(net) != 0) {
        return 0;
    }
    return net->narrow ? QUERN_ERR_ENTROPY : QUERN_ERR_KEY;
}

int quern_net_rekey(quern_net *context, uint64_t now_ns) {
    net_state *net = state_of(context);
    int error = lock(net);
    if (!error) {
        error = draw_fixed_keys(net) && start_epoch(net, now_ns) ? 0 : QUERN_ERR_ENTROPY;
        unlock(net);
    }
    return error;
}

int quern_net_prehash6(quern_net *context, const uint8_t laddr[16]) {
    net_state *net = state_of(context);
    int error = lock(net);
    if (!error) {
        key_slot *slot = begin_edit(net);
        for (size_t i = 0; i < COUNT_OF(slot->laddr); i++) {
            uint32_t word;
            copy_bytes(&word, laddr + 4 * i, sizeof word);
            store_shared(&slot->laddr[i], word);
        }
        publish(net, slot);
        unlock(net);
    }
    return error;
}

void quern_net_share_cookies(net_state *net, const uint8_t secret[32]) {
    uint32_t root[CHACHA_KEY_WORDS];
    for (size_t i = 0; i < CHACHA_KEY_WORDS; i++) {
        store_shared(&root[i], load_le32(secret + 4 * i));
    }
    derive(net, net->fixed[USE_COOKIE], ROW_WORDS, root, USE_COOKIE);
    wipe_words(root, CHACHA_KEY_WORDS);
    net->has_cookie_secret = true;
}
