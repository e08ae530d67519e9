#include "harness/lane/aimed.h"

#include "harness/baseline/compiler.h"
#include "harness/lane/parents.h"
#include "ir/fingerprint.h"
#include "ir/instructions.h"
#include "ir/modules.h"
#include "mutators/lane/outline.h"
#include "oracles/refinement/refinement.h"

enum {
    // A batch that ran no changed block is still compared this often, in case the two builds differ
    // in a way that their code does not show.
    SPOT_CHECK_PERCENT = 5,
    KEPT_OF_A_BATCH = 3, // Of each kind.
    KEPT_FOR_BLOCKS = 2,
    RUN_OF_A_BATCH = 3,
    DEFINED_INPUTS = 24,
};

enum comparison { SAME, DIFFERENT, UNKNOWN };

static void record(struct batch *batch, enum record_kind kind, const struct mutant *mutant,
                   const GArray *blocks) {
    g_autoptr(GBytes) text = subject_case(mutant->function, &batch->header.config);
    journal_add(batch->journal, kind, text, blocks);
}

static bool is_ever_defined(LLVMValueRef function) {
    const struct refinement_options options = {DEFINED_INPUTS, LLVMGetGC(function) != NULL};
    g_autoptr(refinement) result = refine_function(function, function, &options);
    return result->compared > 0;
}

// A copy of the source with only the mutants from `first` up to `end`.
static LLVMModuleRef part_of_batch(const struct batch *batch, unsigned first, unsigned end) {
    LLVMModuleRef part = module_clone(batch->source);
    for (unsigned i = 0; i < batch->count; i++) {
        LLVMValueRef function = namesake(part, batch->mutants[i].function);
        if ((i < first || i >= end) && !LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
    }
    return part;
}

static bool part_reaches(struct batch *batch, unsigned first, unsigned end) {
    if (!batch->session->watches)
        return false;
    LLVMModuleRef part = part_of_batch(batch, first, end);
    batch_run_passes(batch, part);
    LLVMDisposeModule(part);
    return batch->has_reached;
}

static bool is_near_change(const struct batch *batch, const GArray *blocks) {
    for (unsigned i = 0; blocks && i < blocks->len; i++) {
        if (batch->session->options->aim->weights[g_array_index(blocks, uint32_t, i)])
            return true;
    }
    return !batch->journal->has_reached;
}

// Keeps the mutant as a parent if it runs the changed code, or reaches a new block near that code.
// `blocks` are its new blocks, and may be NULL. Until some mutant has run the change, any new block
// counts as near.
static void keep_if_near_change(struct batch *batch, const struct mutant *mutant,
                                const GArray *blocks) {
    const unsigned position = mutant - batch->mutants;
    const bool reaches = part_reaches(batch, position, position + 1);
    if ((reaches || is_near_change(batch, blocks)) && is_ever_defined(mutant->function))
        record(batch, reaches ? RECORD_REACHING : RECORD_PARENT, mutant, blocks);
}

// Some mutant runs the change. This halves the batch down to one that does.
static void keep_one_that_reaches(struct batch *batch) {
    unsigned first = 0, end = batch->count;
    while (end - first > 1) {
        const unsigned middle = (first + end) / 2;
        *(part_reaches(batch, first, middle) ? &end : &first) = middle;
    }
    keep_if_near_change(batch, &batch->mutants[first], NULL);
}

static void compare_code(struct batch *batch, enum comparison *comparisons) {
    g_autoptr(GBytes) theirs = baseline_assembly(batch->source, batch->pipeline,
                                                 &batch->journal->counts.baseline_microseconds);
    for (unsigned i = 0; i < batch->count; i++) {
        const char *name = ir_name(batch->mutants[i].function);
        comparisons[i] = !theirs || !batch->assembly ? UNKNOWN
                         : hash_of_code(theirs, name) == hash_of_code(batch->assembly, name)
                             ? SAME
                             : DIFFERENT;
    }
}

static void compare_functions(struct batch *batch, LLVMModuleRef target,
                              enum comparison *comparisons) {
    LLVMModuleRef theirs = baseline_optimized(batch->source, batch->pipeline,
                                              &batch->journal->counts.baseline_microseconds);
    for (unsigned i = 0; i < batch->count; i++) {
        LLVMValueRef one = namesake(target, batch->mutants[i].function);
        LLVMValueRef other = namesake(theirs, batch->mutants[i].function);
        comparisons[i] = !one || !other                                             ? UNKNOWN
                         : function_fingerprint(one) == function_fingerprint(other) ? SAME
                                                                                    : DIFFERENT;
    }
    g_clear_pointer(&theirs, LLVMDisposeModule);
}

// Keeps an even sample of what it is offered.
struct sample {
    unsigned seen;
    const struct mutant *kept[KEPT_OF_A_BATCH];
};

static void sample_offer(struct sample *sample, const struct mutant *mutant, struct rng *rng) {
    const unsigned place =
        sample->seen < KEPT_OF_A_BATCH ? sample->seen : rng_below(rng, sample->seen + 1);
    sample->seen++;
    if (place < KEPT_OF_A_BATCH)
        sample->kept[place] = mutant;
}

static bool is_changed_in_a_new_way(struct batch *batch, LLVMValueRef source, LLVMValueRef target) {
    struct outline before, after;
    outline_function(&before, source);
    outline_function(&after, target);
    return before.count <= PARENT_INSTRUCTIONS &&
           !journal_has_seen(batch->journal->changes, ~outline_change(&before, &after));
}

// Only a run can judge machine code, and that costs as much as a batch.
static void ask_for_runs(struct batch *batch, const enum comparison *comparisons,
                         struct sample *differing) {
    const unsigned start = rng_below(&batch->rng, batch->count);
    for (unsigned i = 0; i < batch->count && differing->seen < RUN_OF_A_BATCH; i++) {
        const unsigned position = (start + i) % batch->count;
        const struct mutant *mutant = &batch->mutants[position];
        if (comparisons[position] == SAME || !is_ever_defined(mutant->function))
            continue;
        record(batch, RECORD_TO_RUN, mutant, NULL);
        batch->outcome->changed++;
        sample_offer(differing, mutant, &batch->rng);
    }
}

void judge_against_baseline(struct batch *batch, LLVMModuleRef target) {
    struct journal *journal = batch->journal;
    const bool has_reached = batch->has_reached;
    enum comparison comparisons[MOST_MUTANTS] = {SAME};
    if (has_reached || !batch->session->watches || batch->plan->is_check ||
        rng_percent(&batch->rng, SPOT_CHECK_PERCENT)) {
        if (batch->emits)
            compare_code(batch, comparisons);
        else
            compare_functions(batch, target, comparisons);
    }
    batch_charge(batch, &journal->counts.optimize_microseconds);

    struct sample differing = {0}, novel = {0};
    for (unsigned i = 0; i < batch->count; i++) {
        struct mutant *mutant = &batch->mutants[i];
        LLVMValueRef optimized = namesake(target, mutant->function);
        mutant->may_breed = true;
        journal->counts.differing += comparisons[i] == DIFFERENT;
        journal->has_reached |= has_reached || comparisons[i] == DIFFERENT;
        if (comparisons[i] != SAME && !batch->emits) {
            batch_judge(batch, mutant, optimized, false);
            if (comparisons[i] == DIFFERENT && mutant->may_breed)
                sample_offer(&differing, mutant, &batch->rng);
        } else if (has_reached && optimized &&
                   is_changed_in_a_new_way(batch, mutant->function,
                                           batch->emits ? mutant->function : optimized)) {
            sample_offer(&novel, mutant, &batch->rng);
        }
    }
    if (batch->emits)
        ask_for_runs(batch, comparisons, &differing);
    batch->outcome->changed += has_reached;
    batch_charge(batch, &journal->counts.interpret_microseconds);
    if (batch->plan->is_check) {
        journal->counts.seeds_checked++;
        batch->outcome->differs = comparisons[0] == DIFFERENT;
        return;
    }

    for (unsigned i = 0; i < MIN(differing.seen, KEPT_OF_A_BATCH); i++)
        record(batch, RECORD_DIFFERING, differing.kept[i], NULL);
    if (has_reached && !batch->outcome->reaches)
        keep_one_that_reaches(batch);
    for (unsigned i = 0; batch->outcome->reaches && i < MIN(novel.seen, KEPT_OF_A_BATCH); i++)
        keep_if_near_change(batch, novel.kept[i], NULL);
    for (unsigned i = 0, kept = 0; i < batch->count && kept < KEPT_FOR_BLOCKS; i++) {
        const struct mutant *mutant = &batch->mutants[i];
        if (mutant->blocks && mutant->may_breed && is_near_change(batch, mutant->blocks)) {
            keep_if_near_change(batch, mutant, mutant->blocks);
            kept++;
        }
    }
}
