// Helpers for the files of this folder: walking a module, and describing what was found.
#pragma once

#include "ir/libllvm/llvm.h"

// Describes the shape that a function or an instruction has, or returns NULL.
typedef const char *shape_test(LLVMValueRef value);

// The first description that a test gives. Either test may be NULL.
const char *find_shape(LLVMModuleRef module, shape_test *of_function, shape_test *of_instruction);

// Whether a call in a `gc` function becomes a statepoint.
bool is_safepoint_call(LLVMValueRef call);

// A description that names something in the module. It lasts as a static one does.
const char *limitation_format(const char *format, ...) G_GNUC_PRINTF(1, 2);
