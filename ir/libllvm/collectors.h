// The GC strategies that the loaded LLVM has: its own, and those that a vendor or a plugin has
// registered.
#pragma once

#include <stdbool.h>

enum { FIRST_SPECIAL_ADDRESS_SPACE = 256 }; // From here on: x86's segments and 32-bit pointers.

struct collector {
    const char *name;
    bool uses_statepoints;
    bool is_rewritten; // By rewrite-statepoints-for-gc.
    bool manages[FIRST_SPECIAL_ADDRESS_SPACE];
};

// NULL for NULL, and for a name that LLVM does not know.
const struct collector *llvm_collector(const char *name);

// Whether some collector says that pointers in this address space are references. That is so of
// 1 in every LLVM, and never of 0.
bool is_reference_space(unsigned space);
