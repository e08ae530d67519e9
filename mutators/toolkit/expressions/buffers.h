// Memory that holds only numbers, every byte of it written, and so can be read and written freely.
#pragma once

#include "mutators/core/mutator.h"

struct buffer {
    LLVMValueRef start;
    unsigned size; // A multiple of 8.
};

// A global filled with random numbers of a storable type.
struct buffer new_buffer(mutation *m, LLVMTypeRef element, unsigned at_least_bytes);

// One that an earlier rewrite made, if any is large enough, or a new one.
struct buffer pick_buffer(mutation *m, LLVMTypeRef element, unsigned at_least_bytes);

// The same memory through a pointer that the optimizer cannot trace to its object.
struct buffer hide_buffer(mutation *m, struct buffer buffer);

void observe_buffer(mutation *m, struct buffer buffer);

// Whether any bytes read as this type give a defined value.
bool is_storable(LLVMTypeRef type);
LLVMTypeRef storable_type(mutation *m);
LLVMTypeRef storable_lane_type(mutation *m); // At most 64 bits, and with no padding in an array.

// `index` counts in units of `element`.
LLVMValueRef element_address(mutation *m, LLVMTypeRef element, LLVMValueRef start,
                             LLVMValueRef index);

// With an alignment of `alignment` bytes. A stored NaN is replaced first: its bits are not fixed.
LLVMValueRef load_number(mutation *m, LLVMTypeRef type, LLVMValueRef address, unsigned alignment);
LLVMValueRef store_number(mutation *m, LLVMValueRef value, LLVMValueRef address,
                          unsigned alignment);

enum { BUFFER_ALIGNMENT = 64 };
