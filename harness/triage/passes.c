#include "harness/triage/passes.h"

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
    return hyphenate(bare);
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

// One element of a pipeline: NAME<PARAMETERS>(INNER). Offsets are into the whole pipeline.
struct element {
    size_t start, end;
    size_t inner; // Just after the opening bracket; 0 for a pass.
};

static struct element read_element(const char *pipeline, size_t start) {
    struct element element = {.start = start, .end = start};
    for (unsigned depth = 0; pipeline[element.end]; element.end++) {
        char c = pipeline[element.end];
        if (depth == 0 && (c == ',' || c == ')'))
            break;
        if (c == '(' && depth++ == 0)
            element.inner = element.end + 1;
        else if (c == ')')
            depth--;
    }
    return element;
}

// Every element, outermost first.
static GArray *read_elements(const char *pipeline) {
    GArray *elements = g_array_new(false, false, sizeof(struct element));
    size_t list = 0;
    for (unsigned opened = 0;;) {
        struct element element;
        do {
            element = read_element(pipeline, list);
            g_array_append_val(elements, element);
            list = element.end + 1;
        } while (pipeline[element.end] == ',');

        for (list = 0; !list && opened < elements->len; opened++)
            list = g_array_index(elements, struct element, opened).inner;
        if (!list)
            return elements;
    }
}

static char *element_name(const char *pipeline, const struct element *element) {
    return g_strndup(pipeline + element->start, strcspn(pipeline + element->start, "<(),"));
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
    g_autoptr(GArray) elements = read_elements(pipeline);
    for (unsigned i = 0; i < elements->len; i++) {
        const struct element *element = &g_array_index(elements, struct element, i);
        g_autofree char *name = element_name(pipeline, element);
        g_autofree char *text = g_strndup(pipeline + element->start, element->end - element->start);
        if (!element->inner && g_str_equal(name, pass))
            add_once(pipelines, runnable(pass, text));
    }

    // The default pipelines leave this analysis behind for later passes.
    const char *plainest = g_ptr_array_index(pipelines, 0);
    add_once(pipelines, g_strdup_printf("require<globals-aa>,function(%s)", plainest));
    return pipelines;
}

GPtrArray *shorter_pipelines(const char *pipeline) {
    GPtrArray *pipelines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) elements = read_elements(pipeline);
    for (unsigned i = 0; i < elements->len; i++) {
        struct element cut = g_array_index(elements, struct element, i);
        if (pipeline[cut.end] == ',')
            cut.end++;
        else if (cut.start && pipeline[cut.start - 1] == ',')
            cut.start--;
        else
            continue;
        add_once(pipelines,
                 g_strdup_printf("%.*s%s", (int)cut.start, pipeline, pipeline + cut.end));
    }
    return pipelines;
}

char *without_debugify(const char *pipeline) {
    g_auto(GStrv) parts = g_strsplit(pipeline, ",", -1);
    GString *rest = g_string_new(NULL);
    for (GStrv part = parts; *part; part++) {
        if (!g_str_equal(*part, DEBUGIFY))
            g_string_append_printf(rest, "%s%s", rest->len ? "," : "", *part);
    }
    if (!rest->len)
        g_string_assign(rest, "none");
    return g_string_free(rest, false);
}

char *only_pass(const char *whole) {
    g_autofree char *pipeline =
        g_str_equal(whole, DEBUGIFY) ? g_strdup(whole) : without_debugify(whole);
    if (!*pipeline || strchr(pipeline, ',') || g_str_equal(pipeline, "none") ||
        g_regex_match_simple("<O[0-3sz]>", pipeline, 0, 0))
        return NULL;
    g_autoptr(GArray) elements = read_elements(pipeline);
    return element_name(pipeline, &g_array_index(elements, struct element, elements->len - 1));
}
