// Inlines functions that have one call.
#include "harness/reduce/steps/step.h"
#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/functions.h"
#include "ir/instructions.h"

enum { WRAPPER_SIZE = 2 }; // A function this small is no larger than its calls.

static bool is_wrapper(LLVMValueRef function) {
    unsigned size = 0;
    FOR_EACH_INSTRUCTION(instruction, LLVMGetEntryBasicBlock(function))
        size++;
    return LLVMCountBasicBlocks(function) == 1 && size <= WRAPPER_SIZE;
}

static bool is_inlinable(LLVMValueRef call) {
    LLVMValueRef callee = ir_callee(call);
    return callee && !LLVMIsDeclaration(callee) && callee != ir_function_of(call) &&
           (!LLVMGetNextUse(LLVMGetFirstUse(callee)) || is_wrapper(callee));
}

static bool has_string_attribute(LLVMValueRef function) {
    g_autoptr(GPtrArray) attributes = ir_attributes(function, FUNCTION_INDEX);
    for (unsigned i = 0; i < attributes->len; i++) {
        if (LLVMIsStringAttribute(attributes->pdata[i]))
            return true;
    }
    return false;
}

// `index` says whether the caller takes over the callee's attributes.
static void collect(edit *work, bool with_attributes) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef call = all->pdata[i];
        if (is_inlinable(call) && (!with_attributes || has_string_attribute(ir_callee(call))))
            ADD_SITE(work, .value = call, .index = with_attributes);
    }
}

static void inherit_attributes(LLVMValueRef caller, LLVMValueRef callee) {
    g_autoptr(GPtrArray) attributes = ir_attributes(callee, FUNCTION_INDEX);
    for (unsigned i = 0; i < attributes->len; i++) {
        if (LLVMIsStringAttribute(attributes->pdata[i]))
            ir_attach_attribute(caller, FUNCTION_INDEX, attributes->pdata[i]);
    }
}

static void inline_call(edit *work, const struct site *site) {
    if (site->index)
        inherit_attributes(ir_function_of(site->value), ir_callee(site->value));
    ir_remove_attribute(site->value, FUNCTION_INDEX, "noinline");
    ir_add_attribute(site->value, FUNCTION_INDEX, "alwaysinline", 0);
    edit_run_passes(work, "always-inline");

    // The inliner adds lifetime markers.
    g_autoptr(GPtrArray) all = ir_all_instructions(work->module);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef call = all->pdata[i];
        if (ir_calls(call, "llvm.lifetime.start") || ir_calls(call, "llvm.lifetime.end"))
            edit_remove(work, call, NULL);
    }
}

static void collect_plain(edit *work) {
    collect(work, false);
}

static void collect_with_attributes(edit *work) {
    collect(work, true);
}

const struct step step_inline_calls = {"inlining", ONE_SITE | MUST_SHRINK, collect_plain,
                                       .apply = inline_call};
const struct step step_inline_with_attributes = {"inlining", ONE_SITE | MUST_SHRINK,
                                                 collect_with_attributes, .apply = inline_call};

// LLVM's inliner folds what it copies, which can hide a bug. A single block can simply move.
static void collect_straight(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef call = all->pdata[i], callee = ir_callee(call);
        if (LLVMIsACallInst(call) && is_inlinable(call) &&
            !LLVMGetNextUse(LLVMGetFirstUse(callee)) &&
            LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(callee) &&
            LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(callee))))
            ADD_SITE(work, .value = call);
    }
}

static void move_body(edit *work, const struct site *site) {
    LLVMValueRef call = site->value, callee = ir_callee(call), next;
    for (unsigned i = 0; i < LLVMCountParams(callee); i++)
        LLVMReplaceAllUsesWith(LLVMGetParam(callee, i), LLVMGetOperand(call, i));
    while (!LLVMIsAReturnInst(next = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(callee))))
        ir_move_before(next, call);
    g_autofree char *collector = g_strdup(LLVMGetGC(callee));
    if (collector)
        LLVMSetGC(ir_function_of(call), collector);
    edit_remove(work, call, LLVMGetNumOperands(next) ? LLVMGetOperand(next, 0) : NULL);
    function_delete_body(callee);
}

const struct step step_move_bodies = {"inlining", ONE_SITE | MUST_SHRINK, collect_straight,
                                      .apply = move_body};
