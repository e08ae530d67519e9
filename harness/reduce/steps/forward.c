// Replaces an instruction with one of the values that it was computed from.
#include "harness/reduce/steps/step.h"
#include "ir/calls.h"
#include "ir/dominators.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"

enum {
    MAX_DEPTH = 3, // Through values of other types.
    MAX_SOURCES = 5,
};

static void add_stored(GPtrArray *sources, LLVMValueRef load) {
    LLVMValueRef address = LLVMGetOperand(load, 0);
    for (LLVMValueRef it = LLVMGetPreviousInstruction(load); it;
         it = LLVMGetPreviousInstruction(it)) {
        if (LLVMIsAStoreInst(it) && LLVMGetOperand(it, 1) == address) {
            if (LLVMTypeOf(LLVMGetOperand(it, 0)) == LLVMTypeOf(load))
                g_ptr_array_add(sources, LLVMGetOperand(it, 0));
            return;
        }
    }
}

static void add_sources(GPtrArray *sources, LLVMValueRef user, LLVMTypeRef type, unsigned depth) {
    unsigned count =
        ir_is_call(user) ? LLVMGetNumArgOperands(user) : (unsigned)LLVMGetNumOperands(user);
    for (unsigned i = 0; i < count && sources->len < MAX_SOURCES; i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        if (LLVMIsAConstant(operand) && !LLVMIsAGlobalVariable(operand))
            continue;
        if (LLVMTypeOf(operand) == type && !g_ptr_array_find(sources, operand, NULL))
            g_ptr_array_add(sources, operand);
        else if (LLVMIsAInstruction(operand) && !LLVMIsALoadInst(user) && depth < MAX_DEPTH)
            add_sources(sources, operand, type, depth + 1);
    }
}

static GPtrArray *sources_of(LLVMValueRef instruction) {
    GPtrArray *sources = g_ptr_array_new();
    if (ir_is_relocate(instruction)) {
        LLVMValueRef statepoint = statepoint_of(instruction);
        g_autoptr(GPtrArray) live = statepoint ? ir_bundle(statepoint, "gc-live") : NULL;
        if (live)
            g_ptr_array_add(sources, live->pdata[relocate_derived_index(instruction)]);
        return sources;
    }
    if (LLVMIsALoadInst(instruction))
        add_stored(sources, instruction);
    add_sources(sources, instruction, LLVMTypeOf(instruction), 1);
    return sources;
}

static void collect(edit *work, unsigned first, unsigned last) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    g_autoptr(dominators) tree = NULL;
    LLVMValueRef function = NULL;
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef instruction = all->pdata[i];
        if (!has_uses(instruction) || !has_zero(LLVMTypeOf(instruction)))
            continue;
        if (function != ir_function_of(instruction)) {
            function = ir_function_of(instruction);
            g_clear_pointer(&tree, dominators_free);
            tree = dominators_new(function);
        }
        g_autoptr(GPtrArray) sources = sources_of(instruction);
        for (unsigned at = first; at <= last && at < sources->len; at++) {
            LLVMValueRef source = sources->pdata[at];
            if (!LLVMIsAInstruction(source) || value_is_available(tree, source, instruction))
                ADD_SITE(work, .value = instruction, .with = source);
        }
    }
}

static void apply(edit *work, const struct site *site) {
    edit_remove(work, site->value, site->with);
}

static void collect_first(edit *work) {
    collect(work, 0, 0);
}

static void collect_second(edit *work) {
    collect(work, 1, 1);
}

static void collect_later(edit *work) {
    collect(work, 2, MAX_SOURCES);
}

const struct step step_first_operand = {"bypassing instructions", MUST_SHRINK, collect_first,
                                        .apply = apply};
const struct step step_second_operand = {"bypassing instructions", MUST_SHRINK, collect_second,
                                         .apply = apply};
const struct step step_later_operands = {"bypassing instructions", MUST_SHRINK | ONE_SITE,
                                         collect_later, .apply = apply};
