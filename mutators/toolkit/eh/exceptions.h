// Builds throws and the other calls of the Itanium C++ ABI.
#pragma once

#include "mutators/toolkit/toolkit.h"

enum { THROWN_TYPES = 5 };

// The type info of one of the types that mutators throw, and that type.
LLVMValueRef type_info(mutation *m, unsigned index);
LLVMTypeRef thrown_type(const mutation *m, unsigned index);

void set_personality(mutation *m, LLVMValueRef function);

// Returns the address of the thrown object.
LLVMValueRef begin_catch(mutation *m, LLVMValueRef landingpad);
void end_catch(mutation *m);
LLVMValueRef rethrow_function(mutation *m);

// Makes the function throw before `position` on some runs. Its callers get pads as needed, up to
// one that catches the exception.
bool throw_before(mutation *m, LLVMValueRef position);
