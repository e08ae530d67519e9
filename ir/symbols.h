#pragma once

// Points every C API function at its namesake in a library from dlopen.
void bind_llvm_symbols(void *library);
