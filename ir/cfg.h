// Edits to the control-flow graph that keep phis right. The C API cannot drop or redirect a phi's
// entry, so the functions marked * replace the phis they touch with new instructions.
#pragma once

#include "ir/libllvm/llvm.h"

LLVMValueRef ir_first_non_phi(LLVMBasicBlockRef block);

// The first instruction after the phis and any landingpad.
LLVMValueRef ir_insertion_point(LLVMBasicBlockRef block);

// Positions the builder at the very start of a block, which may be empty. That is before any debug
// record too, since a phi may not follow one.
void ir_position_at_start(LLVMBuilderRef builder, LLVMBasicBlockRef block);

// There is one entry for each edge, so a block can appear twice.
GPtrArray *ir_predecessors(LLVMBasicBlockRef block);

LLVMValueRef ir_phi_value(LLVMValueRef phi, LLVMBasicBlockRef predecessor);

// Moves what precedes `instruction` (no phi or pad) to a new block, which takes over the
// predecessors and ends in a branch to the old one. Returns the new block.
LLVMBasicBlockRef ir_split_before(LLVMValueRef instruction);

// * Puts a new block on an edge that leads to no pad and leaves no indirectbr. Returns it.
LLVMBasicBlockRef ir_split_edge(LLVMValueRef terminator, unsigned successor);

// * Makes one entry for `from` in each phi of `block` an entry for `to`, or drops it if `to` is
// NULL.
void ir_redirect_phis(LLVMBasicBlockRef block, LLVMBasicBlockRef from, LLVMBasicBlockRef to);

// For a new edge from `added`: gives each phi of `block` the value that it has for `like`.
void ir_extend_phis(LLVMBasicBlockRef block, LLVMBasicBlockRef like, LLVMBasicBlockRef added);

// * Replaces a br, switch, indirectbr or callbr with a branch to one of its successors.
void ir_keep_successor(LLVMValueRef terminator, unsigned successor);

// * Replaces `instruction` and all that follows it in its block with `unreachable`.
void ir_cut_from(LLVMValueRef instruction);

// * Returns whether there were any.
bool ir_remove_unreachable_blocks(LLVMValueRef function);

// Deletes a block that has no instructions and no uses.
void ir_delete_emptied_block(LLVMBasicBlockRef block);

// * Deletes blocks that no other block leads to.
void ir_delete_blocks(const GPtrArray *blocks);
