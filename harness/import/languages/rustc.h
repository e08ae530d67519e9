// Compiles Rust to IR with rustc.
#pragma once

#include "ir/libllvm/llvm.h"

bool has_rust_extension(const char *path);

// The crate's IR before any optimization. A file without `fn main` is compiled as a library.
char *compile_with_rustc(const char *path, GBytes *source, GError **error);

// Adds what a program needs of the standard library, from the bitcode that its archives hold.
bool link_rust_standard_library(LLVMModuleRef module, GError **error);
