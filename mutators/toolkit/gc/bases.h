// Base pointers and relocates (Statepoints, "Base & Derived Pointers").
#pragma once

#include "ir/libllvm/llvm.h"

// A value of the same type that points into the object from which `reference` is derived, and that
// is available wherever `reference` is. Builds the phis, selects and vectors that this takes.
LLVMValueRef base_of(LLVMValueRef reference);

// `token` is a statepoint or its landingpad.
LLVMValueRef build_relocate(LLVMValueRef position, LLVMValueRef token, LLVMTypeRef type,
                            unsigned base_index, unsigned derived_index);

// The "gc-live" operand that a relocate stands for.
LLVMValueRef relocated_value(LLVMValueRef relocate);
