// The installed rustc, which comes with an LLVM of its own.
#pragma once

#include <glib.h>

// $RUSTC, as for Cargo, or else rustc on the path.
char *find_rustc(GError **error);

// What it prints when given only this option, without the line end.
char *ask_rustc(const char *option, GError **error);

// The major version of its LLVM; 0 on an error.
unsigned rustc_llvm_major(GError **error);

// The libLLVM that it loads.
char *rustc_llvm_library(GError **error);
