// LangRef, "'call' Instruction" on musttail, and "Calling Conventions".
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/calls/conventions.h"
#include "mutators/toolkit/vararg/extend.h"
#include "mutators/verifier/rules.h"

static bool plant_musttail(mutation *m, LLVMValueRef position) {
    LLVMTypeRef type = LLVMGlobalGetValueType(ir_function_of(position));
    LLVMSetTailCallKind(add_call_of(m, position, type, LLVMCCallConv), LLVMTailCallKindMustTail);
    return true;
}

static bool plant_variadic(mutation *m, LLVMValueRef position) {
    g_autoptr(signature_group) members = group_of(ir_function_of(position), SHARE_EVERYTHING);
    return members && extend_list(m, members, 0, 1);
}

// tailcc and swifttailcc have other rules, and a list that is forwarded has more.
static bool is_plain_musttail(LLVMValueRef instruction) {
    return ir_is_musttail(instruction) &&
           !pops_arguments(LLVMGetInstructionCallConv(instruction)) &&
           !LLVMIsFunctionVarArg(site_type(instruction));
}

static bool has_plain_argument(LLVMValueRef instruction) {
    return is_plain_musttail(instruction) && site_argument_count(instruction) > 0 &&
           !has_passing_attribute(ir_function_of(instruction), 0);
}

static void change_convention(G_GNUC_UNUSED mutation *m, LLVMValueRef call) {
    const bool is_c = LLVMGetInstructionCallConv(call) == LLVMCCallConv;
    LLVMSetInstructionCallConv(call, is_c ? LLVMFastCallConv : LLVMCCallConv);
}

static void add_argument(mutation *m, LLVMValueRef call) {
    g_autoptr(call_plan) plan = call_plan_read(call);
    const unsigned count = plan->arguments->len;
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count + 1);
    LLVMGetParamTypes(plan->type, types);
    types[count] = random_scalar_type(m);
    call_plan_insert_argument(plan, count, LLVMConstNull(types[count]));
    plan->type = LLVMFunctionType(LLVMTypeOf(call), types, count + 1, false);
    call_replace(call, plan);
}

static void pass_in_register(G_GNUC_UNUSED mutation *m, LLVMValueRef call) {
    ir_add_attribute(call, 1, "inreg", 0);
}

static void delay_return(mutation *m, LLVMValueRef call) {
    LLVMPositionBuilderBefore(m->builder, LLVMGetNextInstruction(call));
    opaque_constant(m, LLVMConstNull(random_int_type(m)));
}

static bool starts_list(LLVMValueRef instruction) {
    return ir_calls(instruction, "llvm.va_start") &&
           !ir_attribute(ir_function_of(instruction), FUNCTION_INDEX, "thunk");
}

static void refuse_varargs(mutation *m, LLVMValueRef start) {
    LLVMSetFunctionCallConv(ir_function_of(start),
                            rng_percent(m->rng, 50) ? LLVMFastCallConv : LLVMColdCallConv);
}

const struct verifier_rule CALL_RULES[] = {
    {"musttail-convention", plant_musttail, is_plain_musttail, change_convention},
    {"musttail-prototype", plant_musttail, is_plain_musttail, add_argument},
    {"musttail-attributes", plant_musttail, has_plain_argument, pass_in_register},
    {"musttail-return", plant_musttail, ir_is_musttail, delay_return},
    {"varargs-convention", plant_variadic, starts_list, refuse_varargs},
    {0},
};
