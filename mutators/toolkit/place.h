// The place is where a mutator inserts code: the position of m->builder, together with m->live, the
// defined values that may be used there. Moving the builder by hand leaves m->live as it is, which
// is right as long as those values dominate the new position and none is erased.
#pragma once

#include "mutators/core/mutator.h"

// False among phis, pads and the entry's allocas, between a statepoint and its projections, and
// between a musttail call and its ret.
bool can_insert_before(LLVMValueRef instruction);

// Whether the last run got as far as this instruction.
bool was_reached(const mutation *m, LLVMValueRef instruction);

// Whether it ran more often than its function was called.
bool runs_in_a_loop(const mutation *m, LLVMValueRef instruction);

// An `applies` for mutators that add much code. In most cases it refuses sites in loops, because
// loop passes would give up on such a loop.
bool has_room(mutation *m, LLVMValueRef site);

// Every block of the function must have its terminator.
void place_before(mutation *m, LLVMValueRef instruction);

// A random instruction that ran and that code can go before: in `function`, or anywhere for NULL.
// NULL where there is none.
LLVMValueRef pick_reached_point(mutation *m, LLVMValueRef function);

// The same for an instruction that `wanted` accepts. With `anywhere`, it need not have run.
LLVMValueRef pick_site(mutation *m, LLVMValueRef function,
                       bool (*wanted)(mutation *m, LLVMValueRef site), bool anywhere);

// Adds a new value to m->live, so that the toolkit may use it, and returns it. The value must be
// defined.
LLVMValueRef offer(mutation *m, LLVMValueRef value);

// Removes the values that were added since m->live->len was `mark`. Call it when leaving a branch.
void withdraw_since(mutation *m, unsigned mark);

LLVMValueRef current_function(const mutation *m);

// The instruction that the builder inserts before; NULL at the end of a block.
LLVMValueRef current_position(const mutation *m);

// An empty block after the builder's.
LLVMBasicBlockRef new_block(mutation *m);

void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from);

// Makes room for control flow before `site`: splits its block and leaves the builder at the end of
// the first half, which has no terminator. Returns the second half, which has no phis, to branch
// to.
LLVMBasicBlockRef open_gap(mutation *m, LLVMValueRef site);

// Defines an external noinline function, so that its arguments are opaque. `name` gets a number if
// it is taken. The place moves to its empty entry block, with the arguments live: finish the
// function, then go back with place_before.
LLVMValueRef new_function(mutation *m, const char *name, LLVMTypeRef type);

// A mutable global that other modules could write, so that its value is opaque.
LLVMValueRef new_global(mutation *m, const char *name, LLVMValueRef initializer);

// In the entry block of the current function, uninitialized.
LLVMValueRef new_stack_slot(mutation *m, LLVMTypeRef type);

// Calls llvm.lifetime.start or llvm.lifetime.end on a stack slot.
void mark_lifetime(mutation *m, const char *name, LLVMValueRef slot, uint64_t size);

// Calls llvm.stacksave with NULL, or llvm.stackrestore with what that gave.
LLVMValueRef call_on_stack(mutation *m, const char *name, LLVMValueRef saved);
