// A function's dominator tree. It stays valid until a block or an edge changes.
#pragma once

#include "ir/libllvm/llvm.h"

typedef struct dominators dominators;

dominators *dominators_new(LLVMValueRef function);
void dominators_free(dominators *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dominators, dominators_free)

bool block_is_reachable(const dominators *tree, LLVMBasicBlockRef block);

// NULL for the entry and for unreachable blocks.
LLVMBasicBlockRef immediate_dominator(const dominators *tree, LLVMBasicBlockRef block);

// A block dominates itself. False where either is unreachable.
bool block_dominates(const dominators *tree, LLVMBasicBlockRef above, LLVMBasicBlockRef below);

// Whether an instruction inserted before `position` may use `value`.
bool value_is_available(const dominators *tree, LLVMValueRef value, LLVMValueRef position);

// The arguments and non-void instructions of which that holds, nearest first.
GPtrArray *available_values(const dominators *tree, LLVMValueRef position);
