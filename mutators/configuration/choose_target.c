// Draws the CPU and its features. Tuning features change which instructions are chosen, but not
// which exist, so they give other processors' code on any host.
#include "mutators/core/mutator.h"

enum { HARDENED_PERCENT = 4 };

static const char *const common_cpus[] = {
    "x86-64",    "x86-64",    "x86-64",     "x86-64",    "x86-64",      "x86-64-v2",
    "x86-64-v2", "x86-64-v3", "x86-64-v3",  "x86-64-v3", "x86-64-v3",   "x86-64-v3",
    "core2",     "penryn",    "atom",       "nehalem",   "sandybridge", "sandybridge",
    "haswell",   "haswell",   "silvermont", "broadwell", "amdfam10",
};
static const char *const avx512_cpus[] = {"x86-64-v4",      "x86-64-v4", "skylake-avx512",
                                          "icelake-server", "znver4",    "sapphirerapids"};
static const char *const other_cpus[] = {"znver1", "znver3", "btver2", "bdver2", "alderlake"};

static const char *const features[] = {
    "+bmi",
    "+bmi2",
    "+lzcnt",
    "+popcnt",
    "+movbe",
    "+ssse3",
    "+sse4.1",
    "+avx",
    "+avx2",
    "+f16c",
    "+fma",
    "+ermsb",
    "+fsrm",
    "+branch-hint",
    "+false-deps-popcnt",
    "+fast-imm16",
    "+fast-movbe",
    "+fast-bextr",
    "+fast-gather",
    "+fast-hops",
    "+fast-lzcnt",
    "+fast-scalar-shift-masks",
    "+fast-shld-rotate",
    "+fast-variable-crosslane-shuffle",
    "+fast-variable-perlane-shuffle",
    "+fast-vector-shift-masks",
    "+faster-shift-than-shuffle",
    "+idivl-to-divb",
    "+idivq-to-divl",
    "+lea-sp",
    "+no-bypass-delay",
    "+no-bypass-delay-blend",
    "+no-bypass-delay-mov",
    "+no-bypass-delay-shuffle",
    "+pad-short-functions",
    "+prefer-movmsk-over-vtest",
    "+tuning-fast-imm-vector-shift",
    "+prefer-128-bit",
    "+sbb-dep-breaking",
    "+slow-3ops-lea",
    "+slow-incdec",
    "+slow-lea",
    "+slow-pmaddwd",
    "+slow-pmulld",
    "+slow-shld",
    "+slow-two-mem-ops",
    "+slow-unaligned-mem-16",
    "+slow-unaligned-mem-32",
};

// Defences against speculation. They take scratch registers around calls and returns.
static const char *const hardening_features[] = {
    "+retpoline-indirect-calls",
    "+retpoline-indirect-branches",
    "+lvi-cfi",
    "+lvi-load-hardening",
    "+seses",
    "+harden-sls-ijmp",
    "+harden-sls-ret",
};

static const char *random_cpu(mutation *m) {
    if (uses_avx512(m))
        return RNG_PICK(m->rng, avx512_cpus);
    return rng_percent(m->rng, 1) ? RNG_PICK(m->rng, other_cpus)
                                  : LEARNED_PICK(m->learned, m->rng, "cpu", common_cpus);
}

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    static const unsigned counts[] = {0, 0, 0, 0, 1, 2, 4};
    struct config *config = &m->header->config;
    g_strlcpy(config->cpu, random_cpu(m), sizeof config->cpu);
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned count = RNG_PICK(m->rng, counts); count > 0; count--)
        g_string_append_printf(list, "%s%s", list->len ? "," : "",
                               LEARNED_PICK(m->learned, m->rng, "feature", features));
    if (learned_chance(m->learned, m->rng, "defended", HARDENED_PERCENT))
        g_string_append_printf(list, "%s%s", list->len ? "," : "",
                               LEARNED_PICK(m->learned, m->rng, "defence", hardening_features));
    g_strlcpy(config->features, list->str, sizeof config->features);
    return true;
}

const struct mutator choose_target_mutator = {NULL, rewrite};
