#include "ir/cfg.h"

#include "ir/dominators.h"
#include "ir/instructions.h"

LLVMValueRef ir_first_non_phi(LLVMBasicBlockRef block) {
    FOR_EACH_INSTRUCTION(instruction, block) {
        if (!LLVMIsAPHINode(instruction))
            return instruction;
    }
    return NULL;
}

LLVMValueRef ir_insertion_point(LLVMBasicBlockRef block) {
    LLVMValueRef first = ir_first_non_phi(block);
    return first && LLVMIsALandingPadInst(first) ? LLVMGetNextInstruction(first) : first;
}

void ir_position_at_start(LLVMBuilderRef builder, LLVMBasicBlockRef block) {
    LLVMValueRef first = LLVMGetFirstInstruction(block);
    if (first)
        LLVMPositionBuilderBeforeInstrAndDbgRecords(builder, first);
    else
        LLVMPositionBuilderAtEnd(builder, block);
}

GPtrArray *ir_predecessors(LLVMBasicBlockRef block) {
    GPtrArray *predecessors = g_ptr_array_new();
    FOR_EACH_USE(use, LLVMBasicBlockAsValue(block)) {
        if (LLVMIsAInstruction(LLVMGetUser(use)))
            g_ptr_array_add(predecessors, LLVMGetInstructionParent(LLVMGetUser(use)));
    }
    return predecessors;
}

LLVMValueRef ir_phi_value(LLVMValueRef phi, LLVMBasicBlockRef predecessor) {
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        if (LLVMGetIncomingBlock(phi, i) == predecessor)
            return LLVMGetIncomingValue(phi, i);
    }
    return NULL;
}

static LLVMBasicBlockRef new_block_before(LLVMBasicBlockRef block) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(LLVMBasicBlockAsValue(block)));
    return LLVMInsertBasicBlockInContext(context, block, "");
}

LLVMBasicBlockRef ir_split_before(LLVMValueRef instruction) {
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef head = new_block_before(tail);
    g_auto(LLVMBuilderRef) in_head = ir_builder_at_end(head);
    for (LLVMValueRef first; (first = LLVMGetFirstInstruction(tail)) != instruction;)
        ir_move_to(first, in_head);

    // Replacing a block also rewrites the phis of its successors, so for now it ends in
    // an instruction that has none.
    g_auto(LLVMBuilderRef) in_tail = ir_builder_at_end(tail);
    LLVMValueRef placeholder = LLVMBuildUnreachable(in_tail);
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(tail), LLVMBasicBlockAsValue(head));
    LLVMInstructionEraseFromParent(placeholder);
    LLVMBuildBr(in_head, tail);
    return head;
}

static void redirect_phi(LLVMValueRef phi, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(phi);
    LLVMValueRef rebuilt = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
    bool pending = true;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        if (pending && block == from) {
            pending = false;
            block = to;
        }
        if (block)
            LLVMAddIncoming(rebuilt, &value, &block, 1);
    }
    if (LLVMCanValueUseFastMathFlags(phi))
        LLVMSetFastMathFlags(rebuilt, LLVMGetFastMathFlags(phi));
    ir_take_name(rebuilt, phi);
    LLVMReplaceAllUsesWith(phi, rebuilt);
    LLVMInstructionEraseFromParent(phi);
    if (LLVMCountIncoming(rebuilt) == 0)
        ir_erase(rebuilt);
}

void ir_redirect_phis(LLVMBasicBlockRef block, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    for (LLVMValueRef phi = LLVMGetFirstInstruction(block), next; phi && LLVMIsAPHINode(phi);
         phi = next) {
        next = LLVMGetNextInstruction(phi);
        redirect_phi(phi, from, to);
    }
}

void ir_extend_phis(LLVMBasicBlockRef block, LLVMBasicBlockRef like, LLVMBasicBlockRef added) {
    for (LLVMValueRef phi = LLVMGetFirstInstruction(block); phi && LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        LLVMValueRef value = ir_phi_value(phi, like);
        LLVMAddIncoming(phi, &value, &added, 1);
    }
}

LLVMBasicBlockRef ir_split_edge(LLVMValueRef terminator, unsigned successor) {
    LLVMBasicBlockRef target = LLVMGetSuccessor(terminator, successor);
    LLVMBasicBlockRef middle = new_block_before(target);
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(middle);
    LLVMBuildBr(builder, target);
    LLVMSetSuccessor(terminator, successor, middle);
    ir_redirect_phis(target, LLVMGetInstructionParent(terminator), middle);
    return middle;
}

static void drop_edges_except(LLVMValueRef terminator, unsigned kept) {
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
        if (i != kept)
            ir_redirect_phis(LLVMGetSuccessor(terminator, i), LLVMGetInstructionParent(terminator),
                             NULL);
    }
}

void ir_keep_successor(LLVMValueRef terminator, unsigned successor) {
    drop_edges_except(terminator, successor);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(terminator);
    LLVMBuildBr(builder, LLVMGetSuccessor(terminator, successor));
    ir_erase(terminator);
}

static void drop_terminator(LLVMBasicBlockRef block) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    drop_edges_except(terminator, G_MAXUINT);
    ir_erase(terminator);
}

void ir_cut_from(LLVMValueRef instruction) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    // Dropping an edge can replace this block's own phis, so count instead of holding a neighbour.
    unsigned doomed = 0;
    for (LLVMValueRef at = instruction; (at = LLVMGetNextInstruction(at));)
        doomed++;
    drop_terminator(block);
    for (; doomed > 0 && LLVMGetLastInstruction(block); doomed--)
        ir_erase(LLVMGetLastInstruction(block));
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(block);
    LLVMBuildUnreachable(builder);
}

// The debug records of what has left the block stay with the context until it has a terminator.
void ir_delete_emptied_block(LLVMBasicBlockRef block) {
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(block);
    LLVMBuildUnreachable(builder);
    LLVMDeleteBasicBlock(block);
}

void ir_delete_blocks(const GPtrArray *blocks) {
    for (unsigned i = 0; i < blocks->len; i++)
        drop_terminator(blocks->pdata[i]);
    for (unsigned i = 0; i < blocks->len; i++) {
        for (LLVMValueRef last; (last = LLVMGetLastInstruction(blocks->pdata[i]));)
            ir_erase(last);
        ir_delete_emptied_block(blocks->pdata[i]);
    }
}

bool ir_remove_unreachable_blocks(LLVMValueRef function) {
    g_autoptr(dominators) tree = dominators_new(function);
    g_autoptr(GPtrArray) unreachable = g_ptr_array_new();
    FOR_EACH_BLOCK(block, function) {
        if (!block_is_reachable(tree, block))
            g_ptr_array_add(unreachable, block);
    }
    ir_delete_blocks(unreachable);
    return unreachable->len > 0;
}
