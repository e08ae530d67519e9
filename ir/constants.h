// Queries on types, and access to the bits of constants that works on every LLVM version.
#pragma once

#include "ir/libllvm/llvm.h"

// The width of an integer, floating-point or pointer type; 0 for any other.
unsigned ir_scalar_bits(LLVMTypeRef type);
bool ir_is_float(LLVMTypeRef type);
bool ir_is_aggregate(LLVMTypeRef type); // A struct or an array.

// A fixed vector's element type, or the type itself.
LLVMTypeRef ir_scalar_type(LLVMTypeRef type);

bool ir_is_vector(LLVMTypeRef type);      // A fixed vector.
unsigned ir_lane_count(LLVMTypeRef type); // 1 for a scalar.
unsigned ir_lane_bits(LLVMTypeRef type);  // ir_scalar_bits of one lane.

// The number of lanes, elements or fields of a fixed vector, array or struct; 0 for any other type.
uint64_t ir_element_count(LLVMTypeRef type);
LLVMTypeRef ir_element_type(LLVMTypeRef type, unsigned index);

// Whether the type is, or holds, a pointer in address space 1.
bool ir_holds_reference(LLVMTypeRef type);

// The exact bits of a scalar integer or floating-point constant, signalling NaNs included, as
// (bits + 63) / 64 little-endian words with the unused bits zero.
void ir_constant_bits(LLVMValueRef constant, uint64_t *words);

// The reverse, for an integer or floating-point type.
LLVMValueRef ir_constant_from_bits(LLVMTypeRef type, const uint64_t *words);

// One element of a vector or aggregate constant of any kind (data, zero, splat, undef, poison), or
// NULL for a constant expression. Test the type before LLVMIsAConstantInt, LLVMIsAConstantFP or
// LLVMIsAConstantPointerNull: on some versions a splat vector is one of those.
LLVMValueRef ir_constant_element(LLVMValueRef constant, unsigned index);

// `scalar` in every lane of `type`, or `scalar` itself where the type is not a vector.
LLVMValueRef ir_constant_splat(LLVMTypeRef type, LLVMValueRef scalar);

// A constant global that holds the text and a terminator: one that the module has, or else a new
// private one with this name.
LLVMValueRef ir_string_global(LLVMModuleRef module, const char *name, const char *text);

// A constant of a vector, array or struct type.
LLVMValueRef ir_constant_of_elements(LLVMTypeRef type, LLVMValueRef *elements, unsigned count);

// The low 64 bits of a ConstantInt of any width, where LLVMConstIntGetZExtValue allows no more.
uint64_t ir_constant_low_word(LLVMValueRef constant);

// As LLVMABISizeOfType, but 0 for a type that is unsized or scalable.
uint64_t ir_fixed_size(LLVMTargetDataRef layout, LLVMTypeRef type);
