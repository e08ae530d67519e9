#include "ir/managed/patchpoints.h"

#include "ir/attributes.h"
#include "ir/calls.h"

bool ir_is_stack_map(LLVMValueRef value) {
    return ir_calls(value, STACK_MAP_INTRINSIC);
}

bool ir_is_patchpoint(LLVMValueRef value) {
    return ir_calls(value, PATCHPOINT_INTRINSIC);
}

uint64_t patch_id(LLVMValueRef site) {
    return LLVMConstIntGetZExtValue(LLVMGetOperand(site, PATCHPOINT_ID));
}

unsigned patch_bytes(LLVMValueRef site) {
    return LLVMConstIntGetZExtValue(LLVMGetOperand(site, PATCHPOINT_BYTES));
}

static bool is_anyreg(LLVMValueRef call) {
    return LLVMGetInstructionCallConv(call) == LLVMAnyRegCallConv;
}

unsigned first_recorded_operand(LLVMValueRef site) {
    if (ir_is_stack_map(site))
        return PATCHPOINT_BYTES + 1;
    return PATCHPOINT_FIRST_ARGUMENT + (is_anyreg(site) ? 0 : patchpoint_argument_count(site));
}

// The verifier does not compare the count with the operands.
unsigned patchpoint_argument_count(LLVMValueRef patchpoint) {
    return MIN(LLVMConstIntGetZExtValue(LLVMGetOperand(patchpoint, PATCHPOINT_ARGUMENT_COUNT)),
               LLVMGetNumArgOperands(patchpoint) - PATCHPOINT_FIRST_ARGUMENT);
}

LLVMTypeRef patchpoint_callee_type(LLVMValueRef patchpoint) {
    const unsigned count = patchpoint_argument_count(patchpoint);
    g_autofree LLVMTypeRef *parameters = g_new(LLVMTypeRef, count + 1);
    for (unsigned i = 0; i < count; i++)
        parameters[i] = LLVMTypeOf(LLVMGetOperand(patchpoint, PATCHPOINT_FIRST_ARGUMENT + i));
    return LLVMFunctionType(LLVMTypeOf(patchpoint), parameters, count, false);
}

bool patchpoint_calls_target(LLVMValueRef patchpoint) {
    return !is_anyreg(patchpoint) && !LLVMIsNull(LLVMGetOperand(patchpoint, PATCHPOINT_TARGET));
}

bool patchpoint_takes_result(LLVMValueRef patchpoint) {
    return (is_anyreg(patchpoint) || LLVMGetInstructionCallConv(patchpoint) == LLVMCCallConv) &&
           !ir_attribute(patchpoint, LLVMAttributeReturnIndex, "zeroext") &&
           !ir_attribute(patchpoint, LLVMAttributeReturnIndex, "signext") &&
           fits_a_register(LLVMTypeOf(patchpoint));
}

bool fits_a_register(LLVMTypeRef type) {
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMPointerTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind ||
           (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64);
}
