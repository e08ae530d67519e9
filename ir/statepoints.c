#include "ir/statepoints.h"

#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/cfg.h"
#include "ir/instructions.h"

bool ir_is_statepoint(LLVMValueRef value) {
    return ir_calls(value, STATEPOINT_INTRINSIC);
}

bool ir_is_relocate(LLVMValueRef value) {
    return ir_calls(value, RELOCATE_INTRINSIC);
}

bool ir_is_gc_result(LLVMValueRef value) {
    return ir_calls(value, RESULT_INTRINSIC);
}

static unsigned constant_argument(LLVMValueRef call, unsigned position) {
    return LLVMConstIntGetZExtValue(LLVMGetOperand(call, position));
}

LLVMTypeRef statepoint_callee_type(LLVMValueRef statepoint) {
    return LLVMGetTypeAttributeValue(
        ir_attribute(statepoint, STATEPOINT_CALLEE + 1, "elementtype"));
}

unsigned statepoint_argument_count(LLVMValueRef statepoint) {
    return constant_argument(statepoint, STATEPOINT_ARGUMENT_COUNT);
}

LLVMValueRef statepoint_of(LLVMValueRef projection) {
    LLVMValueRef token = LLVMGetOperand(projection, 0);
    if (LLVMIsALandingPadInst(token)) {
        g_autoptr(GPtrArray) predecessors = ir_predecessors(LLVMGetInstructionParent(token));
        token = predecessors->len == 1 ? LLVMGetBasicBlockTerminator(predecessors->pdata[0]) : NULL;
    }
    return ir_is_statepoint(token) ? token : NULL;
}

unsigned relocate_base_index(LLVMValueRef relocate) {
    return constant_argument(relocate, 1);
}

unsigned relocate_derived_index(LLVMValueRef relocate) {
    return constant_argument(relocate, 2);
}

static void add_projections(GPtrArray *projections, LLVMValueRef token) {
    FOR_EACH_USE(use, token) {
        if (ir_is_relocate(LLVMGetUser(use)) || ir_is_gc_result(LLVMGetUser(use)))
            g_ptr_array_add(projections, LLVMGetUser(use));
    }
}

GPtrArray *statepoint_projections(LLVMValueRef statepoint) {
    GPtrArray *projections = g_ptr_array_new();
    add_projections(projections, statepoint);
    if (LLVMIsAInvokeInst(statepoint))
        add_projections(projections, ir_first_non_phi(LLVMGetUnwindDest(statepoint)));
    return projections;
}

bool module_uses_gc(LLVMModuleRef module) {
    FOR_EACH_FUNCTION(function, module) {
        if (LLVMGetGC(function))
            return true;
    }
    return false;
}

bool module_has_statepoints(LLVMModuleRef module) {
    return module_calls(module, STATEPOINT_INTRINSIC);
}
