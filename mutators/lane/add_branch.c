// Runs an instruction only under a condition, and joins its result with another in a phi.
#include "ir/cfg.h"
#include "mutators/lane/edit.h"
#include "mutators/toolkit/tidy.h"

bool lane_add_branch(lane_edit *edit, LLVMValueRef site) {
    mutation *m = &edit->m;
    LLVMTypeRef type = LLVMTypeOf(site);
    if (!is_ordinary_type(type) || LLVMIsAAllocaInst(site) ||
        !(is_pure(site) || LLVMIsALoadInst(site)) || !edit_before(edit, site))
        return false;
    const int index = pick_free_operand(edit, site, NULL);
    LLVMValueRef tested = index < 0 ? NULL : LLVMGetOperand(site, index);
    LLVMValueRef condition = tested && !LLVMIsConstant(tested) && !ir_is_vector(LLVMTypeOf(tested))
                                 ? build_fact(edit, tested)
                                 : some_value(edit, int_type(m, 1));
    LLVMValueRef other = rng_percent(m->rng, 50) ? pick_live_of(m, type) : NULL;
    other = other ? other : random_constant(m, type);
    LLVMBasicBlockRef join = open_gap(m, site), head = LLVMGetInsertBlock(m->builder);
    LLVMBasicBlockRef guarded = new_block(m);
    LLVMBuildCondBr(m->builder, condition, guarded, join);
    LLVMPositionBuilderAtEnd(m->builder, guarded);
    ir_move_to(site, m->builder);
    LLVMBuildBr(m->builder, join);
    ir_position_at_start(m->builder, join);
    LLVMValueRef phi = LLVMBuildPhi(m->builder, type, "");
    LLVMReplaceAllUsesWith(site, phi);
    add_incoming(phi, site, guarded);
    add_incoming(phi, other, head);
    return true;
}
