// Builds throws and the other calls of the Itanium C++ ABI.
#pragma once

#include "mutators/toolkit/toolkit.h"

enum { THROWN_TYPES = 5 };

// The type info of one of the types that mutators throw, and that type.
LLVMValueRef type_info(mutation *m, unsigned index);
LLVMTypeRef thrown_type(const mutation *m, unsigned index);

#define CXX_PERSONALITY "__gxx_personality_v0"
#define RUST_PERSONALITY "rust_eh_personality"
#define C_PERSONALITY "__gcc_personality_v0"

LLVMValueRef personality_named(mutation *m, const char *name);
void set_personality(mutation *m, LLVMValueRef function); // Unless it has one.
bool has_personality(LLVMValueRef function, const char *name);

// One that the program lays out itself, and which no language knows.
LLVMValueRef new_exception(mutation *m);

// True on every second, third or fourth evaluation, so that both edges of an invoke run.
LLVMValueRef now_and_then(mutation *m, bool at_first);

// Returns the address of the thrown object.
LLVMValueRef begin_catch(mutation *m, LLVMValueRef landingpad);
void end_catch(mutation *m);
LLVMValueRef rethrow_function(mutation *m);

// Drops the attributes of a function or a call that would forbid it to unwind, or to jump out.
void allow_leaving(LLVMValueRef holder);

// Makes the function throw before `position` on some runs. Its callers get pads as needed, up to
// one that catches the exception.
bool throw_before(mutation *m, LLVMValueRef position);
