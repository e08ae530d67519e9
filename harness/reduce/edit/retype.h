// Changes a type throughout a module. The C API cannot change a value's type, so every global,
// function and instruction that involves it is built again.
#pragma once

#include "harness/reduce/edit/edit.h"
#include "harness/reduce/edit/type_change.h"

// Abandons the edit where the module does something with the type that has no counterpart.
void retype_module(edit *work, const struct type_change *change);

// The rest is shared by retype.c and rebuild.c.
struct retyping {
    edit *work;
    const struct type_change *change;
    GHashTable *stand_ins;   // For each value whose type changes, a placeholder of the new type.
    LLVMValueRef unfoldable; // If set, the placeholder for a first operand that is a constant.
};

// Whether a function keeps its signature: main, and those of the runtime.
bool keeps_signature(LLVMValueRef function);

void retype_attributes(const struct type_change *change, GPtrArray *attributes);

// Builds the instruction's counterpart before it, from stand-ins. Returns the instruction itself if
// it could be changed in place, and NULL if it has no counterpart.
LLVMValueRef rebuild_instruction(const struct retyping *retyping, LLVMValueRef old);
