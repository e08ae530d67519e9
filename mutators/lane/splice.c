// Computes an operand as another function computes one of its values.
#include "mutators/lane/edit.h"
#include "mutators/toolkit/tidy.h"
#include "oracles/x86/intrinsics.h"

enum { MOST_COPIED = 32 };

// Leaves are stood in for by instructions until the end, as a new parameter replaces the old ones.
struct copies {
    unsigned count;
    LLVMValueRef originals[MOST_COPIED], made[MOST_COPIED];
    bool is_leaf[MOST_COPIED];
};

static bool is_portable_constant(LLVMValueRef value) {
    return LLVMIsConstant(value) && !LLVMIsAGlobalValue(value) && !LLVMIsAConstantExpr(value) &&
           (is_number(LLVMTypeOf(value)) || LLVMGetNumOperands(value) == 0);
}

static bool is_computation(LLVMValueRef value) {
    if (!LLVMIsAInstruction(value) || LLVMIsAPHINode(value) || !is_pure(value) ||
        !is_ordinary_type(LLVMTypeOf(value)) || LLVMIsALoadInst(value) || LLVMIsAAllocaInst(value))
        return false;
    const int count = LLVMGetNumOperands(value) - ir_is_call(value);
    for (int i = 0; i < count; i++)
        if (!is_ordinary_type(LLVMTypeOf(LLVMGetOperand(value, i))))
            return false;
    return count <= X86_MOST_OPERANDS;
}

static LLVMValueRef copy(lane_edit *edit, struct copies *copies, LLVMValueRef value,
                         unsigned depth) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (is_portable_constant(value))
        return value;
    for (unsigned i = 0; i < copies->count; i++)
        if (copies->originals[i] == value)
            return copies->made[i];
    const bool is_leaf = !depth || !is_computation(value);
    LLVMValueRef made = is_leaf ? LLVMBuildFreeze(edit->m.builder, LLVMGetPoison(type), "")
                                : LLVMInstructionClone(value);
    for (int i = 0; !is_leaf && i < LLVMGetNumOperands(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        LLVMSetOperand(made, i,
                       operand == ir_callee(value) ? ir_declare(edit->m.module, ir_name(operand),
                                                                LLVMGlobalGetValueType(operand))
                                                   : copy(edit, copies, operand, depth - 1));
    }
    if (!is_leaf)
        LLVMInsertIntoBuilder(edit->m.builder, made);
    if (copies->count < MOST_COPIED) {
        copies->originals[copies->count] = value;
        copies->is_leaf[copies->count] = is_leaf;
        copies->made[copies->count++] = made;
    }
    return made;
}

LLVMValueRef copy_expression(lane_edit *edit, LLVMValueRef value, unsigned depth) {
    if (!is_computation(value))
        return NULL;
    struct copies copies = {0};
    const bool shares = edit->m.live->len > 0;
    LLVMValueRef made = copy(edit, &copies, value, depth);
    for (unsigned i = 0; i < copies.count; i++) {
        if (!copies.is_leaf[i])
            continue;
        LLVMReplaceAllUsesWith(copies.made[i], (shares ? some_value : unknown_value)(
                                                   edit, LLVMTypeOf(copies.made[i])));
        LLVMInstructionEraseFromParent(copies.made[i]);
    }
    return made;
}

bool lane_splice(lane_edit *edit, LLVMValueRef site) {
    const int index = edit->donor ? pick_free_operand(edit, site, NULL) : -1;
    if (index < 0)
        return false;
    LLVMValueRef picked = NULL;
    unsigned seen = 0;
    FOR_EACH_BLOCK(block, edit->donor) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (LLVMTypeOf(instruction) == LLVMTypeOf(LLVMGetOperand(site, index)) &&
                is_computation(instruction) && rng_below(edit->m.rng, ++seen) == 0)
                picked = instruction;
        }
    }
    if (!picked || !edit_before_operand(edit, site, index))
        return false;
    substitute_operand(edit, site, index,
                       copy_expression(edit, picked, rng_between(edit->m.rng, 1, 3)));
    return true;
}
