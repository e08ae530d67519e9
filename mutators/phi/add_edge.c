// A conditional jump to a block that is already there: a break, a continue, a short cut between
// arms, or a second way into a loop.
#include "ir/dominators.h"
#include "mutators/toolkit/control_flow/conditions.h"
#include "mutators/toolkit/control_flow/joins.h"
#include "mutators/toolkit/toolkit.h"

// An edge from below the target's immediate dominator leaves every definition above its uses.
static bool may_enter(const dominators *tree, LLVMValueRef site, LLVMBasicBlockRef to) {
    LLVMBasicBlockRef from = LLVMGetInstructionParent(site), above = immediate_dominator(tree, to);
    if (!above || to == from || !block_dominates(tree, above, from) ||
        (above == from && !LLVMIsATerminatorInst(site)) ||
        ir_opcode(LLVMGetBasicBlockTerminator(above)) == LLVMInvoke)
        return false;
    LLVMValueRef it = LLVMGetFirstInstruction(to);
    while (LLVMIsAPHINode(it) && is_plain_data(LLVMTypeOf(it)))
        it = LLVMGetNextInstruction(it);
    return can_insert_before(it);
}

static LLVMBasicBlockRef pick_target(mutation *m, LLVMValueRef site) {
    LLVMBasicBlockRef from = LLVMGetInstructionParent(site);
    g_autoptr(dominators) tree = dominators_new(LLVMGetBasicBlockParent(from));
    LLVMBasicBlockRef picked = NULL;
    unsigned seen = 0;
    FOR_EACH_BLOCK(block, LLVMGetBasicBlockParent(from)) {
        bool goes_back = block_dominates(tree, block, from);
        if (may_enter(tree, site, block) && (!goes_back || rng_percent(m->rng, 15)) &&
            rng_below(m->rng, ++seen) == 0)
            picked = block;
    }
    return picked;
}

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return can_insert_before(site) && LLVMCountBasicBlocks(ir_function_of(site)) > 2;
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMBasicBlockRef target = pick_target(m, site);
    if (!target)
        return false;
    LLVMBasicBlockRef rest = open_gap(m, site);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(target); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi))
        add_incoming(phi, entry_value(m, LLVMTypeOf(phi), 25), LLVMGetInsertBlock(m->builder));
    LLVMBuildCondBr(m->builder, build_condition_tree(m, rng_below(m->rng, 2)), target, rest);
    return true;
}

const struct mutator add_edge_mutator = {applies, rewrite};
