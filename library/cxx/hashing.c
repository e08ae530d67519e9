// What the unordered containers need: how many buckets to have, and a hash of bytes. These follow
// libstdc++ closely enough that a small table lists its elements in the same order.
#include "library/runtime.h"

#define MEMBER(name) "_ZNKSt8__detail20_Prime_rehash_policy" name
#define MURMUR_FACTOR UINT64_C(0xc6a4a7935bd1e995)

enum { FIRST_BUCKETS = 13, MURMUR_SHIFT = 47 };

struct growth_policy {
    float most_load;
    size_t grows_above; // Elements.
};

struct growth {
    bool is_needed;
    size_t buckets;
};

static size_t prime_from(size_t number) {
    for (size_t divisor = 2; divisor * divisor <= number; divisor++) {
        if (number % divisor == 0) {
            number++;
            divisor = 1;
        }
    }
    return number;
}

static size_t choose_buckets(struct growth_policy *policy, size_t least) {
    if (!least)
        return 1;
    const size_t buckets = prime_from(least < 2 ? 2 : least);
    policy->grows_above = (size_t)((double)buckets * policy->most_load);
    return buckets;
}
EXPORT(choose_buckets, MEMBER("11_M_next_bktEm"));

static struct growth plan_growth(struct growth_policy *policy, size_t buckets, size_t elements,
                                 size_t added) {
    const size_t total = elements + added;
    if (total <= policy->grows_above)
        return (struct growth){false, 0};
    const size_t needed = (size_t)((double)total / policy->most_load);
    const size_t least = policy->grows_above ? 2 * buckets : FIRST_BUCKETS;
    if (needed >= buckets)
        return (struct growth){true, choose_buckets(policy, needed < least ? least : needed + 1)};
    policy->grows_above = (size_t)((double)buckets * policy->most_load);
    return (struct growth){false, 0};
}
EXPORT(plan_growth, MEMBER("14_M_need_rehashEmmm"));

static uint64_t scramble(uint64_t word) {
    word *= MURMUR_FACTOR;
    return word ^ word >> MURMUR_SHIFT;
}

// MurmurHash64A
static size_t hash_bytes(const char *bytes, size_t size, size_t seed) {
    uint64_t hash = seed ^ size * MURMUR_FACTOR;
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        const bool is_whole = size - at >= sizeof word;
        memcpy(&word, bytes + at, is_whole ? sizeof word : size - at);
        hash = (hash ^ (is_whole ? scramble(word) * MURMUR_FACTOR : word)) * MURMUR_FACTOR;
    }
    return scramble(hash ^ hash >> MURMUR_SHIFT);
}
EXPORT(hash_bytes, "_ZSt11_Hash_bytesPKvmm");
