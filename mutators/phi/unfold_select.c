// Turns a select into a branch and a phi, so that its idiom meets the passes that work on edges.
#include "mutators/toolkit/control_flow/joins.h"
#include "mutators/toolkit/tidy.h"
#include "mutators/toolkit/toolkit.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return ir_opcode(site) == LLVMSelect && !ir_is_vector(LLVMTypeOf(LLVMGetOperand(site, 0))) &&
           is_plain_data(LLVMTypeOf(site));
}

static bool has_one_use(LLVMValueRef value) {
    return LLVMIsAInstruction(value) && !LLVMGetNextUse(LLVMGetFirstUse(value));
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMBasicBlockRef rest = open_gap(m, site), head = LLVMGetInsertBlock(m->builder), arms[2];
    LLVMValueRef phi = new_phi(m, rest, LLVMTypeOf(site));
    unsigned direct = rng_below(m->rng, 4);
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef value = LLVMGetOperand(site, 1 + i);
        arms[i] = i == direct ? rest : new_block(m);
        add_incoming(phi, value, i == direct ? head : arms[i]);
        if (i == direct)
            continue;
        LLVMPositionBuilderAtEnd(m->builder, arms[i]);
        LLVMValueRef end = LLVMBuildBr(m->builder, rest);
        LLVMSetOperand(site, 1 + i, LLVMGetPoison(LLVMTypeOf(site)));
        if (has_one_use(value) && is_pure(value))
            ir_move_before(value, end);
    }
    LLVMPositionBuilderAtEnd(m->builder, head);
    LLVMBuildCondBr(m->builder, LLVMGetOperand(site, 0), arms[0], arms[1]);
    LLVMReplaceAllUsesWith(site, phi);
    return true;
}

const struct mutator unfold_select_mutator = {applies, rewrite};
