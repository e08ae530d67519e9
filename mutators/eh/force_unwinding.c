// Leaves a call as a cancelled thread does: forced unwinding runs the cleanups on the way, and at
// the end of the stack its stop function jumps back to a setjmp.
#include "mutators/toolkit/eh/exceptions.h"
#include "mutators/toolkit/eh/jumps.h"
#include "mutators/toolkit/eh/pads.h"
#include "mutators/toolkit/gc/safepoints.h"

enum { ACTIONS_PARAMETER = 1, ARGUMENT_PARAMETER = 5, END_OF_STACK = 16 };

// A pad of the setjmp's own frame would take the exception, or end that frame.
static bool applies(mutation *m, LLVMValueRef site) {
    return LLVMIsACallInst(site) && can_jump_at(site) && swarm_allows(m, "forced-unwind", 40);
}

static LLVMValueRef define_stop_function(mutation *m) {
    LLVMTypeRef number = int_type(m, 32), pointer = pointer_type(m);
    LLVMTypeRef parameters[] = {number, number, int_type(m, 64), pointer, pointer, pointer};
    LLVMValueRef stop = new_function(
        m, "stop", LLVMFunctionType(number, parameters, G_N_ELEMENTS(parameters), false));
    LLVMValueRef is_end = LLVMBuildAnd(m->builder, LLVMGetParam(stop, ACTIONS_PARAMETER),
                                       int_constant(number, END_OF_STACK), "");
    LLVMBasicBlockRef more = new_block(m), end = new_block(m);
    LLVMBuildCondBr(m->builder, LLVMBuildIsNull(m->builder, is_end, ""), more, end);
    LLVMPositionBuilderAtEnd(m->builder, more);
    LLVMBuildRet(m->builder, int_constant(number, 0));
    LLVMPositionBuilderAtEnd(m->builder, end);
    build_longjmp(m, LLVMGetParam(stop, ARGUMENT_PARAMETER), false);
    return stop;
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMValueRef buffer = open_jump(m, site, false);
    if (!buffer)
        return false;
    LLVMBasicBlockRef leaving = LLVMGetInsertBlock(m->builder);
    LLVMValueRef arguments[] = {new_exception(m), NULL, buffer};
    arguments[1] = define_stop_function(m);
    LLVMPositionBuilderAtEnd(m->builder, leaving);
    LLVMValueRef call =
        ir_call_named(m->builder, "_Unwind_ForcedUnwind", int_type(m, 32), arguments, 3);
    LLVMBuildUnreachable(m->builder);
    if (!wants_token_pads(ir_function_of(call)) && rng_percent(m->rng, 85) &&
        !intercept_at(m, call))
        return false;
    return stress_frame_at(m, site);
}

const struct mutator force_unwinding_mutator = {applies, rewrite};
