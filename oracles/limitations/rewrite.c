// What rewrite-statepoints-for-gc cannot take (LLVM's Statepoints document, "Limitations").
#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"
#include "oracles/assembly/statement.h"
#include "oracles/limitations/limitations.h"
#include "oracles/limitations/search.h"

#define REWRITER "rewrite-statepoints-for-gc does not support "

static bool is_reference(LLVMValueRef value) {
    return ir_holds_reference(LLVMTypeOf(value));
}

static bool is_aggregate_of_references(LLVMValueRef value) {
    return ir_is_aggregate(LLVMTypeOf(value)) && is_reference(value);
}

static bool is_used_in(LLVMValueRef value, LLVMBasicBlockRef block, LLVMBasicBlockRef entered_from,
                       bool phis_only) {
    FOR_EACH_USE(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMGetInstructionParent(user) == block &&
            (LLVMIsAPHINode(user) ? ir_phi_value(user, entered_from) == value : !phis_only))
            return true;
    }
    return false;
}

// Whether some path from the end of `start` uses the value before it is defined anew.
static bool is_live_after(LLVMValueRef value, LLVMBasicBlockRef start) {
    LLVMBasicBlockRef home = LLVMIsAInstruction(value) ? LLVMGetInstructionParent(value) : NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, start);
    while (pending->len) {
        LLVMBasicBlockRef block = g_ptr_array_remove_index(pending, pending->len - 1);
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, i);
            if (is_used_in(value, next, block, next == home))
                return true;
            if (next != home && g_hash_table_add(seen, next))
                g_ptr_array_add(pending, next);
        }
    }
    return false;
}

static bool takes_reference(LLVMValueRef user) {
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        if (is_reference(LLVMGetOperand(user, i)) && !LLVMIsConstant(LLVMGetOperand(user, i)))
            return true;
    }
    return false;
}

// The pass counts an invoke's own operands as live.
static bool keeps_references(LLVMValueRef invoke) {
    LLVMBasicBlockRef start = LLVMGetInstructionParent(invoke);
    LLVMValueRef function = ir_function_of(invoke);
    if (takes_reference(invoke))
        return true;
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMValueRef parameter = LLVMGetParam(function, i);
        if (is_reference(parameter) && is_live_after(parameter, start))
            return true;
    }
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (instruction != invoke && is_reference(instruction) &&
                is_live_after(instruction, start))
                return true;
        }
    }
    return false;
}

static const char *call_limitation(LLVMValueRef call) {
    if (ir_is_statepoint(call))
        return REWRITER "functions that already have statepoints";
    if (ir_calls(call, "llvm.ptrmask") && is_reference(call))
        return REWRITER "llvm.ptrmask of a reference";
    if (!is_safepoint_call(call))
        return NULL;
    if (calls_inline_asm(call))
        return REWRITER "inline assembly";
    if (ir_is_musttail(call))
        return REWRITER "musttail calls";
    // Library functions such as printf are left alone.
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    const bool has_result =
        LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMVoidTypeKind || ir_attribute(call, 1, "sret");
    if (LLVMIsFunctionVarArg(type) && has_result &&
        !(ir_callee(call) && LLVMIsDeclaration(ir_callee(call))))
        return REWRITER "variadic callees that return a value";
    if (LLVMIsAInvokeInst(call) &&
        LLVMGetTypeKind(LLVMTypeOf(ir_first_non_phi(LLVMGetUnwindDest(call)))) !=
            LLVMTokenTypeKind &&
        keeps_references(call))
        return REWRITER "live references at a landing pad that is not a token";
    return NULL;
}

static const char *instruction_limitation(LLVMValueRef instruction) {
    if (!LLVMGetGC(ir_function_of(instruction)))
        return NULL;
    if (is_aggregate_of_references(instruction))
        return REWRITER "references in aggregates";
    if (LLVMIsAAllocaInst(instruction) && is_reference(instruction))
        return REWRITER "stack objects in the managed address space";
    if (LLVMIsAAddrSpaceCastInst(instruction) && is_reference(instruction))
        return REWRITER "casts into the managed address space";
    if (LLVMIsACallBrInst(instruction))
        return REWRITER "inline assembly";
    return ir_is_call(instruction) ? call_limitation(instruction) : NULL;
}

static const char *function_limitation(LLVMValueRef function) {
    for (unsigned i = 0; LLVMGetGC(function) && i < LLVMCountParams(function); i++) {
        if (is_aggregate_of_references(LLVMGetParam(function, i)))
            return REWRITER "references in aggregates";
    }
    return NULL;
}

const char *rewrite_limitation(LLVMModuleRef module) {
    return find_shape(module, function_limitation, instruction_limitation);
}

static const char *hides_reference(LLVMValueRef instruction) {
    switch (ir_opcode(instruction)) {
    case LLVMStore:
        return is_reference(LLVMGetOperand(instruction, 0)) &&
                       !LLVMIsConstant(LLVMGetOperand(instruction, 0))
                   ? REWRITER "references in memory, which earlier passes may keep there"
                   : NULL;
    case LLVMAddrSpaceCast:
        return is_reference(LLVMGetOperand(instruction, 0)) ? REWRITER
                   "casts out of the managed address space"
                                                            : NULL;
    default:
        return NULL;
    }
}

const char *rewrite_hazard(LLVMModuleRef module) {
    return find_shape(module, NULL, hides_reference);
}

// function-attrs finds that a callee returns its argument, as it does in the abstract machine.
static const char *forwards_reference(LLVMValueRef instruction) {
    return ir_is_call(instruction) && is_reference(instruction) && !ir_is_musttail(instruction) &&
                   !LLVMGetGC(ir_function_of(instruction)) && is_safepoint_call(instruction) &&
                   takes_reference(instruction)
               ? "a function without `gc` gets a reference from a call, and passes may put an "
                 "argument in its place, which nothing relocates"
               : NULL;
}

const char *optimizing_hazard(LLVMModuleRef module) {
    return find_shape(module, NULL, forwards_reference);
}
