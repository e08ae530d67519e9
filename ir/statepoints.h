// The parts of gc.statepoint, gc.relocate and gc.result (LangRef, "Garbage Collection Intrinsics").
#pragma once

#include "ir/libllvm/llvm.h"

#define STATEPOINT_INTRINSIC "llvm.experimental.gc.statepoint"
#define RELOCATE_INTRINSIC "llvm.experimental.gc.relocate"
#define RESULT_INTRINSIC "llvm.experimental.gc.result"

// Positions among a statepoint's arguments. Two zeros follow the callee's own arguments.
enum statepoint_operand {
    STATEPOINT_ID,
    STATEPOINT_PATCH_BYTES,
    STATEPOINT_CALLEE,
    STATEPOINT_ARGUMENT_COUNT,
    STATEPOINT_FLAGS,
    STATEPOINT_FIRST_ARGUMENT,
};

bool ir_is_statepoint(LLVMValueRef value);
bool ir_is_relocate(LLVMValueRef value);
bool ir_is_gc_result(LLVMValueRef value);

LLVMTypeRef statepoint_callee_type(LLVMValueRef statepoint);
unsigned statepoint_argument_count(LLVMValueRef statepoint);

// The statepoint of a gc.relocate or gc.result, through a landing pad too. NULL for a token that
// is undef, poison or none.
LLVMValueRef statepoint_of(LLVMValueRef projection);

// Positions in the "gc-live" bundle.
unsigned relocate_base_index(LLVMValueRef relocate);
unsigned relocate_derived_index(LLVMValueRef relocate);

// The relocates and results of a statepoint, on both edges.
GPtrArray *statepoint_projections(LLVMValueRef statepoint);

bool module_uses_gc(LLVMModuleRef module);
bool module_has_statepoints(LLVMModuleRef module);
