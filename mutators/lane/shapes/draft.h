// A function that is being generated. Its parameters and its result type are settled last.
#pragma once

#include "mutators/lane/edit.h"
#include "mutators/toolkit/expressions/operations.h"

enum { MOST_INPUTS = 12, MOST_RETURNS = 8 };

struct draft {
    lane_edit *edit;
    mutation *m;
    // Twin code is made by drawing from the same state of m->rng twice. What may differ between
    // twins is drawn from this.
    struct rng variation;

    LLVMTypeRef type, narrow, wide; // Most values have the first. They have as many lanes.
    unsigned groups;                // enum operation_group, for most operations.
    unsigned flag_percent, constant_percent, reuse_percent;
    unsigned deviation_percent; // Of the variables and constants of twins, that differ.
    unsigned address_percent;   // Of comparisons, that are of addresses.
    unsigned same_percent;      // Of operations, that are the last one again.
    const struct operation *last_operation;
    LLVMValueRef repeatable; // The latest instruction that uses only inputs and constants.
    bool has_guards;         // It deoptimizes where others return early.
    bool keeps_unused;       // A pass may wrongly learn from what nothing uses.
    unsigned size; // Operations in the statement in hand. The more there are, the fewer follow.

    // If set, it gives the variables of a term.
    LLVMValueRef (*variable)(struct draft *draft, LLVMTypeRef type, unsigned index);
    unsigned lane; // For `variable`.

    unsigned input_count, return_count;
    LLVMValueRef inputs[MOST_INPUTS];   // Instructions that stand in for the parameters.
    LLVMValueRef returns[MOST_RETURNS]; // Early ones, as `unreachable`.
};

// Starts a function in the edit's module, with the place in its entry block.
void draft_start(struct draft *draft, lane_edit *edit, const char *name, LLVMTypeRef type);

// The parameter that is number `index` of those of this type.
LLVMValueRef draft_input(struct draft *draft, LLVMTypeRef type, unsigned index);

// Whether it is an operation that can be copied: no input, phi or constant.
bool is_computed(const struct draft *draft, LLVMValueRef value);
void note_if_repeatable(struct draft *draft, LLVMValueRef value);

// Ends the builder's block with a return of zero.
void draft_return_early(struct draft *draft);

// Returns `result`, or nothing for NULL, and gives the finished function.
LLVMValueRef draft_finish(struct draft *draft, LLVMValueRef result);

// Gives a new instruction flags, metadata or attributes, at times. Returns it.
LLVMValueRef with_promises(struct draft *draft, LLVMValueRef value);
