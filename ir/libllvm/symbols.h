#pragma once

// Points every C API function at its namesake in a library from dlopen.
void bind_llvm_symbols(void *library);

// Each C API function is a stub that jumps to the address in its slot. R11 then holds the address
// of the slot itself.
extern __attribute__((visibility("hidden"))) void *llvm_slots[];

// NULL where the C API has no function of that name.
void **llvm_slot(const char *name);
