// Shapes that LLVM documents or asserts that it does not support. A case that has one is
// `unsupported`, so mutators avoid them. docs/checking.md lists them.
//
// Each function takes a verified module and returns a static description of the first shape that it
// finds, or NULL.
#pragma once

#include "ir/llvm.h"

// What the x86-64 code generator cannot take: other targets' intrinsics, types and conventions,
// va_arg of most wide types, `resume token`, and so on.
const char *codegen_limitation(LLVMModuleRef module);

// What rewrite-statepoints-for-gc cannot take. Ask only of a module that is about to enter it.
const char *rewrite_limitation(LLVMModuleRef module);

// Both of the above: the second only where the module has `gc` functions and no explicit
// statepoint. Passes can still make such a shape later, by inlining for example.
const char *module_limitation(LLVMModuleRef module);

// What compiles, but then does not mean what the interpreter takes it to mean, or cannot be linked
// with the runtime: fast-math function attributes, patch bytes, and so on.
const char *run_limitation(LLVMModuleRef module);
