// Reading and editing single instructions, the same way on every LLVM version.
#pragma once

#include "ir/libllvm/llvm.h"

// The opcode of an instruction or constant expression, else 0. Both kinds of branch are LLVMBr.
LLVMOpcode ir_opcode(LLVMValueRef value);
#define OPCODE_PTR_TO_ADDR ((LLVMOpcode)69) // From LLVM 22.

// A branch's condition, or NULL where it has none. Use LLVMGetSuccessor for its targets.
LLVMValueRef ir_branch_condition(LLVMValueRef branch);

// The constant that leads a switch to its successor `index`, which is at least 1.
LLVMValueRef ir_switch_case(LLVMValueRef instruction, unsigned index);

enum ir_flag {
    FLAG_NUW = 1 << 0,
    FLAG_NSW = 1 << 1,
    FLAG_EXACT = 1 << 2,
    FLAG_DISJOINT = 1 << 3,
    FLAG_NNEG = 1 << 4,
    FLAG_SAMESIGN = 1 << 5,
    FLAG_INBOUNDS = 1 << 6, // Implies FLAG_NUSW.
    FLAG_NUSW = 1 << 7,
};

// Sets of enum ir_flag. ir_flags also reads constant expressions.
unsigned ir_flags(LLVMValueRef value);
unsigned ir_settable_flags(LLVMValueRef instruction);
// Ignores flags that the instruction cannot have.
void ir_set_flags(LLVMValueRef instruction, unsigned flags);

const char *ir_name(LLVMValueRef value);

// Whether a global is only declared here. An available_externally body is no definition.
bool ir_is_defined_elsewhere(LLVMValueRef global);

// The value's text on one line, for messages.
char *ir_describe(LLVMValueRef value);

LLVMValueRef ir_function_of(LLVMValueRef instruction);
LLVMModuleRef ir_module_of(LLVMValueRef instruction);

// Every instruction of the defined functions, in order: a list that stays put while editing.
GPtrArray *ir_all_instructions(LLVMModuleRef module);

// Replaces any uses with poison, and erases the instruction. The users of a token are erased too.
void ir_erase(LLVMValueRef instruction);

// Keeps the name. To move to the end of a block, position a builder and use ir_move_to.
void ir_move_before(LLVMValueRef instruction, LLVMValueRef position);
void ir_move_to(LLVMValueRef instruction, LLVMBuilderRef builder);

void ir_take_name(LLVMValueRef value, LLVMValueRef from);

// New builders; hold them in a g_auto(LLVMBuilderRef).
LLVMBuilderRef ir_builder_before(LLVMValueRef position);
LLVMBuilderRef ir_builder_at_end(LLVMBasicBlockRef block);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(LLVMBuilderRef, LLVMDisposeBuilder, NULL)

// X(name, predicate) for each fcmp predicate that depends on its operands, in LLVM's order.
// clang-format off
#define FCMP_PREDICATES(X) \
    X("oeq", LLVMRealOEQ) X("ogt", LLVMRealOGT) X("oge", LLVMRealOGE) X("olt", LLVMRealOLT) \
    X("ole", LLVMRealOLE) X("one", LLVMRealONE) X("ord", LLVMRealORD) X("uno", LLVMRealUNO) \
    X("ueq", LLVMRealUEQ) X("ugt", LLVMRealUGT) X("uge", LLVMRealUGE) X("ult", LLVMRealULT) \
    X("ule", LLVMRealULE) X("une", LLVMRealUNE)
// clang-format on
