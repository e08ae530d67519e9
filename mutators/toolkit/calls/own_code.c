#include "mutators/toolkit/calls/own_code.h"

#include <string.h>

bool is_own_function(LLVMValueRef function) {
    return !LLVMIsDeclaration(function) && !is_checksum_function(function) &&
           strcmp(ir_name(function), "main") != 0;
}

bool is_own_site(LLVMValueRef value) {
    if (!is_site(value))
        return false;
    LLVMValueRef target = site_target(value);
    return LLVMIsAFunction(target) ? is_own_function(target) : !LLVMIsAConstant(target);
}

bool is_open_site(LLVMValueRef value) {
    if (!is_own_site(value) || ir_is_musttail(value))
        return false;
    LLVMValueRef next = LLVMIsAInvokeInst(value) ? ir_first_non_phi(LLVMGetNormalDest(value))
                                                 : LLVMGetNextInstruction(value);
    return !LLVMIsAUnreachableInst(skip_projections(next));
}

LLVMValueRef function_start(LLVMValueRef function) {
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(first) && LLVMIsAConstant(LLVMGetOperand(first, 0)))
        first = LLVMGetNextInstruction(first);
    return first;
}
