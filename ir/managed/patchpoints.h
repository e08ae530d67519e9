// llvm.experimental.stackmap and llvm.experimental.patchpoint (LLVM's StackMaps document).
#pragma once

#include "ir/libllvm/llvm.h"

#define STACK_MAP_INTRINSIC "llvm.experimental.stackmap"
#define PATCHPOINT_INTRINSIC "llvm.experimental.patchpoint"

// Positions among a patch point's operands. A stack map's live values follow the first two, with
// which a statepoint starts too.
enum patchpoint_operand {
    PATCHPOINT_ID,
    PATCHPOINT_BYTES,
    PATCHPOINT_TARGET,
    PATCHPOINT_ARGUMENT_COUNT,
    PATCHPOINT_FIRST_ARGUMENT,
};

enum { PATCHPOINT_CALL_BYTES = 13 }; // movabs to R11, and a call through it.

bool ir_is_stack_map(LLVMValueRef value);
bool ir_is_patchpoint(LLVMValueRef value);

// Of a stack map, a patch point or a statepoint.
uint64_t patch_id(LLVMValueRef site);
unsigned patch_bytes(LLVMValueRef site);

// The first operand of a stack map or a patch point that its record has a location for. All that
// follow have one.
unsigned first_recorded_operand(LLVMValueRef site);

unsigned patchpoint_argument_count(LLVMValueRef patchpoint);
LLVMTypeRef patchpoint_callee_type(LLVMValueRef patchpoint);

// Whether the code that LLVM emits is a whole call. It is not for a null target, nor under
// anyregcc, where no callee can know the registers. The runtime patches those.
bool patchpoint_calls_target(LLVMValueRef patchpoint);

// Whether the runtime knows the register for the result of one that it patches.
bool patchpoint_takes_result(LLVMValueRef patchpoint);

// A pointer, a float, a double or an integer of up to 64 bits: what a stack map can describe.
bool fits_a_register(LLVMTypeRef type);
