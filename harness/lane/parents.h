// Makes parents for the fast lane. Such a parent is an ordinary case without a main: one small
// function, and whatever that refers to.
#pragma once

#include "ir/case/case.h"

#define SUBJECT "subject" // That function's name.

enum { PARENT_INSTRUCTIONS = 120 }; // At most.

// A new module that holds a copy of the function, named SUBJECT. The second gives it as text.
LLVMModuleRef subject_module(LLVMValueRef function);
GBytes *subject_case(LLVMValueRef function, const struct config *config);

// Appends to `parents` (GBytes) each small function of a module, under each configuration that its
// RUN lines or its `; config:` line give. LLVM reads it in a forked child.
// With `takes_all`, large functions count too, and so do configurations without passes.
void parents_from_seed(const char *name, GBytes *source, bool takes_all, GPtrArray *parents);

// Appends a few of a program's small functions and expressions, without a configuration. They hold
// constructs of the families.
void parents_from_program(GBytes *source, unsigned families, uint64_t seed, GPtrArray *parents);
