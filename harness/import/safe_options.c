#include "harness/import/safe_options.h"

#include <string.h>

#include "oracles/check.h"
#include "oracles/options.h"

// Each list is of words between spaces.
static const char passes[] =
    " default thinlto-pre-link lto-pre-link thinlto lto function-simplification require invalidate"
    " adce aggressive-instcombine alignment-from-assumptions always-inline argpromotion"
    " assume-builder assume-simplify atomic-expand attributor attributor-cgscc attributor-light"
    " attributor-light-cgscc bdce break-crit-edges called-value-propagation callsite-splitting"
    " canon-freeze chr codegenprepare consthoist constmerge constraint-elimination"
    " correlated-propagation dce deadargelim dfa-jump-threading div-rem-pairs dse early-cse"
    " elim-avail-extern expand-memcmp expand-reductions fix-irreducible flatten-cfg float2int"
    " function-attrs globaldce globalopt globalsplit gvn gvn-hoist gvn-sink hotcoldsplit indvars"
    " infer-alignment inferattrs inline instcombine instsimplify interleaved-access ipsccp irce"
    " iroutliner jump-table-to-switch jump-threading lcssa libcalls-shrinkwrap licm lnicm"
    " load-store-vectorizer loop-bound-split loop-deletion loop-distribute loop-flatten"
    " loop-fusion loop-idiom loop-instsimplify loop-interchange loop-load-elim loop-reduce"
    " loop-rotate loop-simplify loop-simplifycfg loop-sink loop-term-fold loop-unroll"
    " loop-unroll-and-jam loop-unroll-full loop-vectorize loop-versioning loop-versioning-licm"
    " lower-expect lower-switch mem2reg memcpyopt mergefunc mergeicmps mergereturn mldst-motion"
    " module-inline nary-reassociate newgvn partial-inliner partially-inline-libcalls reassociate"
    " reg2mem rewrite-statepoints-for-gc rpo-function-attrs scalarize-masked-mem-intrin scalarizer"
    " sccp select-optimize separate-const-offset-from-gep simple-loop-unswitch simplifycfg sink"
    " slp-vectorizer slsr speculative-execution sroa tailcallelim typepromotion unify-loop-exits"
    " unreachableblockelim vector-combine ";

static const char adaptors[] = " module cgscc function loop loop-mssa devirt repeat ";

static const char options[] =
    " fast-isel regalloc optimize-regalloc verify-machineinstrs frame-pointer stackrealign"
    " disable-tail-calls pre-RA-sched post-RA-scheduler join-liveintervals split-spill-mode"
    " max-jump-table-size min-jump-table-entries jump-table-density jump-is-expensive"
    " max-registers-for-gc-values use-registers-for-deopt-values"
    " use-registers-for-gc-values-in-landing-pad spp-rematerialization-threshold"
    " enable-aa-sched-mi enable-cond-stores-vec enable-dfa-jump-thread"
    " enable-early-exit-vectorization enable-epilogue-vectorization enable-ext-tsp-block-placement"
    " enable-gvn-hoist enable-gvn-memdep enable-gvn-memoryssa enable-gvn-sink"
    " enable-interleaved-mem-accesses enable-ipra enable-knowledge-retention enable-load-pre"
    " enable-loop-distribute enable-loop-flatten enable-loopinterchange enable-machine-outliner"
    " enable-masked-interleaved-mem-accesses enable-misched enable-newgvn"
    " enable-nontrivial-unswitch enable-phi-of-ops enable-post-misched enable-pre"
    " enable-shrink-wrap enable-split-backedge-in-load-pre enable-tail-merge enable-unroll-and-jam"
    " disable-block-placement disable-branch-fold disable-complex-addr-modes"
    " disable-constant-hoisting disable-copyprop disable-early-taildup disable-lftr"
    " disable-licm-promotion disable-lsr disable-machine-cse disable-machine-dce"
    " disable-machine-licm disable-machine-sink disable-peephole disable-post-ra"
    " disable-spill-fusing disable-tail-duplicate disable-x86-lea-opt"
    " force-vector-width force-vector-interleave force-specialization force-split-store"
    " force-target-instruction-cost force-tail-folding-style prefer-inloop-reductions"
    " prefer-predicate-over-epilogue replexitval keep-loops sink-common-insts hoist-common-insts"
    " switch-to-lookup switch-range-to-icmp forward-switch-cond verify-dom-info verify-loop-info"
    " verify-memoryssa x86-early-ifcvt x86-machine-combiner x86-use-vzeroupper ";

static const char *const option_prefixes[] = {
    "cgp-",       "combiner-store-", "disable-cgp", "epilogue-vectorization-",
    "fixup-",     "funcspec-",       "lsr-",        "simplifycfg-",
    "slp-",       "tail-dup-",       "tail-merge-", "unroll-",
    "vectorize-", "vectorizer-",     "x86-cmov-",
};

// Without these the calling convention changes, or there is no 64-bit code.
static const char baseline_features[] = " 64bit 64bit-mode cmov cx8 fxsr mmx sse sse2 x87 ";

static const char *const unsafe_feature_prefixes[] = {
    "16bit-mode", "32bit-mode", "soft-float", "retpoline", "lvi-", "seses", "tagged-globals"};

static bool is_listed(const char *list, const char *word) {
    g_autofree char *spaced = g_strconcat(" ", word, " ", NULL);
    return !strchr(word, ' ') && strstr(list, spaced);
}

static bool has_any_prefix(const char *text, const char *const *prefixes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (g_str_has_prefix(text, prefixes[i]))
            return true;
    }
    return false;
}

static bool is_plain_word(const char *text) {
    return !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-._")];
}

bool is_safe_pass(const char *name) {
    return is_listed(passes, name);
}

bool is_safe_option(const char *name, const char *value) {
    bool wanted = is_listed(options, name) || g_str_has_suffix(name, "-threshold") ||
                  has_any_prefix(name, option_prefixes, G_N_ELEMENTS(option_prefixes));
    g_autofree char *flag = g_strconcat("-", name, NULL);
    return wanted && (!value || is_plain_word(value)) && option_status(flag, NULL) == OPTION_USABLE;
}

static void append_item(GString *list, const char *item) {
    g_string_append_printf(list, "%s%s", list->len ? "," : "", item);
}

// Reads up to the end or an unmatched ')'.
static char *filter_passes(const char **at) {
    GString *kept = g_string_new(NULL);
    while (**at && **at != ')') {
        g_autofree char *pass = g_strstrip(g_strndup(*at, strcspn(*at, ",()")));
        g_autofree char *name = g_strndup(pass, strcspn(pass, "<"));
        *at += strcspn(*at, ",()");
        if (**at == '(') {
            ++*at;
            g_autofree char *inner = filter_passes(at);
            g_autofree char *nested = g_strdup_printf("%s(%s)", pass, inner);
            *at += **at == ')';
            if (*inner && is_listed(adaptors, name))
                append_item(kept, nested);
        } else if (strcmp(name, "instcombine") == 0) {
            // By name it checks that it reached a fixpoint, which only tests are written to do.
            append_item(kept, "instcombine<no-verify-fixpoint>");
        } else if (is_safe_pass(name)) {
            append_item(kept, pass);
        }
        *at += **at == ',';
    }
    return g_string_free(kept, false);
}

char *safe_pipeline(const char *pipeline) {
    return filter_passes(&pipeline);
}

void add_safe_features(struct config *config, const char *features) {
    g_auto(GStrv) entries = g_strsplit(features, ",", -1);
    g_autoptr(GString) kept = g_string_new(config->features);
    for (char **entry = entries; *entry; entry++) {
        const char *name = *entry + (**entry == '+' || **entry == '-');
        g_autofree char *signed_name = g_strconcat(**entry == '-' ? "-" : "+", name, NULL);
        if (*name && is_plain_word(name) && !is_listed(baseline_features, name) &&
            !has_any_prefix(name, unsafe_feature_prefixes, G_N_ELEMENTS(unsafe_feature_prefixes)))
            append_item(kept, signed_name);
    }
    config_set(config, "features", kept->str, NULL);
}

// Option values and 32-bit processors are only refused once something is compiled.
static bool compiles(const struct config *config) {
    static const char program[] = "define i32 @main() {\n  ret i32 0\n}\n";
    g_autofree char *refusal = pipeline_refusal(config->passes);
    if (refusal || !check_config(config, NULL))
        return false;
    g_autoptr(GBytes) source = g_bytes_new_static(program, strlen(program));
    struct check_options probe = check_defaults();
    probe.config = config;
    probe.keep_object = true;
    g_autoptr(check_result) result = check_source("probe", source, &probe);
    return result->object != NULL;
}

void keep_known_parts(struct config *config) {
    if (compiles(config))
        return;
    struct config known = config_default();
    known.codegen = config->codegen;
    const char *const parts[][2] = {{"passes", config->passes},
                                    {"cpu", config->cpu},
                                    {"features", config->features},
                                    {"flags", config->flags}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        struct config tried = known;
        if (*parts[i][1] && config_set(&tried, parts[i][0], parts[i][1], NULL) && compiles(&tried))
            known = tried;
    }
    *config = known;
}
