/* Google's HighwayHash and SipHash. Each target is called directly, which skips the dispatch. */
#include "peer.h"

#include <highwayhash/c_bindings.h>
#include <highwayhash/highwayhash_target.h>

#include <vector>

using namespace highwayhash;

alignas(32) static HHKey key;

template <TargetBits target, typename Result>
static void whole(uint8_t *out, const uint8_t *in, size_t len, size_t) {
    HighwayHash<target>()(key, reinterpret_cast<const char *>(in), len,
                          reinterpret_cast<Result *>(out));
}

template <TargetBits target, typename Result>
static void in_pieces(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {
    static std::vector<StringView> pieces;
    pieces.resize(len / piece + 1);
    StringView *next = pieces.data();
    EACH_PIECE((*next++ = {reinterpret_cast<const char *>(in), n}))
    HighwayHashCat<target>()(key, pieces.data(), next - pieces.data(),
                             reinterpret_cast<Result *>(out));
}

template <uint64_t (*function)(const uint64_t *, const char *, uint64_t)>
static void siphash(uint8_t *out, const uint8_t *in, size_t len, size_t) {
    uint64_t result = function(key, reinterpret_cast<const char *>(in), len);
    memcpy(out, &result, sizeof result);
}

static void enter_route(const char *route, hash_one *one, bool whole_only) {
    memcpy(key, task.key, task.key_len);
    contender entry{};
    entry.name = "highwayhash";
    entry.route = route;
    entry.one = one;
    entry.whole_only = whole_only;
    /* Debian's build of this route disagrees with the library's others after a partial block. */
    entry.other_digest = strcmp(route, "portable") == 0;
    enter(entry);
}

template <typename Result> static void offer_width() {
    enter_route("portable", whole<HH_TARGET_Portable, Result>, true);
    enter_route("portable, pieces", in_pieces<HH_TARGET_Portable, Result>, false);
    if (may_use(QUERN_CPU_AVX2)) {
        enter_route("SSE4.1", whole<HH_TARGET_SSE41, Result>, true);
        enter_route("SSE4.1, pieces", in_pieces<HH_TARGET_SSE41, Result>, false);
        enter_route("AVX2", whole<HH_TARGET_AVX2, Result>, true);
        enter_route("AVX2, pieces", in_pieces<HH_TARGET_AVX2, Result>, false);
    }
}

static void offer_highwayhash() {
    if (task_is("highway64")) {
        offer_width<HHResult64>();
    } else if (task_is("highway128")) {
        offer_width<HHResult128>();
    } else if (task_is("highway256")) {
        offer_width<HHResult256>();
    } else if (task_is("siphash")) {
        enter_route("", siphash<SipHashC>, true);
    } else if (task_is("siphash13")) {
        enter_route("", siphash<SipHash13C>, true);
    }
}
PEER(offer_highwayhash)
