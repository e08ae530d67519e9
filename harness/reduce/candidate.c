#include "harness/reduce/candidate.h"

#include "harness/reduce/edit/cleanup.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"
#include "oracles/native/patch_sites.h"

#include <string.h>

bool step_is_allowed(const struct candidate_rules *rules, const struct step *step) {
    switch (rules->mismatch) {
    case EXPECT_ACCEPT:
        return step->traits & KEEPS_VALID;
    case EXPECT_REJECT:
        return step->traits & KEEPS_INVALID;
    default:
        return !(step->traits & KEEPS_INVALID);
    }
}

static bool needs_result(const struct candidate_rules *rules, const edit *work) {
    return rules->defined && (!rules->is_violation || main_of(work->module));
}

edit *candidate_open(const struct candidate_rules *rules, GBytes *text, bool traced) {
    edit *work = edit_open(text);
    if (!work)
        return NULL;
    work->must_run = rules->must_run && needs_result(rules, work);
    work->is_violation = rules->is_violation;
    if (traced && needs_result(rules, work))
        work->run =
            interpret(work->module, &(struct run_options){.limits = rules->limits, .trace = true});
    return work;
}

static void apply_sites(edit *work, const struct step *step, const struct site *sites,
                        unsigned count) {
    for (unsigned i = 0; step->apply && i < count; i++)
        step->apply(work, &sites[i]);
    for (unsigned start = 0, end = 0; step->apply_group && start < count; start = end) {
        while (end < count && sites[end].value == sites[start].value)
            end++;
        step->apply_group(work, &sites[start], end - start);
    }
}

// A module that loses its last explicit statepoint would have its calls rewritten to statepoints
// instead, which is another compilation.
static void keep_pipeline(edit *work, const struct config *config, const char *before) {
    g_autofree char *after = case_pipeline(work->module, config);
    if (strlen(after) <= strlen(before))
        return;
    FOR_EACH_FUNCTION(function, work->module)
        LLVMSetGC(function, NULL);
}

static bool edit_case(edit *work, const struct candidate_rules *rules, const struct step *step,
                      unsigned first, unsigned count) {
    step->collect(work);
    if (first + count > work->sites->len)
        return false;
    g_autofree char *pipeline = case_pipeline(work->module, &rules->config);
    bool cleans = !(step->traits & (KEEPS_UNUSED | EDITS_TEXT));
    if (cleans)
        cleanup_note_unused(work);
    apply_sites(work, step, &g_array_index(work->sites, struct site, first), count);
    if (step->traits & EDITS_TEXT)
        edit_parse_text(work);
    if (work->abandoned)
        return false;
    edit_erase_removed(work);
    if (rules->mismatch == EXPECT_REJECT)
        return true;
    if (!cleans)
        cleanup_note_unused(work);
    cleanup_code(work);
    cleanup_symbols(work);
    keep_pipeline(work, &rules->config, pipeline);
    return true;
}

// LLVM's verifier takes these rules for granted, and crashes where they are broken.
static bool trips_verifier(LLVMValueRef instruction) {
    if (ir_is_relocate(instruction))
        return !LLVMGetGC(ir_function_of(instruction));
    if (LLVMIsACatchPadInst(instruction))
        return !LLVMIsACatchSwitchInst(
            LLVMGetOperand(instruction, LLVMGetNumOperands(instruction) - 1));
    if (LLVMIsACatchReturnInst(instruction) || LLVMIsACleanupReturnInst(instruction))
        return !LLVMIsAFuncletPadInst(LLVMGetOperand(instruction, 0));
    return false;
}

static bool is_valid(LLVMModuleRef module) {
    g_autoptr(GPtrArray) all = ir_all_instructions(module);
    for (unsigned i = 0; i < all->len; i++) {
        if (trips_verifier(all->pdata[i]))
            return false;
    }
    return module_verify(module, NULL);
}

static struct candidate finish(edit *work, const struct candidate_rules *rules) {
    struct candidate made = {.size.instructions = module_instruction_count(work->module)};
    case_prepare_gc(work->module);
    if (rules->mismatch == EXPECT_NOTHING && !is_valid(work->module))
        return made;
    if (rules->mismatch == EXPECT_NOTHING) // So that stock tools compile what diverge does.
        prepare_patch_sites(work->module);
    if (needs_result(rules, work)) {
        g_autoptr(execution) run =
            interpret(work->module, &(struct run_options){.limits = rules->limits});
        if (run->verdict != VERDICT_AGREE)
            return made;
        made.size.steps = run->steps;
    }
    work->source->header.has_config = true;
    work->source->header.config = rules->config;
    made.text = tidy_print(work->source, rules->naming);
    made.size.blemishes = count_blemishes(work->module, made.text);
    made.size.foldable = rules->is_violation ? count_foldable(work->module) : 0;
    return made;
}

struct candidate candidate_make(const struct candidate_rules *rules, const struct candidate *best,
                                const struct step *step, unsigned first, unsigned count) {
    g_autoptr(edit) work = candidate_open(rules, best->text, step->traits & READS_TRACE);
    if (!work || !edit_case(work, rules, step, first, count))
        return (struct candidate){0};
    unsigned least_gain = step->traits & MUST_SHRINK ? 1 : 0;
    if (!(step->traits & MAY_GROW) &&
        module_instruction_count(work->module) + least_gain > best->size.instructions)
        return (struct candidate){0};

    struct candidate made = finish(work, rules);
    if (made.size.blemishes > best->size.blemishes ||
        (edit_is_searched(work) && made.size.foldable > best->size.foldable) ||
        (step->traits & MUST_SHORTEN && made.size.steps >= best->size.steps))
        g_clear_pointer(&made.text, g_bytes_unref);
    return made;
}

struct candidate candidate_from_source(const struct candidate_rules *rules, GBytes *source) {
    g_autoptr(edit) work = edit_open(source);
    if (!work)
        return (struct candidate){0};
    if (rules->mismatch == EXPECT_NOTHING) {
        cleanup_note_unused(work);
        cleanup_symbols(work);
    }
    return finish(work, rules);
}
