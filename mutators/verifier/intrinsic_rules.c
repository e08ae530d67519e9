// LangRef, "Intrinsic Functions", and the immarg attribute.
#include "mutators/verifier/rules.h"

// Auto-upgrade knows no older form of these, so it leaves a wrong declaration as it is.
static const char *const TWO_INTEGERS[] = {"llvm.smax",     "llvm.umin",     "llvm.sadd.sat",
                                           "llvm.usub.sat", "llvm.sshl.sat", "llvm.umax"};
static const char *const INTEGER_AND_FLAG[] = {"llvm.ctlz", "llvm.cttz", "llvm.abs"};

static bool calls_any(LLVMValueRef instruction, const char *const *names, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        if (ir_calls(instruction, names[i]))
            return true;
    }
    return false;
}

static bool takes_two_integers(LLVMValueRef instruction) {
    return calls_any(instruction, TWO_INTEGERS, G_N_ELEMENTS(TWO_INTEGERS));
}

// Its declaration can then change without breaking a second call.
static bool is_only_call(LLVMValueRef instruction) {
    return takes_two_integers(instruction) &&
           !LLVMGetNextUse(LLVMGetFirstUse(ir_callee(instruction)));
}

static bool takes_flag(LLVMValueRef instruction) {
    return calls_any(instruction, INTEGER_AND_FLAG, G_N_ELEMENTS(INTEGER_AND_FLAG));
}

static bool plant_two_integers(mutation *m, G_GNUC_UNUSED LLVMValueRef position) {
    LLVMTypeRef type = int_type(m, rng_between(m->rng, 2, 64));
    LLVMValueRef arguments[] = {variable_value(m, type), int_constant(type, 1)};
    observe(m, call_overloaded(m, RNG_PICK(m->rng, TWO_INTEGERS), arguments, 2));
    return true;
}

static bool plant_flag(mutation *m, G_GNUC_UNUSED LLVMValueRef position) {
    LLVMValueRef arguments[] = {variable_value(m, random_int_type(m)),
                                LLVMConstNull(int_type(m, 1))};
    observe(m, call_overloaded(m, RNG_PICK(m->rng, INTEGER_AND_FLAG), arguments, 2));
    return true;
}

// Declares the call's intrinsic anew, with another type, and calls that instead.
static void redeclare(mutation *m, LLVMValueRef call, LLVMTypeRef result, LLVMTypeRef *parameters,
                      unsigned count) {
    LLVMValueRef old = ir_callee(call), arguments[3];
    g_autofree char *name = g_strdup(ir_name(old));
    // Declared under its real name, it would take on attributes that may not fit the new type.
    LLVMValueRef wrong =
        LLVMAddFunction(m->module, "", LLVMFunctionType(result, parameters, count, false));
    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMConstNull(parameters[i]);
    LLVMValueRef replacement = ir_build_call(m->builder, wrong, arguments, count);
    if (result == LLVMTypeOf(call))
        LLVMReplaceAllUsesWith(call, replacement);
    ir_erase(call);
    LLVMDeleteFunction(old);
    LLVMSetValueName2(wrong, name, strlen(name));
}

static LLVMTypeRef other_type(mutation *m, LLVMTypeRef type) {
    return shaped_like(type, int_type(m, ir_lane_bits(type) + rng_between(m->rng, 1, 32)));
}

static void miscount_arguments(mutation *m, LLVMValueRef call) {
    LLVMTypeRef type = LLVMTypeOf(call), parameters[] = {type, type, type};
    redeclare(m, call, type, parameters, rng_percent(m->rng, 50) ? 1 : 3);
}

static void mistype_argument(mutation *m, LLVMValueRef call) {
    LLVMTypeRef type = LLVMTypeOf(call), parameters[] = {type, type};
    const unsigned position = rng_below(m->rng, 2);
    parameters[position] = other_type(m, type);
    redeclare(m, call, type, parameters, 2);
}

static void mistype_result(mutation *m, LLVMValueRef call) {
    LLVMTypeRef parameters[] = {LLVMTypeOf(call), LLVMTypeOf(call)};
    redeclare(m, call, other_type(m, LLVMTypeOf(call)), parameters, 2);
}

static void take_address(mutation *m, LLVMValueRef call) {
    LLVMBuildStore(m->builder, ir_callee(call),
                   new_global(m, "address", LLVMConstNull(pointer_type(m))));
}

static void compute_flag(mutation *m, LLVMValueRef call) {
    LLVMSetOperand(call, 1, opaque_constant(m, LLVMGetOperand(call, 1)));
}

const struct verifier_rule INTRINSIC_RULES[] = {
    {"intrinsic-argument-count", plant_two_integers, is_only_call, miscount_arguments},
    {"intrinsic-argument-type", plant_two_integers, is_only_call, mistype_argument},
    {"intrinsic-result-type", plant_two_integers, is_only_call, mistype_result},
    {"intrinsic-address", plant_two_integers, takes_two_integers, take_address},
    {"immarg", plant_flag, takes_flag, compute_flag},
    {0},
};
