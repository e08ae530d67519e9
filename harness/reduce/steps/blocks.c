// Straightens the control flow.
#include "harness/reduce/steps/step.h"
#include "ir/cfg.h"
#include "ir/dominators.h"
#include "ir/instructions.h"

static void collect_dead(edit *work) {
    FOR_EACH_FUNCTION(function, work->module) {
        if (LLVMCountBasicBlocks(function) < 2)
            continue;
        g_autoptr(dominators) tree = dominators_new(function);
        FOR_EACH_BLOCK(block, function) {
            if (!block_is_reachable(tree, block)) {
                ADD_SITE(work, .value = function);
                break;
            }
        }
    }
}

static void remove_dead(G_GNUC_UNUSED edit *work, const struct site *site) {
    ir_remove_unreachable_blocks(site->value);
}

const struct step step_dead_blocks = {"dropping unreachable blocks", 0, collect_dead,
                                      .apply = remove_dead};

static bool is_choice(LLVMValueRef instruction) {
    return LLVMIsASwitchInst(instruction) || LLVMIsAIndirectBrInst(instruction) ||
           LLVMIsACallBrInst(instruction) ||
           (ir_opcode(instruction) == LLVMBr && ir_branch_condition(instruction));
}

static void collect_choices(edit *work, bool last) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef choice = all->pdata[i];
        if (is_choice(choice) && LLVMGetNumSuccessors(choice))
            ADD_SITE(work, .value = choice, .index = last ? LLVMGetNumSuccessors(choice) - 1 : 0);
    }
}

static void collect_first(edit *work) {
    collect_choices(work, false);
}

static void collect_last(edit *work) {
    collect_choices(work, true);
}

static void keep_successor(edit *work, const struct site *site) {
    g_hash_table_remove(work->had_dead_blocks, ir_name(ir_function_of(site->value)));
    ir_keep_successor(site->value, site->index);
}

const struct step step_first_successor = {"deciding branches", 0, collect_first,
                                          .apply = keep_successor};
const struct step step_last_successor = {"deciding branches", 0, collect_last,
                                         .apply = keep_successor};

static void collect_cases(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef choice = all->pdata[i];
        for (unsigned at = 1; LLVMIsASwitchInst(choice) && at < LLVMGetNumSuccessors(choice); at++)
            ADD_SITE(work, .value = choice, .index = at);
    }
}

static void drop_cases(edit *work, const struct site *sites, unsigned count) {
    LLVMValueRef old = sites->value;
    LLVMBasicBlockRef block = LLVMGetInstructionParent(old);
    g_autoptr(GPtrArray) dropped = g_ptr_array_new();
    LLVMPositionBuilderBefore(work->builder, old);
    LLVMValueRef choice =
        LLVMBuildSwitch(work->builder, LLVMGetOperand(old, 0), LLVMGetSuccessor(old, 0), 0);
    for (unsigned at = 1; at < LLVMGetNumSuccessors(old); at++) {
        if (at >= sites[0].index && at <= sites[count - 1].index)
            g_ptr_array_add(dropped, LLVMGetSuccessor(old, at));
        else
            LLVMAddCase(choice, ir_switch_case(old, at), LLVMGetSuccessor(old, at));
    }
    ir_erase(old);
    for (unsigned i = 0; i < dropped->len; i++)
        ir_redirect_phis(dropped->pdata[i], block, NULL);
}

const struct step step_switch_cases = {"dropping switch cases", 0, collect_cases,
                                       .apply_group = drop_cases};

static bool is_jump(LLVMValueRef instruction) {
    return ir_opcode(instruction) == LLVMBr && !ir_branch_condition(instruction);
}

// The jump that is the only way into a block, or NULL.
static LLVMValueRef only_jump_to(LLVMBasicBlockRef block) {
    LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
    if (!use || LLVMGetNextUse(use) || !is_jump(LLVMGetUser(use)))
        return NULL;
    return LLVMGetInstructionParent(LLVMGetUser(use)) == block ? NULL : LLVMGetUser(use);
}

static void collect_merges(edit *work) {
    FOR_EACH_FUNCTION(function, work->module) {
        FOR_EACH_BLOCK(block, function) {
            if (only_jump_to(block))
                ADD_SITE(work, .value = LLVMBasicBlockAsValue(block));
        }
    }
}

static void merge_block(edit *work, const struct site *site) {
    LLVMBasicBlockRef block = LLVMValueAsBasicBlock(site->value);
    LLVMValueRef jump = only_jump_to(block), first;
    if (!jump)
        return;
    LLVMBasicBlockRef previous = LLVMGetInstructionParent(jump);
    while (LLVMIsAPHINode(first = LLVMGetFirstInstruction(block))) {
        if (LLVMGetIncomingValue(first, 0) != first)
            LLVMReplaceAllUsesWith(first, LLVMGetIncomingValue(first, 0));
        ir_erase(first);
    }
    ir_erase(jump);
    LLVMReplaceAllUsesWith(site->value, LLVMBasicBlockAsValue(previous));
    LLVMPositionBuilderAtEnd(work->builder, previous);
    while ((first = LLVMGetFirstInstruction(block)))
        ir_move_to(first, work->builder);
    ir_delete_emptied_block(block);
}

const struct step step_merge_blocks = {"merging blocks", 0, collect_merges, .apply = merge_block};

static void collect_empty(edit *work) {
    FOR_EACH_FUNCTION(function, work->module) {
        FOR_EACH_BLOCK(block, function) {
            LLVMValueRef first = LLVMGetFirstInstruction(block);
            if (LLVMGetPreviousBasicBlock(block) && is_jump(first))
                ADD_SITE(work, .value = first);
        }
    }
}

static void bypass_block(edit *work, const struct site *site) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(site->value);
    LLVMBasicBlockRef next = LLVMGetSuccessor(site->value, 0);
    if (next == block)
        return;
    g_autoptr(GPtrArray) predecessors = ir_predecessors(block);
    for (unsigned i = 0; i < predecessors->len; i++)
        ir_extend_phis(next, block, predecessors->pdata[i]);
    ir_cut_from(site->value);
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(block), LLVMBasicBlockAsValue(next));
    g_hash_table_remove(work->had_dead_blocks, ir_name(LLVMGetBasicBlockParent(block)));
}

const struct step step_empty_blocks = {"bypassing empty blocks", 0, collect_empty,
                                       .apply = bypass_block};
