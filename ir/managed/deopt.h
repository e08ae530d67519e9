// Guards, widenable conditions and deoptimization (LangRef, "General Intrinsics").
#pragma once

#include "ir/libllvm/llvm.h"

#define GUARD_INTRINSIC "llvm.experimental.guard"
#define WIDENABLE_INTRINSIC "llvm.experimental.widenable.condition"
#define DEOPTIMIZE_INTRINSIC "llvm.experimental.deoptimize"
#define DEOPTIMIZE_SYMBOL "__llvm_deoptimize" // What that intrinsic is lowered to.

#define MAKE_IMPLICIT "make.implicit" // Metadata on a test for null that may become a fault.

// The passes without which the code generator cannot take the first two.
#define LOWER_GUARDS "function(lower-guard-intrinsic,lower-widenable-condition)"

bool ir_is_guard(LLVMValueRef value);
bool ir_is_widenable_condition(LLVMValueRef value);

// A call of the intrinsic, or a call or statepoint that it has been lowered to.
bool ir_is_deoptimize(LLVMValueRef value);

bool module_has_guards(LLVMModuleRef module); // Or widenable conditions.
bool module_may_deoptimize(LLVMModuleRef module);
