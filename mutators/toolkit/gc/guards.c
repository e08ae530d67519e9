#include "mutators/toolkit/gc/guards.h"

#include "ir/managed/deopt.h"
#include "ir/statepoints.h"
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/calls/gc_objects.h"

bool can_have_guards(LLVMValueRef function) {
    return !ir_attribute(function, FUNCTION_INDEX, "optnone");
}

enum guard_form random_guard_form(mutation *m) {
    const unsigned roll = rng_below(m->rng, 100);
    return roll < 45 ? GUARD_CALL : roll < 85 ? GUARD_WIDENABLE_BRANCH : GUARD_PLAIN_BRANCH;
}

LLVMValueRef build_guard(mutation *m, LLVMValueRef condition, LLVMValueRef *state, unsigned count) {
    LLVMValueRef guard = ir_intrinsic(m->module, GUARD_INTRINSIC, NULL, 0);
    g_autoptr(call_plan) plan = call_plan_new(LLVMGlobalGetValueType(guard), guard);
    call_plan_insert_argument(plan, 0, condition);
    if (rng_percent(m->rng, 15))
        call_plan_insert_argument(plan, 1, int_constant(int_type(m, 32), rng_below(m->rng, 9)));
    GPtrArray *bundle = call_plan_bundle(plan, "deopt");
    g_ptr_array_add(bundle, int_constant(int_type(m, 32), rng_below(m->rng, 1000)));
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(bundle, state[i]);
    return call_plan_build(plan, m->builder);
}

static LLVMValueRef widenable(mutation *m, LLVMValueRef condition) {
    LLVMValueRef leave =
        ir_build_call(m->builder, ir_intrinsic(m->module, WIDENABLE_INTRINSIC, NULL, 0), NULL, 0);
    if (condition == LLVMConstAllOnes(int_type(m, 1)))
        return leave;
    return rng_percent(m->rng, 75) ? LLVMBuildAnd(m->builder, condition, leave, "")
                                   : LLVMBuildAnd(m->builder, leave, condition, "");
}

static void make_explicit(mutation *m, LLVMValueRef guard, bool is_widenable) {
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(ir_function_of(guard)));
    LLVMValueRef condition = LLVMGetOperand(guard, 0);
    g_autoptr(call_plan) plan = call_plan_read(guard);
    plan->callee = ir_intrinsic(m->module, DEOPTIMIZE_INTRINSIC, &result, 1);
    plan->type = LLVMGlobalGetValueType(plan->callee);
    g_array_remove_index(plan->arguments, 0);
    LLVMBasicBlockRef rest = open_gap(m, guard), failed = new_block(m);
    LLVMBuildCondBr(m->builder, is_widenable ? widenable(m, condition) : condition, rest, failed);
    LLVMPositionBuilderAtEnd(m->builder, failed);
    build_return(m, call_plan_build(plan, m->builder));
    LLVMInstructionEraseFromParent(guard);
}

void shape_guards(mutation *m, LLVMValueRef function, enum guard_form form) {
    g_autoptr(GPtrArray) guards = g_ptr_array_new();
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (ir_is_guard(instruction))
                g_ptr_array_add(guards, instruction);
        }
    }
    for (unsigned i = 0; i < guards->len; i++) {
        const enum guard_form own = rng_percent(m->rng, 12) ? random_guard_form(m) : form;
        // A guard that always holds is there only to be widened.
        const bool is_constant = LLVMIsConstant(LLVMGetOperand(guards->pdata[i], 0));
        if (own != GUARD_CALL)
            make_explicit(m, guards->pdata[i], own == GUARD_WIDENABLE_BRANCH || is_constant);
    }
}

LLVMValueRef recordable_value(mutation *m) {
    const unsigned roll = rng_below(m->rng, 100);
    if (roll < 12 && module_uses_gc(m->module))
        return any_object(m);
    if (roll < 17)
        return new_stack_slot(m, int_type(m, 64));
    LLVMTypeRef type = random_scalar_type(m);
    if (!is_integer(type))
        type = (rng_percent(m->rng, 50) ? LLVMFloatTypeInContext
                                        : LLVMDoubleTypeInContext)(m->context);
    else if (ir_lane_bits(type) > 64)
        type = int_type(m, 64);
    return roll < 50 ? unique_payload(m, type) : any_value(m, type);
}
