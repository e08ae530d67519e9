// An argument set: a function that calls the function under test once.
#pragma once

#include "harness/import/driver/draw.h"

// Each input draws from a seed of its own, so that one can change while the others stay.
enum { PLAN_SLOT, GLOBALS_SLOT, FIRST_ARGUMENT_SLOT, SLOT_COUNT = 16 };

struct recipe {
    struct {
        uint64_t seed;
        unsigned small_percent;
    } slots[SLOT_COUNT];
    bool catches;
    bool has_long_arrays; // For loops with a fixed count.
};

// Memory that an argument leads to.
struct passed_object {
    LLVMValueRef base;
    uint64_t size;
    unsigned argument;
    bool written;
};

typedef struct argument_set {
    LLVMValueRef function;
    LLVMValueRef call;
    LLVMValueRef returned, threw; // The `ret` that ends each way. `threw` may be NULL.
    GArray *objects;              // struct passed_object
    GPtrArray *globals;           // Those made for it.
    uint64_t fingerprint;         // Equal for sets that pass the same values.
} argument_set;

// NULL, or why no driver can call the function.
const char *why_not_callable(LLVMValueRef function);

// The slots that make a difference to the subject, as a list of unsigned.
GArray *slots_in_use(const driver_context *ctx);

// A call that is not inlined, at the builder's position; an invoke if the blocks are not NULL.
LLVMValueRef call_subject(const driver_context *ctx, const GPtrArray *arguments,
                          LLVMBasicBlockRef normal, LLVMBasicBlockRef unwind);

argument_set *argument_set_build(driver_context *ctx, const struct recipe *recipe);

// The first also takes the set out of the module, where nothing may call it any more.
void argument_set_delete(argument_set *set);
void argument_set_free(argument_set *set);
