/* In C++, because Botan's C interface costs more per call and cannot mask CPU features. */
#include "peer.h"

#include <botan/cpuid.h>
#include <botan/hash.h>
#include <botan/mac.h>

#include <map>
#include <string>

/* Never destroyed, because at exit Botan's memory pool would go first. */
static auto &hash = *new std::unique_ptr<Botan::HashFunction>;
static auto &mac = *new std::unique_ptr<Botan::MessageAuthenticationCode>;
static bool final_drops_key;

static void plain(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {
    EACH_PIECE(hash->update(in, n))
    hash->final(out);
}

static void set_key() { mac->set_key(task.key, task.key_len); }

static void keyed(uint8_t *out, const uint8_t *in, size_t len, size_t piece) {
    if (final_drops_key) {
        set_key();
    }
    EACH_PIECE(mac->update(in, n))
    mac->final(out);
}

static void mask_features() {
    using Botan::CPUID;
    static const std::multimap<unsigned, CPUID::CPUID_bits> bits = {
        {QUERN_CPU_SHA, CPUID::CPUID_SHA_BIT},     {QUERN_CPU_BMI2, CPUID::CPUID_BMI2_BIT},
        {QUERN_CPU_AVX2, CPUID::CPUID_AVX2_BIT},   {QUERN_CPU_SSSE3, CPUID::CPUID_SSSE3_BIT},
        {QUERN_CPU_SSSE3, CPUID::CPUID_SSE41_BIT}, {QUERN_CPU_AVX512, CPUID::CPUID_AVX512F_BIT}};
    for (const auto &[feature, bit] : bits) {
        if (!may_use(feature)) {
            CPUID::clear_cpuid_bit(bit);
        }
    }
}

static void offer_botan() {
    std::string bits = "(" + std::to_string(8 * task.out_len) + ")";
    const std::map<std::string, std::string> names = {{"md5", "MD5"},
                                                      {"sha1", "SHA-1"},
                                                      {"sha224", "SHA-224"},
                                                      {"sha256", "SHA-256"},
                                                      {"sha384", "SHA-384"},
                                                      {"sha512", "SHA-512"},
                                                      {"sha512-256", "SHA-512-256"},
                                                      {"sha3-224", "SHA-3" + bits},
                                                      {"sha3-256", "SHA-3" + bits},
                                                      {"sha3-384", "SHA-3" + bits},
                                                      {"sha3-512", "SHA-3" + bits},
                                                      {"shake128", "SHAKE-128" + bits},
                                                      {"shake256", "SHAKE-256" + bits},
                                                      {"blake2b", "BLAKE2b" + bits},
                                                      {"skein512", "Skein-512" + bits},
                                                      {"siphash", "SipHash(2,4)"},
                                                      {"siphash13", "SipHash(1,3)"}};
    auto found = names.find(task.alg);
    if (found == names.end()) {
        return;
    }
    mask_features();
    contender entry{};
    entry.name = "Botan";
    entry.route = "";
    final_drops_key = task_is("siphash") || task_is("siphash13");
    if (task.key_len == 0 || task_is("skein512")) {
        /* It has no keyed Skein. Once the key is absorbed, the plain hash is the same work. */
        hash = Botan::HashFunction::create_or_throw(found->second);
        entry.one = plain;
        entry.other_digest = task.key_len != 0;
    } else if (task_is("blake2b")) {
        return;
    } else {
        mac = Botan::MessageAuthenticationCode::create_or_throw(
            final_drops_key ? found->second : "HMAC(" + found->second + ")");
        entry.one = keyed;
        entry.set_key = final_drops_key ? nullptr : set_key;
    }
    enter(entry);
}
PEER(offer_botan)
