// Callbacks for running one function without a program around it. They supply the memory that it is
// given, and stubs for the functions that the module only declares.
#pragma once

#include "oracles/interpreter/machine/machine.h"

// A call of a stub. It runs in the stub's own frame, under the promises of both sides.
struct stub_call {
    void *stub;
    const struct call_site *site;
    const struct function *callee;
    cell target;           // For an indirect call, the pointer that it went through.
    const cell *arguments; // Those of `site`, one after another.
    cell *result;
};

struct outside {
    // What stands in for a declared function, or NULL. `function` is NULL for an indirect call.
    void *(*stub_for)(struct machine *vm, LLVMValueRef function);
    void (*call)(struct machine *vm, const struct stub_call *call);

    // The number, from 1, of a global whose contents come from outside; else 0.
    unsigned (*input_for)(struct machine *vm, LLVMValueRef global);
    // Gives an object with an input number its contents, before the first access.
    void (*fill)(struct machine *vm, struct object *object);

    // Comes before each access to an object with an input number, even one out of bounds.
    void (*access)(struct machine *vm, struct place place, uint64_t size, uint64_t alignment,
                   unsigned access);
    void *context;
};

void vm_decode_stub(struct machine *vm, struct function *stub);

// The function that `site` finds behind a pointer to an input object. It has the site's own type.
struct function *vm_stub_at(struct machine *vm, struct call_site *site, const cell *pointer);
