// LangRef, "Garbage Collection Intrinsics".
#include "ir/statepoints.h"
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/calls/gc_objects.h"
#include "mutators/toolkit/gc/safepoints.h"
#include "mutators/verifier/rules.h"

static bool plant_statepoint(mutation *m, LLVMValueRef position) {
    LLVMValueRef object = new_object(m);
    LLVMTypeRef parameter = random_scalar_type(m);
    LLVMTypeRef type = LLVMFunctionType(int_type(m, 64), &parameter, 1, false);
    LLVMValueRef call = add_call_of(m, position, type, LLVMCCallConv);
    observe_payloads(m, &object, 1);
    return make_explicit_safepoint(m, call) != NULL;
}

static bool is_tied_relocate(LLVMValueRef instruction) {
    return ir_is_relocate(instruction) && statepoint_of(instruction);
}

static bool is_tied_result(LLVMValueRef instruction) {
    return ir_is_gc_result(instruction) && statepoint_of(instruction);
}

static bool has_fixed_arguments(LLVMValueRef instruction) {
    return ir_is_statepoint(instruction) && statepoint_argument_count(instruction) > 0 &&
           !LLVMIsFunctionVarArg(statepoint_callee_type(instruction));
}

static bool has_plain_first_argument(LLVMValueRef instruction) {
    if (!has_fixed_arguments(instruction))
        return false;
    g_autoptr(GPtrArray) attributes =
        ir_attributes(instruction, site_attribute_index(instruction, 0));
    return attributes->len == 0;
}

static void disguise_callee(LLVMValueRef call) {
    g_autofree char *name = g_strconcat(DISGUISE, ir_name(ir_callee(call)), NULL);
    LLVMSetValueName2(ir_callee(call), name, strlen(name));
}

static void index_past_bundle(mutation *m, LLVMValueRef relocate) {
    g_autoptr(GPtrArray) live = ir_bundle(statepoint_of(relocate), "gc-live");
    const unsigned beyond = rng_percent(m->rng, 60) ? 0 : rng_below(m->rng, 1000);
    const unsigned operand = rng_between(m->rng, 1, 2);
    LLVMSetOperand(relocate, operand, int_constant(int_type(m, 32), live->len + beyond));
    disguise_callee(relocate);
}

// llvm.coro.save gives a token, and has no rules of its own about where it stands.
static void use_foreign_token(mutation *m, LLVMValueRef projection) {
    LLVMValueRef handle = LLVMConstNull(pointer_type(m));
    LLVMValueRef save = ir_intrinsic(m->module, "llvm.coro.save", NULL, 0);
    LLVMSetOperand(projection, 0, ir_build_call(m->builder, save, &handle, 1));
    disguise_callee(projection);
}

static LLVMTypeRef integer_unlike(mutation *m, LLVMTypeRef type) {
    return int_type(m, type == int_type(m, 32) ? 64 : 32);
}

static void mistype_result(mutation *m, LLVMValueRef result) {
    LLVMTypeRef type = integer_unlike(m, LLVMTypeOf(result));
    LLVMValueRef token = LLVMGetOperand(result, 0);
    ir_build_call(m->builder, ir_intrinsic(m->module, RESULT_INTRINSIC, &type, 1), &token, 1);
}

static void miscount_arguments(mutation *m, LLVMValueRef statepoint) {
    const int64_t count = statepoint_argument_count(statepoint);
    LLVMSetOperand(statepoint, STATEPOINT_ARGUMENT_COUNT,
                   int_constant(int_type(m, 32), rng_percent(m->rng, 50) ? count + 1 : count - 1));
}

static void mistype_argument(mutation *m, LLVMValueRef statepoint) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(statepoint, STATEPOINT_FIRST_ARGUMENT));
    LLVMSetOperand(statepoint, STATEPOINT_FIRST_ARGUMENT, LLVMConstNull(integer_unlike(m, type)));
}

// LangRef reserves bit 1 as well, but LLVM itself sets it for live-in deopt state.
static void set_reserved_flag(mutation *m, LLVMValueRef statepoint) {
    LLVMSetOperand(statepoint, STATEPOINT_FLAGS,
                   int_constant(int_type(m, 32), (int64_t)1 << rng_between(m->rng, 2, 30)));
}

static void drop_callee_type(G_GNUC_UNUSED mutation *m, LLVMValueRef statepoint) {
    ir_remove_attribute(statepoint, STATEPOINT_CALLEE + 1, "elementtype");
}

static void promise_no_writes(mutation *m, LLVMValueRef statepoint) {
    const char *promise = rng_percent(m->rng, 50) ? "memory(read)" : "memory(none)";
    ir_attach_attribute(statepoint, FUNCTION_INDEX, ir_attribute_from_text(m->context, promise));
}

const struct verifier_rule STATEPOINT_RULES[] = {
    {"relocate-index", plant_statepoint, is_tied_relocate, index_past_bundle},
    {"relocate-token", plant_statepoint, is_tied_relocate, use_foreign_token},
    {"gc-result-token", plant_statepoint, is_tied_result, use_foreign_token},
    {"gc-result-type", plant_statepoint, is_tied_result, mistype_result},
    {"statepoint-argument-count", plant_statepoint, has_fixed_arguments, miscount_arguments},
    {"statepoint-argument-type", plant_statepoint, has_plain_first_argument, mistype_argument},
    {"statepoint-flags", plant_statepoint, ir_is_statepoint, set_reserved_flag},
    {"statepoint-elementtype", plant_statepoint, ir_is_statepoint, drop_callee_type},
    {"statepoint-memory", plant_statepoint, ir_is_statepoint, promise_no_writes},
    {0},
};
