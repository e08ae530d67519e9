#include "harness/triage/reach/rank.h"

#include "support/words.h"

#include <string.h>

#define PASS "pass:"
#define OPTION "option:"

#define DEFAULT_PIPELINES "default<* lto<* thinlto<* lto-pre-link<* thinlto-pre-link<*"

// With what a statepoint runtime adds, and what stands for -g.
static const char whole_pipelines[] =
    DEFAULT_PIPELINES " rewrite-statepoints-for-gc debugify verify none";

// A pass that is not named here may be new, or a plugin's, so it counts as supported.
static const char optional_passes[] =
    "attributor* newgvn gvn-hoist gvn-sink nary-reassociate slsr separate-const-offset-from-gep "
    "scalarizer load-store-vectorizer flatten-cfg mergereturn lower-switch sink break-crit-edges "
    "dfa-jump-threading reg2mem irce loop-versioning loop-versioning-licm loop-bound-split "
    "loop-term-fold loop-fusion lnicm loop-flatten loop-interchange loop-unroll-and-jam "
    "hotcoldsplit partial-inliner module-inline iroutliner loop-extract global-merge-func "
    "jump-table-to-switch assume-builder";

// Every compiler's driver has these.
static const char public_options[] = "code-model relocation-model mcpu mattr O0 O1 O2 O3 "
                                     "frame-pointer function-sections data-sections";

// It changes no code, but a release build says nothing without it.
#define MACHINE_VERIFIER "verify-machineinstrs"

// Valid IR that only other front ends emit, or none. clang emits only some constrained intrinsics,
// so for those it takes a C program to tell.
static const char uncommon_ir[] =
    "coldcc ghccc anyregcc swiftcc swifttailcc tailcc cxx_fast_tlscc intel_ocl_bicc x86_stdcallcc "
    "x86_fastcallcc x86_thiscallcc swifterror swiftself swiftasync nest va_arg "
    "no_callee_saved_registers *.fix *.fix.sat llvm.vp.* llvm.experimental.vp.* "
    "llvm.get.active.lane.mask llvm.experimental.vector.* llvm.experimental.cttz.elts "
    "llvm.vector.insert llvm.vector.extract llvm.vector.splice* llvm.vector.interleave* "
    "llvm.vector.deinterleave* llvm.experimental.constrained.*";

// Front ends emit each of these, but not the two together.
static const char *const uncommon_pairs[][3] = {
    {"vector", "odd-int", "a vector with integers of an odd width"},
    {"vector", "wide-int", "a vector with integers of over 128 bits"},
    {"wide-int", "llvm.*", "an intrinsic on integers of over 128 bits"},
    {"large-result", "aggregate", "a large aggregate as a result"},
};

static const char *const names[REACH_COUNT] = {"front-end", "supported", "off-path"};

const char *reach_name(enum reach reach) {
    return names[reach];
}

bool reach_from_name(const char *name, enum reach *reach) {
    for (enum reach each = 0; each < REACH_COUNT; each++) {
        if (g_strcmp0(name, names[each]) == 0) {
            *reach = each;
            return true;
        }
    }
    return false;
}

enum reach reach_of_feature(const char *feature) {
    if (g_str_has_prefix(feature, PASS)) {
        const char *pass = feature + strlen(PASS);
        return word_is_among(pass, whole_pipelines)   ? REACH_FRONT_END
               : word_is_among(pass, optional_passes) ? REACH_OFF_PATH
                                                      : REACH_SUPPORTED;
    }
    if (g_str_has_prefix(feature, OPTION)) {
        const char *option = feature + strlen(OPTION);
        return word_is_among(option, public_options)   ? REACH_FRONT_END
               : g_str_equal(option, MACHINE_VERIFIER) ? REACH_SUPPORTED
                                                       : REACH_OFF_PATH;
    }
    return word_is_among(feature, uncommon_ir) ? REACH_SUPPORTED : REACH_FRONT_END;
}

static char *feature_phrase(const char *feature, enum reach reach) {
    if (g_str_has_prefix(feature, PASS))
        return g_strconcat(feature + strlen(PASS),
                           reach == REACH_OFF_PATH ? ", which no default pipeline runs"
                                                   : " outside a default pipeline",
                           NULL);
    if (g_str_has_prefix(feature, OPTION))
        return g_strconcat(reach == REACH_OFF_PATH ? "the hidden option -" : "-",
                           feature + strlen(OPTION), NULL);
    return g_strconcat(feature, ", which clang and rustc do not emit as a rule", NULL);
}

static bool has_feature(const char *const *features, unsigned count, const char *wanted) {
    for (unsigned i = 0; i < count; i++) {
        if (word_is_among(features[i], wanted))
            return true;
    }
    return false;
}

// No front end runs an optimizing code generator without the passes.
static bool is_whole_compilation(const char *const *features, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        if (g_str_has_prefix(features[i], PASS) &&
            word_is_among(features[i] + strlen(PASS), DEFAULT_PIPELINES))
            return true;
    }
    return has_feature(features, count, "codegen:O0") && !has_feature(features, count, PASS "*");
}

static const char *uncommon_combination(enum verdict verdict, const char *const *features,
                                        unsigned count) {
    if (verdict == VERDICT_VERIFIER_MISMATCH)
        return "IR that tests the verifier";
    for (size_t i = 0; i < G_N_ELEMENTS(uncommon_pairs); i++) {
        if (has_feature(features, count, uncommon_pairs[i][0]) &&
            has_feature(features, count, uncommon_pairs[i][1]))
            return uncommon_pairs[i][2];
    }
    return is_whole_compilation(features, count) ? NULL
                                                 : "IR that no default pipeline has optimized";
}

enum reach reach_of(enum verdict verdict, const char *const *features, unsigned count,
                    char **limit) {
    const char *combination = uncommon_combination(verdict, features, count), *narrowest = NULL;
    enum reach reach = combination ? REACH_SUPPORTED : REACH_FRONT_END;
    for (unsigned i = 0; i < count; i++) {
        const enum reach allowed = reach_of_feature(features[i]);
        if (allowed > reach || (allowed == reach && reach != REACH_FRONT_END && !narrowest)) {
            reach = allowed;
            narrowest = features[i];
        }
    }
    if (limit)
        *limit = narrowest ? feature_phrase(narrowest, reach) : g_strdup(combination);
    return reach;
}
