#include "mutators/core/swarm.h"

#include "ir/case/features.h"

#include <string.h>

struct swarm swarm_draw(struct rng *rng, const struct mutate_options *options) {
    struct swarm swarm = {rng_next(rng), g_ptr_array_new(), g_ptr_array_new()};
    for (unsigned i = 0; i < options->avoidance_count; i++) {
        const struct avoidance *avoidance = &options->avoidances[i];
        unsigned count = g_strv_length((GStrv)avoidance->features);
        if (count == 0 || rng_below(rng, 10000) < avoidance->keep * 10000)
            continue;
        g_ptr_array_add(swarm.avoided, (void *)avoidance);
        g_ptr_array_add(swarm.banned, (void *)avoidance->features[rng_below(rng, count)]);
    }
    return swarm;
}

void swarm_clear(struct swarm *swarm) {
    g_ptr_array_unref(swarm->avoided);
    g_ptr_array_unref(swarm->banned);
}

bool swarm_allows(const mutation *m, const char *feature, unsigned percent) {
    if (g_ptr_array_find_with_equal_func(m->swarm->banned, feature, g_str_equal, NULL))
        return false;
    struct rng answer = {m->swarm->seed ^ (uint64_t)g_str_hash(feature) << 16};
    return learned_chance(m->learned, &answer, feature, percent);
}

// Code that the host cannot run is only optimized and compiled, so fewer cases ask for it.
bool uses_avx512(const mutation *m) {
    mutation asker = *m;
    const bool runs = m->for_this_host && __builtin_cpu_supports("avx512vl");
    asker.learned = runs ? m->learned : NULL;
    return swarm_allows(&asker, "avx512", runs ? 25 : 5);
}

static bool has_all(GStrv present, const char *const *wanted) {
    for (; *wanted; wanted++) {
        if (!g_strv_contains((const char *const *)present, *wanted))
            return false;
    }
    return true;
}

bool swarm_avoids_features(const struct swarm *swarm, GStrv present) {
    for (unsigned i = 0; i < swarm->avoided->len; i++) {
        const struct avoidance *avoidance = swarm->avoided->pdata[i];
        if (has_all(present, avoidance->features))
            return true;
    }
    return false;
}

bool swarm_avoids(const struct swarm *swarm, LLVMModuleRef module, const struct config *config) {
    if (swarm->avoided->len == 0)
        return false;
    g_auto(GStrv) present = case_features(module, config, ALL_FEATURES);
    return swarm_avoids_features(swarm, present);
}
