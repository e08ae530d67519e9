// Collects what the attributes of a function and its calls require, such as nonnull or range.
// Drivers and stubs try to satisfy them, and the interpreter checks whether they did.
#pragma once

#include "ir/libllvm/llvm.h"

// Of one parameter or result.
struct promises {
    bool has_range;
    uint64_t low, high;        // [low, high), wrapping.
    unsigned excluded_classes; // nofpclass.
    uint64_t bytes, alignment;
    uint64_t initialized_bytes; // The callee fills this much, through sret or `initializes`.
    bool nonnull, noalias, returned;
    bool unreadable, unwritable, uncaptured;
    bool dead_on_return, dead_on_unwind;
};

// Of a function as a whole.
struct permissions {
    bool anything; // It may print, collect and keep state.
    bool write_arguments, allocate;
    bool unwind, collect, come_back;
};

// `index` is an attribute index. The second also reads the function's call sites.
struct promises own_promises(LLVMValueRef function, unsigned index);
struct promises all_promises(LLVMValueRef function, unsigned index);

// Reads the !range and !nonnull of a load or call.
void add_metadata_promises(struct promises *promises, LLVMValueRef instruction);

// What its own attributes, those of its call sites and those of its callers leave a function.
// `indirect_call`, if given, is a call that reaches it through a pointer.
struct permissions permissions_of(LLVMValueRef function, LLVMValueRef indirect_call);
