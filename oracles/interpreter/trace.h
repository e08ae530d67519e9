// The values and block counts that one run recorded, for mutators, the reducer and driver
// synthesis. They are keyed by LLVM handles, so after an edit ask only about values that it left in
// place.
#pragma once

#include "ir/libllvm/llvm.h"

struct trace;

// Facts over every evaluation of one instruction or argument, and over every lane.
struct value_facts {
    uint64_t count;
    bool ever_poison;
    bool ever_unfixed; // Some bit depended on an address, undef, a freeze, NaN bits or fast math.
    bool ever_nan;
    bool invariant; // The same value every time.

    // Integers and integer vectors with lanes of up to 64 bits.
    uint64_t unsigned_min, unsigned_max;
    int64_t signed_min, signed_max;

    unsigned flags_held; // The enum ir_flag bits that would never have made poison here.

    // Scalar pointers. Holding an address does not make a pointer unfixed.
    bool ever_null;
    bool always_writable;
    uint64_t alignment;   // That the program may rely on.
    uint64_t bytes_after; // The least room from the pointer to the end of a live object.

    // Calls and invokes, void ones too. `count` is how often they returned.
    bool ever_unwound;
    bool ever_collected;
};

// NULL for a value that was never evaluated.
const struct value_facts *trace_facts(const struct trace *trace, LLVMValueRef value);

// The first value as a constant; NULL where that was poison, unfixed, or a pointer into anything
// but a global or a function.
LLVMValueRef trace_constant(const struct trace *trace, LLVMValueRef value);

// How often a block was entered, and how often a terminator took one of its edges.
uint64_t trace_block_count(const struct trace *trace, LLVMBasicBlockRef block);
uint64_t trace_edge_count(const struct trace *trace, LLVMValueRef terminator, unsigned successor);
