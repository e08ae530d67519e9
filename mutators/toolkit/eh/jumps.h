// Builds setjmp and longjmp around a call, of the C library or as llvm.eh.sjlj.* has them.
#pragma once

#include "mutators/toolkit/toolkit.h"

// Whether it is an open site that names its callee.
bool can_jump_at(LLVMValueRef site);

// Calls setjmp before the site. When that returns again, it observes what must have survived, and
// then skips the call or repeats it. Leaves the place in an empty block below the call that runs
// now and then, and returns the address of the buffer there; NULL if it finds no such place.
LLVMValueRef open_jump(mutation *m, LLVMValueRef site, bool is_builtin);

// Ends the place's block.
void build_longjmp(mutation *m, LLVMValueRef buffer, bool is_builtin);

// Often adds live values or stack objects around the site. Ends with fix_up_calls.
bool stress_frame_at(mutation *m, LLVMValueRef site);
