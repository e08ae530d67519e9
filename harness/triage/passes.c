#include "harness/triage/passes.h"

#include "ir/case/pipeline.h"

#include <stdlib.h>
#include <string.h>

// The names that hyphenate() does not arrive at.
static const struct {
    const char *logged, *name;
} irregular_names[] = {
    {"AggressiveInstCombinePass", "aggressive-instcombine"},
    {"AlwaysInlinerPass", "always-inline"},
    {"Annotation2MetadataPass", "annotation2metadata"},
    {"ArgumentPromotionPass", "argpromotion"},
    {"BreakCriticalEdgesPass", "break-crit-edges"},
    {"CallSiteSplittingPass", "callsite-splitting"},
    {"CanonicalizeFreezeInLoopsPass", "canon-freeze"},
    {"CodeGenPreparePass", "codegenprepare"},
    {"ConstantHoistingPass", "consthoist"},
    {"ConstantMergePass", "constmerge"},
    {"ControlHeightReductionPass", "chr"},
    {"CorrelatedValuePropagationPass", "correlated-propagation"},
    {"DeadArgumentEliminationPass", "deadargelim"},
    {"EliminateAvailableExternallyPass", "elim-avail-extern"},
    {"ExpandMemCmpPass", "expand-memcmp"},
    {"Float2IntPass", "float2int"},
    {"ForceFunctionAttrsPass", "forceattrs"},
    {"GlobalDCEPass", "globaldce"},
    {"GlobalOptPass", "globalopt"},
    {"GlobalSplitPass", "globalsplit"},
    {"HotColdSplittingPass", "hotcoldsplit"},
    {"IROutlinerPass", "iroutliner"},
    {"IndVarSimplifyPass", "indvars"},
    {"IndirectBrExpandPass", "indirectbr-expand"},
    {"InferFunctionAttrsPass", "inferattrs"},
    {"InlinerPass", "inline"},
    {"InstCombinePass", "instcombine"},
    {"InstSimplifyPass", "instsimplify"},
    {"LibCallsShrinkWrapPass", "libcalls-shrinkwrap"},
    {"LoopExtractorPass", "loop-extract"},
    {"LoopFullUnrollPass", "loop-unroll-full"},
    {"LoopFusePass", "loop-fusion"},
    {"LoopIdiomRecognizePass", "loop-idiom"},
    {"LoopInstSimplifyPass", "loop-instsimplify"},
    {"LoopLoadEliminationPass", "loop-load-elim"},
    {"LoopSimplifyCFGPass", "loop-simplifycfg"},
    {"LoopStrengthReducePass", "loop-reduce"},
    {"LowerExpectIntrinsicPass", "lower-expect"},
    {"MemCpyOptPass", "memcpyopt"},
    {"MergeFunctionsPass", "mergefunc"},
    {"MergeICmpsPass", "mergeicmps"},
    {"MergedLoadStoreMotionPass", "mldst-motion"},
    {"ModuleInlinerPass", "module-inline"},
    {"NewGVNPass", "newgvn"},
    {"NewPMDebugifyPass", DEBUGIFY},
    {"PartiallyInlineLibCallsPass", "partially-inline-libcalls"},
    {"PostOrderFunctionAttrsPass", "function-attrs"},
    {"PromotePass", "mem2reg"},
    {"RegToMemPass", "reg2mem"},
    {"ReversePostOrderFunctionAttrsPass", "rpo-function-attrs"},
    {"SimplifyCFGPass", "simplifycfg"},
    {"SinkingPass", "sink"},
    {"StraightLineStrengthReducePass", "slsr"},
    {"StructurizeCFGPass", "structurizecfg"},
    {"TailCallElimPass", "tailcallelim"},
    {"TypePromotionPass", "typepromotion"},
    {"UnifyFunctionExitNodesPass", "mergereturn"},

    {"Branch Probability Basic Block Placement", "block-placement"},
    {"CodeGen Prepare", "codegenprepare"},
    {"Constant Hoisting", "consthoist"},
    {"Control Flow Optimizer", "branch-folder"},
    {"Early If-Conversion", "early-ifcvt"},
    {"Early Machine Loop Invariant Code Motion", "early-machinelicm"},
    {"Early Tail Duplication", "early-tailduplication"},
    {"Expand memcmp() to load/stores", "expand-memcmp"},
    {"Greedy Register Allocator", "greedy"},
    {"Instruction Selection", ISEL_PASS},
    {"Live Range Shrink", "lrshrink"},
    {"Loop Strength Reduction", "loop-reduce"},
    {"Machine Common Subexpression Elimination", "machine-cse"},
    {"Machine Copy Propagation Pass", "machine-cp"},
    {"Machine Instruction Scheduler", "machine-scheduler"},
    {"Machine Late Instructions Cleanup Pass", "machine-latecleanup"},
    {"Machine Loop Invariant Code Motion", "machinelicm"},
    {"Machine code sinking", "machine-sink"},
    {"Merge contiguous icmps into a memcmp", "mergeicmps"},
    {"Optimize machine instruction PHIs", "opt-phis"},
    {"Partially inline calls to library functions", "partially-inline-libcalls"},
    {"Peephole Optimizations", "peephole-opt"},
    {"Post RA top-down list latency scheduler", "post-RA-sched"},
    {"PostRA Machine Sink", "postra-machine-sink"},
    {"Prologue/Epilogue Insertion & Frame Finalization", "prologepilog"},
    {"Remove dead machine instructions", "dead-mi-elimination"},
    {"Shrink Wrapping analysis", "shrink-wrap"},
    {"Tail Duplication", "tailduplication"},
    {"Two-Address instruction pass", "twoaddressinstruction"},
    {"X86 Avoid Store Forwarding Blocks", "x86-avoid-sfb"},
    {"X86 Byte/Word Instruction Fixup", "x86-fixup-bw-insts"},
    {"X86 DAG->DAG Instruction Selection", ISEL_PASS},
    {"X86 Execution Dependency Fix", "x86-execution-domain-fix"},
    {"X86 LEA Fixup", "x86-fixup-leas"},
    {"X86 LEA Optimize", "x86-optimize-leas"},
    {"X86 Optimize Call Frame", "x86-cf-opt"},
};

// How the default pipelines run the passes that they do not run plainly. An LLVM that lacks a
// parameter refuses that row, which costs one try.
static const struct {
    const char *name, *pipeline;
} default_spellings[] = {
    {"early-cse", "early-cse<memssa>"},
    {"function-attrs", "function-attrs<skip-non-recursive-function-attrs>"},
    {"inline", "inliner-wrapper"},
    {"instcombine", "instcombine<no-verify-fixpoint>"},
    {"licm", "loop-mssa(licm<allowspeculation>)"},
    {"licm", "loop-mssa(licm<no-allowspeculation>)"},
    {"loop-instsimplify", "loop-mssa(loop-instsimplify)"},
    {"loop-rotate", "loop-mssa(loop-rotate)"},
    {"loop-rotate", "loop-rotate<no-header-duplication>"},
    {"loop-simplifycfg", "loop-mssa(loop-simplifycfg)"},
    {"loop-unroll", "loop-unroll<O3>"},
    {"mldst-motion", "mldst-motion<split-footer-bb>"},
    {"simple-loop-unswitch", "simple-loop-unswitch<nontrivial>"},
    {"simple-loop-unswitch", "loop-mssa(simple-loop-unswitch<nontrivial>)"},
    {"simplifycfg", "simplifycfg<switch-range-to-icmp>"},
    {"simplifycfg", "simplifycfg<switch-range-to-icmp;hoist-common-insts;sink-common-insts>"},
    {"simplifycfg", "simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;"
                    "no-keep-loops;hoist-common-insts;sink-common-insts>"},
    {"simplifycfg", "simplifycfg<switch-range-to-icmp;switch-to-arithmetic>"},
    {"simplifycfg", "simplifycfg<switch-range-to-icmp;speculate-unpredictables>"},
    {"simplifycfg", "simplifycfg<switch-range-to-icmp;hoist-loads-stores-with-cond-faulting>"},
    {"sroa", "sroa<modify-cfg>"},
    {"sroa", "sroa<preserve-cfg>"},
};

// "SLPVectorizerPass" gives "slp-vectorizer", and "X86 cmov Conversion" "x86-cmov-conversion".
static char *hyphenate(const char *logged) {
    size_t length = strlen(logged) - (g_str_has_suffix(logged, "Pass") ? strlen("Pass") : 0);
    GString *name = g_string_new(NULL);
    bool gap = false;
    for (size_t i = 0; i < length; i++) {
        if (!g_ascii_isalnum(logged[i])) {
            gap = true;
            continue;
        }
        bool starts_word = i > 0 && g_ascii_isupper(logged[i]) &&
                           (!g_ascii_isupper(logged[i - 1]) || g_ascii_islower(logged[i + 1]));
        if ((gap || starts_word) && name->len)
            g_string_append_c(name, '-');
        g_string_append_c(name, g_ascii_tolower(logged[i]));
        gap = false;
    }
    return g_string_free(name, false);
}

char *pass_name(const char *logged) {
    for (size_t i = 0; i < G_N_ELEMENTS(irregular_names); i++) {
        if (g_str_equal(logged, irregular_names[i].logged) ||
            g_str_equal(logged, irregular_names[i].name))
            return g_strdup(irregular_names[i].name);
    }
    g_autofree char *bare = g_strndup(logged, strcspn(logged, "<"));
    const char *scope = g_strrstr(bare, "::"); // A plugin's class may be in a namespace.
    return hyphenate(scope ? scope + strlen("::") : bare);
}

unsigned last_bisected_pass(const char *log, char **name) {
    static const char marker[] = "BISECT: running pass (";
    const char *line = log ? g_strrstr(log, marker) : NULL;
    if (!line)
        return 0;
    char *rest;
    unsigned number = strtoul(line + strlen(marker), &rest, 10);
    const char *end = g_str_has_prefix(rest, ") ") ? strstr(rest + 1, " on ") : NULL;
    if (!end || end < rest + 2)
        return 0;
    if (name) {
        g_autofree char *logged = g_strndup(rest + 2, end - (rest + 2));
        *name = pass_name(logged);
    }
    return number;
}

// Text with unmatched brackets has no elements.
static GPtrArray *tree_of(const char *pipeline) {
    GPtrArray *tree = pipeline_parse(pipeline);
    return tree ? tree : pipeline_parse("");
}

static int outermost_first(const void *left, const void *right) {
    return (int)((const struct pipeline_place *)left)->depth -
           (int)((const struct pipeline_place *)right)->depth;
}

static void add_once(GPtrArray *texts, char *text) {
    if (g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        g_free(text);
    else
        g_ptr_array_add(texts, text);
}

// These passes abort without MemorySSA.
static char *runnable(const char *pass, const char *spelling) {
    bool needs_adaptor = g_str_equal(pass, "licm") || g_str_equal(pass, "lnicm");
    return needs_adaptor ? g_strdup_printf("loop-mssa(%s)", spelling) : g_strdup(spelling);
}

GPtrArray *single_pass_pipelines(const char *pass, const char *pipeline) {
    GPtrArray *pipelines = g_ptr_array_new_with_free_func(g_free);
    // Plain instcombine aborts where one round reaches no fixpoint, which is no bug.
    if (!g_str_equal(pass, "instcombine"))
        add_once(pipelines, runnable(pass, pass));

    for (size_t i = 0; i < G_N_ELEMENTS(default_spellings); i++) {
        if (g_str_equal(pass, default_spellings[i].name))
            add_once(pipelines, g_strdup(default_spellings[i].pipeline));
    }
    g_autoptr(GPtrArray) tree = tree_of(pipeline);
    g_autoptr(GArray) places = pipeline_walk(tree);
    for (unsigned i = 0; i < places->len; i++) {
        const struct pipeline_element *element =
            g_array_index(places, struct pipeline_place, i).element;
        if (element->nested || !g_str_equal(element->name, pass))
            continue;
        g_autofree char *text = pipeline_print_element(element);
        add_once(pipelines, runnable(pass, text));
    }

    // The default pipelines leave this analysis behind for later passes.
    const char *plainest = g_ptr_array_index(pipelines, 0);
    add_once(pipelines, g_strdup_printf("require<globals-aa>,function(%s)", plainest));
    return pipelines;
}

GPtrArray *shorter_pipelines(const char *pipeline) {
    GPtrArray *pipelines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) tree = tree_of(pipeline);
    g_autoptr(GArray) places = pipeline_walk(tree);
    g_array_sort(places, outermost_first);
    for (unsigned i = 0; i < places->len; i++) {
        const struct pipeline_place *place = &g_array_index(places, struct pipeline_place, i);
        if (place->siblings->len == 1)
            continue;
        g_ptr_array_steal_index(place->siblings, place->index);
        add_once(pipelines, pipeline_print(tree));
        g_ptr_array_insert(place->siblings, (int)place->index, place->element);
    }
    return pipelines;
}

static bool is_debugify(const struct pipeline_element *element) {
    return g_str_equal(element->name, DEBUGIFY);
}

char *without_debugify(const char *pipeline) {
    g_autoptr(GPtrArray) tree = pipeline_parse(pipeline);
    if (!tree)
        return g_strdup(pipeline);
    pipeline_remove(tree, is_debugify);
    return tree->len ? pipeline_print(tree) : g_strdup("none");
}

char *only_pass(const char *whole) {
    g_autoptr(GPtrArray) tree = tree_of(whole);
    if (!g_str_equal(whole, DEBUGIFY))
        pipeline_remove(tree, is_debugify);
    for (const GPtrArray *level = tree; level->len == 1;) {
        const struct pipeline_element *element = level->pdata[0];
        if (g_regex_match_simple("<O[0-3sz]>", element->parameters, 0, 0))
            return NULL;
        if (!element->nested)
            return g_strdup(element->name);
        level = element->nested;
    }
    return NULL;
}
