// Lets LLVM simplify the case, one pass at a time.
#include "harness/reduce/steps/step.h"

static const char *const passes[] = {
    "function(sroa)",
    "function(early-cse)",
    "function(instsimplify)",
    "function(simplifycfg)",
    "function(instcombine<no-verify-fixpoint>)",
};

static void collect_passes(edit *work) {
    for (unsigned i = 0; i < G_N_ELEMENTS(passes); i++)
        ADD_SITE(work, .index = i);
}

static void run_pass(edit *work, const struct site *site) {
    edit_run_passes(work, passes[site->index]);
    edit_print_text(work);
    if (g_string_replace(work->text, " undef", " zeroinitializer", 0))
        edit_parse_text(work);
}

const struct step step_passes = {"simplifying with LLVM's passes", ONE_SITE | MUST_SHRINK,
                                 collect_passes, .apply = run_pass};

static void collect_debug_info(edit *work) {
    if (LLVMGetModuleDebugMetadataVersion(work->module))
        ADD_SITE(work, .index = 0);
}

static void strip_debug_info(edit *work, G_GNUC_UNUSED const struct site *site) {
    LLVMStripModuleDebugInfo(work->module);
}

const struct step step_debug_info = {"dropping debug information", 0, collect_debug_info,
                                     .apply = strip_debug_info};
