#pragma once

// Points every C API function at its namesake in a library from dlopen.
void bind_llvm_symbols(void *library);

// Every call of a C API function jumps to the address in its slot, with the slot's own in R11.
extern __attribute__((visibility("hidden"))) void *llvm_slots[];

// NULL where the C API has no function of that name.
void **llvm_slot(const char *name);
