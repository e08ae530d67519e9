// Replaces instructions with the values that they had, and deletes those that have none.
#include "harness/reduce/edit/print.h"
#include "harness/reduce/steps/step.h"
#include "ir/calls.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"

static bool is_removable(LLVMValueRef instruction) {
    if (LLVMIsALandingPadInst(instruction))
        return false;
    return ir_is_call(instruction) || !LLVMIsATerminatorInst(instruction);
}

// A pointer into the stack or the heap has no constant, and null in its place would be undefined.
static bool has_stand_in(const edit *work, LLVMValueRef instruction) {
    return !has_uses(instruction) || !has_kind(instruction, LLVMPointerTypeKind) ||
           !edit_ran(work, instruction) || edit_seen(work, instruction);
}

static void add_removal(edit *work, LLVMValueRef instruction) {
    if (is_removable(instruction) && has_stand_in(work, instruction))
        ADD_SITE(work, .value = instruction, .with = edit_seen(work, instruction));
}

static void remove_site(edit *work, const struct site *site) {
    // A statepoint's result is replaced while its own value is still known.
    if (ir_is_statepoint(site->value)) {
        g_autoptr(GPtrArray) projections = statepoint_projections(site->value);
        for (unsigned i = 0; i < projections->len; i++) {
            if (ir_is_gc_result(projections->pdata[i]))
                edit_remove(work, projections->pdata[i], edit_seen(work, projections->pdata[i]));
        }
    }
    edit_remove(work, site->value, site->with);
}

static void collect_output(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        if (is_output(all->pdata[i]))
            ADD_SITE(work, .value = all->pdata[i]);
    }
}

const struct step step_output = {"dropping output", 0, collect_output, .apply = remove_site};

static void add_calls(edit *work, bool of_main_only) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef call = all->pdata[i], callee = ir_callee(call);
        if (of_main_only && !is_main(ir_function_of(call)))
            return;
        if (ir_is_statepoint(call) || (ir_is_call(call) && !(callee && LLVMIsDeclaration(callee))))
            add_removal(work, call);
    }
}

static void collect_calls_of_main(edit *work) {
    add_calls(work, true);
}

static void collect_calls(edit *work) {
    add_calls(work, false);
}

// A large case is slow to compile, and each of these calls can take much of it along.
const struct step step_calls_of_main = {"replacing calls by their results", READS_TRACE,
                                        collect_calls_of_main, .apply = remove_site};
const struct step step_calls = {"replacing calls by their results", READS_TRACE, collect_calls,
                                .apply = remove_site};

static void collect_values(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        if (!is_output(all->pdata[i]))
            add_removal(work, all->pdata[i]);
    }
}

const struct step step_values = {"replacing computations by their values", READS_TRACE,
                                 collect_values, .apply = remove_site};

// For what the step above leaves alone: a pointer that is only passed around.
static void collect_zeros(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        if (is_removable(all->pdata[i]) && !has_stand_in(work, all->pdata[i]))
            ADD_SITE(work, .value = all->pdata[i]);
    }
}

const struct step step_zeros = {"replacing pointers by null", READS_TRACE, collect_zeros,
                                .apply = remove_site};

static void collect_unused(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef instruction = all->pdata[i];
        if (is_removable(instruction) && !has_uses(instruction) && !ir_is_call(instruction) &&
            !(work->must_run && LLVMIsAStoreInst(instruction)))
            ADD_SITE(work, .value = instruction);
    }
}

const struct step step_unused_instructions = {"dropping unused instructions", KEEPS_VALID,
                                              collect_unused, .apply = remove_site};

// Code generators also fail on instructions whose results go nowhere.
static void collect_last_users(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len && !work->must_run && !work->is_violation; i++) {
        if (is_removable(all->pdata[i]) && !has_uses(all->pdata[i]))
            ADD_SITE(work, .value = all->pdata[i]);
    }
}

const struct step step_dead_results = {"leaving results unused", KEEPS_UNUSED, collect_last_users,
                                       .apply = remove_site};

// One use at a time, for a value that is needed elsewhere.
static void collect_uses(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        for (int index = 0; index < LLVMGetNumOperands(all->pdata[i]); index++) {
            LLVMValueRef operand = LLVMGetOperand(all->pdata[i], index);
            bool has_other_use = LLVMIsAInstruction(operand) &&
                                 (LLVMGetNextUse(LLVMGetFirstUse(operand)) || ir_is_call(operand) ||
                                  LLVMIsALandingPadInst(operand) || LLVMIsAVAArgInst(operand));
            if ((LLVMIsAArgument(operand) || has_other_use) && has_zero(LLVMTypeOf(operand)))
                ADD_SITE(work, .value = all->pdata[i], .index = index,
                         .with = edit_seen_or_zero(work, operand));
        }
    }
}

static void set_operand(G_GNUC_UNUSED edit *work, const struct site *site) {
    LLVMSetOperand(site->value, site->index, site->with);
}

const struct step step_uses = {"replacing operands by their values", READS_TRACE, collect_uses,
                               .apply = set_operand};
