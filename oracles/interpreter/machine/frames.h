// Calls, returns and the frame stack.
#pragma once

#include "oracles/interpreter/machine/machine.h"

op_handler op_call, op_return;

// Stops the run unless the value is a function's address.
struct function *vm_function_at(struct machine *vm, const cell *pointer);

// What the library passes: nothing, one pointer, or main's i32 and pointer.
struct callback_arguments {
    unsigned count;
    cell values[2];
};

// Starts a call that the library makes. The op after the running one runs when it returns, with the
// result in vm->transit.
void vm_call_back(struct machine *vm, struct function *callee, struct callback_arguments given);

// Makes the same call and runs it to its end.
void vm_run(struct machine *vm, struct function *callee, struct callback_arguments given);
// Makes the direct call of `site` from outside the module, and runs it to its end. The site is in
// no function, so only the types of its arguments count.
void vm_run_from_outside(struct machine *vm, struct call_site *site, cell *arguments);
void vm_enter_from_outside(struct machine *vm, struct call_site *site, cell *arguments);
bool vm_waits_in_run(const struct frame *frame);

// Drops the top frame as an exception leaves it.
void vm_unwind_frame(struct machine *vm);

// Frees the objects of the top frame that are newer than `kept`.
void vm_free_stack_objects(struct machine *vm, const struct object *kept);

// The call that a frame below the top waits at; NULL in the library.
static inline const struct call_site *waiting_site(const struct frame *frame) {
    return frame->at->run == op_call ? frame->at->detail : NULL;
}

// Whether the optimizer may merge this frame into its caller's.
static inline bool may_be_inlined(const struct frame *frame) {
    return frame->site && !frame->site->is_statepoint && !frame->function->external &&
           !((frame->site->promises.promises | frame->function->promises.promises) & CALL_NOINLINE);
}

// contracts.c: what a call and its callee promise. `site` is NULL where the library calls.
void vm_check_match(struct machine *vm, const struct call_site *site, struct function *callee);
// These run in the callee's frame.
void vm_accept_arguments(struct machine *vm, const struct call_site *site, cell *arguments,
                         bool replaces_frame);
void vm_restrict(struct machine *vm, const struct call_promises *promises);
void vm_check_result(struct machine *vm, const struct call_promises *promises,
                     const struct type *type, cell *result);
void vm_check_returned(struct machine *vm, const struct type *type, const cell *result);
