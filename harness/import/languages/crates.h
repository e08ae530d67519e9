// Links Rust's standard library into a module, from the bitcode that rustc keeps for LTO. Only the
// functions that the module can reach are read, which is many times faster than rustc's own LTO.
#pragma once

#include "ir/libllvm/llvm.h"

// `folder` holds the .rlib archives. Unless it `unwinds`, a panic aborts.
bool link_crates(LLVMModuleRef module, const char *folder, bool unwinds, GError **error);
