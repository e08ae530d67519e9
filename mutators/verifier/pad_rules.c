// LangRef, "'landingpad' Instruction" and "'invoke' Instruction".
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/eh/pads.h"
#include "mutators/verifier/rules.h"

bool plant_invoke(mutation *m, LLVMValueRef position) {
    LLVMTypeRef type = LLVMFunctionType(random_int_type(m), NULL, 0, false);
    return catch_at(m, add_call_of(m, position, type, LLVMCCallConv)) != NULL;
}

// Relocates have rules of their own about a token's pad.
static bool is_pad(LLVMValueRef instruction) {
    return LLVMIsALandingPadInst(instruction) &&
           (LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMTokenTypeKind ||
            !LLVMGetFirstUse(instruction));
}

static void put_code_first(mutation *m, G_GNUC_UNUSED LLVMValueRef landing) {
    opaque_constant(m, LLVMConstNull(random_int_type(m)));
}

static void branch_to_pad(mutation *m, LLVMValueRef landing) {
    LLVMBasicBlockRef pad = LLVMGetInstructionParent(landing), stray = new_block(m);
    g_autoptr(GPtrArray) predecessors = ir_predecessors(pad);
    ir_extend_phis(pad, predecessors->pdata[0], stray);
    LLVMPositionBuilderAtEnd(m->builder, stray);
    LLVMBuildBr(m->builder, pad);
}

static void remove_pad(G_GNUC_UNUSED mutation *m, LLVMValueRef landing) {
    ir_erase(landing);
}

static void remove_clauses(mutation *m, LLVMValueRef landing) {
    LLVMReplaceAllUsesWith(landing,
                           LLVMBuildLandingPad(m->builder, LLVMTypeOf(landing), NULL, 0, ""));
    ir_erase(landing);
}

static void remove_personality(G_GNUC_UNUSED mutation *m, LLVMValueRef landing) {
    LLVMSetPersonalityFn(ir_function_of(landing), NULL);
}

const struct verifier_rule PAD_RULES[] = {
    {"pad-first", plant_invoke, is_pad, put_code_first},
    {"pad-edges", plant_invoke, is_pad, branch_to_pad},
    {"unwind-to-pad", plant_invoke, is_pad, remove_pad},
    {"pad-clauses", plant_invoke, is_pad, remove_clauses},
    {"personality", plant_invoke, is_pad, remove_personality},
    {0},
};
