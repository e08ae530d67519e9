// Shapes that LLVM documents or asserts that it does not support. A case that has one is
// `unsupported`, so mutators avoid them. docs/checking.md lists them.
//
// Each function takes a verified module and returns a static description of the first shape that it
// finds, or NULL.
#pragma once

#include "ir/libllvm/llvm.h"

// What the x86-64 code generator cannot take: other targets' intrinsics, types and conventions,
// va_arg of most wide types, `resume token`, and so on.
const char *codegen_limitation(LLVMModuleRef module);

// What rewrite-statepoints-for-gc cannot take. Ask only of a module that is about to enter it.
const char *rewrite_limitation(LLVMModuleRef module);

// What place-safepoints cannot take.
const char *poll_limitation(LLVMModuleRef module);

// What LangRef forbids in a case, though the verifier lets it pass. Do not ask of what passes made.
const char *input_limitation(LLVMModuleRef module);

// All of the above: the second only where the module has `gc` functions and no explicit
// statepoint. Passes can still make such a shape later, by inlining for example.
const char *module_limitation(LLVMModuleRef module);

// What compiles, but then does not mean what the interpreter takes it to mean, or cannot be linked
// with the runtime: fast-math function attributes, module-level assembly, and so on.
const char *run_limitation(LLVMModuleRef module);

// What a case says that the C API does not show, so that the interpreter would overlook it: flags
// that are newer than diverge, and attributes of variables. `module` was parsed from `source`.
const char *text_limitation(LLVMModuleRef module, GBytes *source);

// A triple or data layout that is not that of x86-64.
const char *target_limitation(LLVMModuleRef module);

// Intrinsics that some pass must have replaced. Ask only of a module that enters code generation.
const char *lowering_limitation(LLVMModuleRef module);

// The module flag that cg-profile adds at the end of a whole pipeline.
#define CALL_PROFILE_FLAG "CG Profile"

// What passes leave when they are run on their own output, which they do not expect.
const char *repetition_limitation(LLVMModuleRef module);

// The four below do not stop a case. They name what makes a failure of it no finding.

// Inline assembly that may change what other code does, as a macro or a label can.
const char *assembler_hazard(LLVMModuleRef module);

// What may make the code generator fail through the module's own fault, such as inline assembly.
const char *codegen_hazard(LLVMModuleRef module);

// References that rewrite-statepoints-for-gc cannot see, and that earlier passes were therefore
// free to keep across a collection.
const char *rewrite_hazard(LLVMModuleRef module);

// What lets passes keep a reference across a collection in a function that has no stack map.
const char *optimizing_hazard(LLVMModuleRef module);

// Whether a stack map has exactly one entry for each operand of the module's "deopt" bundles,
// stack maps and patch points.
bool deopt_operands_are_reported(LLVMModuleRef module);
