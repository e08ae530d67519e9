#include "mutators/toolkit/tidy.h"

#include "ir/functions.h"
#include "mutators/toolkit/toolkit.h"
#include "oracles/x86/intrinsics.h"

static bool is_pure_intrinsic_call(LLVMValueRef call) {
    LLVMValueRef callee = ir_callee(call);
    if (!callee || !LLVMGetIntrinsicID(callee) ||
        !(ir_attribute(callee, FUNCTION_INDEX, "speculatable") || x86_intrinsic_of(callee)))
        return false;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        if (!is_number(LLVMTypeOf(LLVMGetOperand(call, i))))
            return false;
    }
    return is_plain_data(LLVMTypeOf(call));
}

bool is_pure(LLVMValueRef instruction) {
    switch (ir_opcode(instruction)) {
    case LLVMFNeg:
    case LLVMICmp:
    case LLVMFCmp:
    case LLVMSelect:
    case LLVMFreeze:
    case LLVMGetElementPtr:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
    case LLVMExtractValue:
    case LLVMInsertValue:
        return true;
    case LLVMCall:
        return is_pure_intrinsic_call(instruction);
    default:
        return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction);
    }
}

static bool is_dead(LLVMValueRef instruction) {
    if (LLVMGetFirstUse(instruction))
        return false;
    if (LLVMIsALoadInst(instruction))
        return !LLVMGetVolatile(instruction);
    return LLVMIsAPHINode(instruction) || is_pure(instruction);
}

static bool erase_dead_instructions(LLVMValueRef function) {
    bool erased = false;
    for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function); block;
         block = LLVMGetPreviousBasicBlock(block)) {
        for (LLVMValueRef it = LLVMGetLastInstruction(block), previous; it; it = previous) {
            previous = LLVMGetPreviousInstruction(it);
            if (is_dead(it)) {
                LLVMInstructionEraseFromParent(it);
                erased = true;
            }
        }
    }
    return erased;
}

void tidy_module(LLVMModuleRef module) {
    FOR_EACH_FUNCTION(function, module) {
        while (erase_dead_instructions(function))
            continue;
    }
    module_remove_unused(module, false);
}
