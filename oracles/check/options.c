#include "oracles/check/options.h"

#include "ir/case/case.h"
#include "ir/case/pipeline.h"
#include "ir/libllvm/capabilities.h"
#include "oracles/check/compiler.h"
#include "support/child.h"
#include "support/words.h"

#include <sys/mman.h>
#include <unistd.h>

enum { LISTING_SECONDS = 60 };

// These can be run, but a failure under them says nothing against LLVM.
static const char changes_meaning[] = "it lets LLVM change what a program means";
static const char changes_behaviour[] =
    "changes behaviour by design, or is meant for another target";
static const char needs_preparing[] = "needs input that other passes have prepared";
static bool allows_blameless;

struct refusal {
    const char *patterns, *why;
};

// These are llc's and opt's own, so the library does not register them.
static const char tool_options[] =
    "tailcallopt function-sections data-sections unique-section-names basic-block-sections "
    "emulated-tls enable-tlsdesc tls-size float-abi exception-model thread-model filetype mtriple "
    "march trap-unreachable no-trap-after-noreturn trap-func use-ctors addrsig stack-size-section "
    "stack-symbol-ordering split-machine-functions large-data-threshold relax-elf-relocations "
    "force-dwarf-frame-section swift-async-fp align-loops disable-verify verify-each run-pass "
    "passes aa-pipeline enable-new-pm load-pass-plugin "
    "enable-unsafe-fp-math enable-no-infs-fp-math enable-no-nans-fp-math fp-contract "
    "enable-no-signed-zeros-fp-math enable-no-trapping-fp-math enable-approx-func-fp-math "
    "denormal-fp-math denormal-fp-math-f32";

static const struct refusal refused_options[] = {
    {"enable-vplan-native-path", "it lets LLVM vectorize outer loops without checking that it may"},
    {"h help* version print-options print-all-options load view-* *-view-* dot-* print-changed "
     "print-on-crash* exec-on-ir-change *-file *-filename *-dir *-directory *-path",
     "it makes LLVM use files or other programs, or stop without compiling"},
    {"start-before start-after stop-before stop-after print-pipeline-passes",
     "it leaves out part of the compilation"},
    {"fast-isel-abort *-fatal* *-abort-on-* *crash*", "it makes LLVM abort by design"},
    {"*unsafe* *assume-no-* *-assume-* force-attribute force-remove-attribute internalize-* "
     "limit-float-precision x86-use-base-pointer disable-cfi-fixup disable-check-noreturn-call "
     "da-disable-delinearization-checks scalar-evolution-finite-loop "
     "rs4gc-clobber-non-live x86-experimental-unordered-atomic-isel debug-counter "
     "use-dereferenceable-at-point-semantics disable-auto-upgrade-debug-info "
     "matrix-default-layout matrix-allow-contract enable-double-float-shrink "
     "force-target-supports-scalable-vectors",
     changes_meaning},
};

static const struct refusal refused_passes[] = {
    {"trigger-* check-debugify lint prof-verify verify<safepoint-ir>",
     "exists to fail or to test LLVM itself"},
    {"dot-* view-* insert-gcov-profiling function-import sample-profile* pgo-instr-use memprof-use "
     "extract-blocks rewrite-symbols embed-bitcode *-ml-advisor-*",
     "uses files or other programs"},
    {"asan* hwasan msan tsan* dfsan nsan rtsan tysan sancov* sanmd* memprof* instrprof "
     "instrorderfile "
     "pgo-instr-gen ctx-* alloc-token bounds-checking poison-checking jmc-instrumenter cfguard "
     "kcfi "
     "cross-dso-cfi safe-stack lower-emutls",
     "adds instrumentation that needs a runtime of its own"},
    {"internalize metarenamer lower-invoke lowerinvoke strip-gc-relocates "
     "forceattrs expand-variadics lower-global-dtors hipstdpar-* sjlj-eh-prepare wasm-eh-prepare "
     "win-eh-prepare hardware-loops dxil-* normalize canonicalize-ir "
     "simplify-type-tests",
     changes_behaviour},
    {"structurizecfg gc-lowering shadow-stack-gc-lowering machine-function free-machine-function "
     "sandbox-vectorizer",
     needs_preparing},
};

static bool is_blameless(const char *why) {
    return why == changes_meaning || why == changes_behaviour || why == needs_preparing;
}

bool names_blameless_refusal(const char *reason) {
    return strstr(reason, changes_meaning) || strstr(reason, changes_behaviour) ||
           strstr(reason, needs_preparing);
}

void allow_blameless_configurations(bool allows) {
    allows_blameless = allows;
}

static const char *refusal_of(const char *name, const struct refusal *refusals, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *why = refusals[i].why;
        if (word_is_among(name, refusals[i].patterns) && !(allows_blameless && is_blameless(why)))
            return why;
    }
    return NULL;
}

// No listing shows these, but an LLVM that has one complains of a bad value for it.
static const char *const unlisted_options[] = {
    "disable-loop-idiom-strlen",
    "disable-loop-idiom-wcslen",
    "ext-tsp-chain-split-threshold",
    "ext-tsp-max-chain-size",
    "ir-outlining-no-cost",
    "ir-sim-calls-by-name",
    "max-devirt-iterations",
    "no-ir-sim-branch-matching",
    "no-ir-sim-indirect-calls",
    "no-ir-sim-intrinsics",
    "scalar-evolution-max-iterations",
    "skip-partial-inlining-cost-analysis",
};

// LLVM prints the list and exits.
static void list_options(void *listing, G_GNUC_UNUSED GString *reply) {
    dup2(*(const int *)listing, STDOUT_FILENO);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup("llvm"));
    for (size_t i = 0; i < G_N_ELEMENTS(unlisted_options); i++)
        g_ptr_array_add(words, g_strconcat("-", unlisted_options[i], "=?", NULL));
    g_ptr_array_add(words, g_strdup("--help-list-hidden"));
    LLVMParseCommandLineOptions((int)words->len, (const char *const *)words->pdata, "");
}

static void add_unlisted_options(GPtrArray *names, const char *complaints) {
    for (size_t i = 0; i < G_N_ELEMENTS(unlisted_options); i++) {
        g_autofree char *complaint = g_strconcat("-", unlisted_options[i], " option:", NULL);
        if (strstr(complaints, complaint))
            g_ptr_array_add(names, g_strdup(unlisted_options[i]));
    }
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const GPtrArray *llvm_option_names(void) {
    static GPtrArray *names;
    if (names)
        return names;
    names = g_ptr_array_new();
    int listing = memfd_create("options", MFD_CLOEXEC);
    struct child_result child = child_run(list_options, &listing, LISTING_SECONDS);
    add_unlisted_options(names, child.diagnostics->str);
    child_result_clear(&child);
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(listing, false, NULL);
    close(listing);
    g_autofree char *text =
        file ? g_strndup(g_mapped_file_get_contents(file), g_mapped_file_get_length(file)) : NULL;
    for (const char *line = text; line; line = strchr(line + 1, '\n')) {
        const char *dashes = line + strspn(line, "\n ");
        const char *name = dashes + strspn(dashes, "-");
        if (name > dashes && g_ascii_isalnum(*name))
            g_ptr_array_add(names, g_strndup(name, strcspn(name, " =<[\n")));
    }
    g_ptr_array_sort(names, compare_names);
    return names;
}

enum option_status option_status(const char *flag, const char **why) {
    const char *start = flag + strspn(flag, "-");
    g_autofree char *name = g_strndup(start, strcspn(start, "="));
    if (start == flag || start > flag + 2 || !*name)
        return OPTION_UNKNOWN;
    if (word_is_among(name, MAPPED_OPTIONS) &&
        (llvm_has(HAS_AA_PIPELINE_SETTER) || !g_str_equal(name, "aa-pipeline")))
        return OPTION_USABLE;
    const GPtrArray *names = llvm_option_names();
    const char *refusal;
    if (names->len && bsearch(&name, names->pdata, names->len, sizeof name, compare_names))
        refusal = refusal_of(name, refused_options, G_N_ELEMENTS(refused_options));
    else if (word_is_among(name, tool_options))
        refusal = "it belongs to llc or opt, and the C API has nothing like it";
    else
        return OPTION_UNKNOWN;
    if (why)
        *why = refusal;
    return refusal ? OPTION_REFUSED : OPTION_USABLE;
}

const char *pass_refusal(const struct pipeline_element *pass) {
    const char *why = refusal_of(pass->name, refused_passes, G_N_ELEMENTS(refused_passes));
    if (why || !*pass->parameters)
        return why;
    g_autofree char *whole = g_strconcat(pass->name, pass->parameters, NULL);
    return refusal_of(whole, refused_passes, G_N_ELEMENTS(refused_passes));
}

char *pipeline_refusal(const char *passes) {
    g_autoptr(GPtrArray) pipeline = pipeline_parse(passes);
    g_autoptr(GArray) places = pipeline ? pipeline_walk(pipeline) : NULL;
    for (unsigned i = 0; places && i < places->len; i++) {
        const struct pipeline_place *place = &g_array_index(places, struct pipeline_place, i);
        const struct pipeline_element *pass = place->element;
        const char *why = pass_refusal(pass);
        if (place->depth > 0 && strcmp(pass->name, REWRITE_STATEPOINTS) == 0)
            why = "must stand outside all brackets, so that diverge can see its input";
        if (why)
            return g_strdup_printf("the pass %s%s %s", pass->name, pass->parameters, why);
    }
    return NULL;
}

static void waive_fixpoints(struct config *config) {
    g_autoptr(GPtrArray) pipeline = pipeline_parse(config->passes);
    if (!pipeline)
        return;
    g_autoptr(GArray) places = pipeline_walk(pipeline);
    for (unsigned i = 0; i < places->len; i++) {
        struct pipeline_element *pass = g_array_index(places, struct pipeline_place, i).element;
        if (strcmp(pass->name, "instcombine") == 0 && !*pass->parameters) {
            g_free(pass->parameters);
            pass->parameters = g_strdup("<no-verify-fixpoint>");
        }
    }
    g_autofree char *passes = pipeline_print(pipeline);
    config_set(config, "passes", passes, NULL);
}

bool has_code_generator_pass(const char *passes) {
    return strstr(passes, "codegenprepare") || strstr(passes, "select-optimize");
}

// Those passes take it for granted, and the old pass manager supplied it unasked.
static void require_profile_summary(struct config *config) {
    static const char summary[] = "require<profile-summary>";
    if (!has_code_generator_pass(config->passes) || strstr(config->passes, summary))
        return;
    g_autofree char *rest = pipeline_at_module_level(config->passes);
    g_autofree char *passes = g_strconcat(summary, ",", rest, NULL);
    config_set(config, "passes", passes, NULL);
}

struct config config_as_run(const struct config *config) {
    struct config run = *config;
    waive_fixpoints(&run);
    require_profile_summary(&run);
    if (strstr(run.flags, "-global-isel") && !strstr(run.flags, "-global-isel-abort")) {
        g_autofree char *flags = g_strconcat(run.flags, " -global-isel-abort=0", NULL);
        config_set(&run, "flags", flags, NULL);
    }
    return run;
}
