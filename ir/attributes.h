// Attributes by name. A holder is a function, a call or an invoke; an index is LLVM's:
// LLVMAttributeFunctionIndex, LLVMAttributeReturnIndex, or 1 + the parameter's position.
#pragma once

#include "ir/libllvm/llvm.h"

#define FUNCTION_INDEX ((unsigned)LLVMAttributeFunctionIndex)

// The id of a built-in attribute; 0 where this LLVM has none of that name.
unsigned ir_attribute_kind(const char *name);

// These take built-in names ("byval") and string attributes ("gc-leaf-function") alike.
LLVMAttributeRef ir_attribute(LLVMValueRef holder, unsigned index, const char *name);
void ir_remove_attribute(LLVMValueRef holder, unsigned index, const char *name);

// The value of a function's string attribute, or NULL where it has none. The caller frees it.
char *ir_function_setting(LLVMValueRef function, const char *name);

void ir_attach_attribute(LLVMValueRef holder, unsigned index, LLVMAttributeRef attribute);
void ir_detach_attribute(LLVMValueRef holder, unsigned index, LLVMAttributeRef attribute);

// The first two do nothing where this LLVM lacks the attribute. `value` is 0 for a plain one.
void ir_add_attribute(LLVMValueRef holder, unsigned index, const char *name, uint64_t value);
void ir_add_type_attribute(LLVMValueRef holder, unsigned index, const char *name, LLVMTypeRef type);
void ir_add_string_attribute(LLVMValueRef holder, unsigned index, const char *name,
                             const char *value);

// Every LLVMAttributeRef at an index.
GPtrArray *ir_attributes(LLVMValueRef holder, unsigned index);
void ir_attach_attributes(LLVMValueRef holder, unsigned index, const GPtrArray *attributes);
void ir_copy_attributes(LLVMValueRef from, unsigned from_index, LLVMValueRef to, unsigned to_index);

// An attribute as LLVM prints it, such as "range(i8 1, 5)" or "memory(argmem: read)". The C API has
// no accessor for ranges, and the encoding of others changes between versions. Slow: cache it.
char *ir_attribute_text(LLVMContextRef context, LLVMAttributeRef attribute);

// The reverse, for one attribute that names no struct; NULL where this LLVM does not parse it.
LLVMAttributeRef ir_attribute_from_text(LLVMContextRef context, const char *text);
