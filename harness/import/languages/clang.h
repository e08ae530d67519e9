// Compiles C and C++ to IR with clang.
#pragma once

#include "ir/libllvm/llvm.h"

// "c" or "c++" by the name's extension, else NULL.
const char *clang_language_of(const char *path);

// The IR before any optimization, from the clang that matches the loaded LLVM or, failing that, an
// older one.
char *compile_with_clang(const char *path, GError **error);

// Gives the constructors of the default priority, which have no order in IR, that of their list.
// Drops those of the locale, which the library replaces.
void settle_constructors(LLVMModuleRef module);

// From GCC 13 on, <iostream> holds a line of assembly that only makes the linker keep libstdc++.
void drop_stream_setup_reference(LLVMModuleRef module);
