// Guesses what each pointer must point to, from how the function under test and its callees use it.
// A wrong guess costs an argument set, which the interpreter turns down, and never a false finding.
#pragma once

#include "harness/import/driver/driver_context.h"
#include "harness/import/driver/promises.h"

struct place {
    struct shape *shape; // NULL where nothing is known.
    int64_t offset;
};

// Something that is loaded before it is stored.
struct field {
    int64_t offset;
    LLVMTypeRef type;
    struct promises promises;
    struct shape *pointee; // Of the pointers in it.
};

struct shape {
    GArray *fields;    // struct field
    int64_t low, high; // The accessed bytes, as offsets from the pointer.
    uint64_t stride;   // Not 0 where it is indexed as an array.
    uint64_t alignment;
    bool written;
    const char *allocator; // Where it gets freed: the function that must have made it.
    LLVMValueRef call;     // A call through the pointer.
    LLVMValueRef callee;   // The declaration made to suit that call.
    struct shape *peer;    // It is compared with that pointer, as an array's end is with its start.

    // For the analysis alone.
    struct shape *like;
    GHashTable *stored; // Offset to struct place.
};

// Fills ctx->shapes. Adds a declaration for each function pointer, so it precedes add_stubs.
void find_shapes(driver_context *ctx);
void shapes_free(struct shapes *shapes);

// What a parameter of the subject, a global, or a declared function's result or parameter points
// to. NULL where it is never used.
struct shape *shape_of(const driver_context *ctx, LLVMValueRef value);

// The call through a pointer that a declaration was made for, or NULL.
LLVMValueRef indirect_call_of(const driver_context *ctx, LLVMValueRef declaration);

// For a value that replaces another.
void move_shape(driver_context *ctx, LLVMValueRef from, LLVMValueRef to);
