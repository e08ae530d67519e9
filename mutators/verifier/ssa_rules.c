// LangRef, "Well-Formedness", "Functions" and "'phi' Instruction".
#include "mutators/toolkit/calls/own_code.h"
#include "mutators/verifier/rules.h"

static bool is_phi(LLVMValueRef instruction) {
    return LLVMIsAPHINode(instruction) && LLVMCountIncoming(instruction) > 1;
}

static void drop_entry(mutation *m, LLVMValueRef phi) {
    LLVMValueRef shorter = LLVMBuildPhi(m->builder, LLVMTypeOf(phi), "");
    const unsigned dropped = rng_below(m->rng, LLVMCountIncoming(phi));
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        if (i != dropped)
            LLVMAddIncoming(shorter, &value, &block, 1);
    }
    LLVMReplaceAllUsesWith(phi, shorter);
    ir_erase(phi);
}

static void add_foreign_entry(mutation *m, LLVMValueRef phi) {
    LLVMBasicBlockRef stray = new_block(m);
    LLVMPositionBuilderAtEnd(m->builder, stray);
    LLVMBuildUnreachable(m->builder);
    LLVMValueRef value = LLVMConstNull(LLVMTypeOf(phi));
    LLVMAddIncoming(phi, &value, &stray, 1);
}

static bool is_phi_outside_pad(LLVMValueRef instruction) {
    return LLVMIsAPHINode(instruction) &&
           !LLVMIsALandingPadInst(ir_first_non_phi(LLVMGetInstructionParent(instruction)));
}

static void put_code_first(mutation *m, G_GNUC_UNUSED LLVMValueRef phi) {
    opaque_constant(m, LLVMConstNull(random_int_type(m)));
}

// Both edges of one branch lead to a phi, which takes a different value for each.
static void disagree_on_one_edge(mutation *m, LLVMValueRef position) {
    LLVMTypeRef type = random_int_type(m);
    LLVMValueRef condition = opaque_constant(m, LLVMConstNull(int_type(m, 1)));
    LLVMBasicBlockRef join = open_gap(m, position), from = LLVMGetInsertBlock(m->builder);
    LLVMBuildCondBr(m->builder, condition, join, join);
    LLVMPositionBuilderBefore(m->builder, position);
    LLVMValueRef values[] = {LLVMConstNull(type), LLVMConstAllOnes(type)};
    LLVMAddIncoming(LLVMBuildPhi(m->builder, type, ""), values, (LLVMBasicBlockRef[]){from, from},
                    2);
}

static bool is_data(LLVMValueRef instruction) {
    return is_plain_data(LLVMTypeOf(instruction)) && !LLVMIsALandingPadInst(instruction);
}

static bool is_ordinary_data(LLVMValueRef instruction) {
    return is_data(instruction) && can_insert_before(instruction);
}

static void use_before_definition(mutation *m, LLVMValueRef value) {
    LLVMBuildFreeze(m->builder, value, "");
}

static bool is_later_data(LLVMValueRef instruction) {
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(ir_function_of(instruction));
    return is_data(instruction) && LLVMGetInstructionParent(instruction) != entry;
}

static void use_in_entry(mutation *m, LLVMValueRef value) {
    LLVMPositionBuilderBefore(m->builder, function_start(ir_function_of(value)));
    LLVMBuildFreeze(m->builder, value, "");
}

static bool is_invoked_data(LLVMValueRef instruction) {
    if (!LLVMIsAInvokeInst(instruction) || !is_data(instruction))
        return false;
    return can_insert_before(ir_insertion_point(LLVMGetUnwindDest(instruction)));
}

static void use_in_pad(mutation *m, LLVMValueRef invoke) {
    LLVMPositionBuilderBefore(m->builder, ir_insertion_point(LLVMGetUnwindDest(invoke)));
    LLVMBuildFreeze(m->builder, invoke, "");
}

static void use_itself(mutation *m, G_GNUC_UNUSED LLVMValueRef position) {
    LLVMValueRef value = LLVMBuildFreeze(m->builder, LLVMConstNull(random_number_type(m)), "");
    LLVMSetOperand(value, 0, value);
}

static void branch_to_entry(mutation *m, LLVMValueRef position) {
    LLVMPositionBuilderAtEnd(m->builder, new_block(m));
    LLVMBuildBr(m->builder, LLVMGetEntryBasicBlock(ir_function_of(position)));
}

const struct verifier_rule SSA_RULES[] = {
    {"phi-missing-entry", plant_invoke, is_phi, drop_entry},
    {"phi-foreign-entry", plant_invoke, is_phi, add_foreign_entry},
    {"phi-conflicting-entries", plant_invoke, can_insert_before, disagree_on_one_edge},
    {"phi-first", plant_invoke, is_phi_outside_pad, put_code_first},
    {"dominance-in-block", plant_invoke, is_ordinary_data, use_before_definition},
    {"dominance-across-blocks", plant_invoke, is_later_data, use_in_entry},
    {"dominance-of-invoke", plant_invoke, is_invoked_data, use_in_pad},
    {"self-reference", plant_invoke, can_insert_before, use_itself},
    {"entry-predecessor", plant_invoke, can_insert_before, branch_to_entry},
    {0},
};
