// What the parts of driver synthesis share while they work on one function.
#pragma once

#include "ir/libllvm/llvm.h"
#include "oracles/interpreter/interpreter.h"

// Every name that a driver adds starts with this.
#define DRIVER_PREFIX "dv."

typedef struct driver_context {
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMTargetDataRef layout;
    LLVMBuilderRef builder;
    LLVMTypeRef none, i8, i32, i64, pointer;

    LLVMValueRef subject; // The function under test.
    GArray *integers;     // int64_t: the constants in its code.
    GArray *reals;        // double: likewise.
    struct shapes *shapes;
    GPtrArray *stubs;   // The declared functions that got bodies.
    GPtrArray *inputs;  // The globals that other modules could have written.
    GPtrArray *outputs; // The input's own writable globals.
    LLVMValueRef plan;  // The global that steers stubs, if one reads it.
    bool throws;        // Something may throw.
    struct run_limits limits;
} driver_context;

driver_context *driver_context_new(LLVMValueRef subject);
void driver_context_free(driver_context *ctx);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(driver_context, driver_context_free)

LLVMValueRef word_constant(const driver_context *ctx, uint64_t value);
LLVMValueRef add_driver_global(const driver_context *ctx, const char *name,
                               LLVMValueRef initializer);

// Calls a function of the runtime, declaring it from the types of the arguments.
LLVMValueRef call_runtime(const driver_context *ctx, const char *name, LLVMTypeRef result,
                          LLVMValueRef *arguments, unsigned count);

LLVMValueRef build_offset(const driver_context *ctx, LLVMValueRef base, uint64_t offset);

// A copy of a global's contents in a new object: collected if `type` is a reference, else from
// `allocator`, where NULL means malloc.
LLVMValueRef build_heap_copy(const driver_context *ctx, LLVMValueRef global, LLVMTypeRef type,
                             const char *allocator);

LLVMValueRef runtime_personality(LLVMModuleRef module);

bool is_pointer(LLVMTypeRef type);
bool is_reference(LLVMTypeRef type);
uint64_t global_size(const driver_context *ctx, LLVMValueRef global);

// Interprets main, with a trace.
execution *driver_context_run(const driver_context *ctx);
