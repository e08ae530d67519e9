// What the lane's mutators work with. They edit one small function in place and never run it, so a
// mutant may be undefined on some inputs or all: refinement is judged only where it is defined.
#pragma once

#include "mutators/toolkit/toolkit.h"

// Values of the attribute `memory` that mean the same in every LLVM.
enum { READS_ARGUMENTS = 1, WRITES_ARGUMENTS = 2, ACCESSES_ARGUMENTS = 3 };

typedef struct lane_edit {
    mutation m;            // For the toolkit. It has no trace.
    LLVMValueRef function; // Adding a parameter replaces the function, but keeps its instructions.
    LLVMValueRef donor;    // A function of the same context to splice from, or NULL.
    LLVMValueRef erased;   // Set by a mutator that erases its site.
} lane_edit;

// A mutator returns whether it changed anything. It need not erase an instruction that it has
// replaced: the caller does that.
#define LANE_MUTATOR(name, weight) bool lane_##name(lane_edit *edit, LLVMValueRef site);
#include "mutators/lane/rows.def"
#undef LANE_MUTATOR

// Moves the toolkit's place before `site`. False where nothing can go there.
bool edit_before(lane_edit *edit, LLVMValueRef site);
bool edit_after(lane_edit *edit, LLVMValueRef site);

// Moves it to where a new value for that operand must be made.
bool edit_before_operand(lane_edit *edit, LLVMValueRef user, unsigned index);

// A number or a plain pointer, or a vector of them.
bool is_ordinary_type(LLVMTypeRef type);

// Whether the verifier takes any value of its type for this operand.
bool is_free_operand(LLVMValueRef user, unsigned index);

// A random one of those that `wanted` accepts, if given; -1 where there is none.
int pick_free_operand(lane_edit *edit, LLVMValueRef user, bool (*wanted)(LLVMValueRef operand));

// Sets an operand. In a phi, it sets every entry that comes from the same block.
void set_operand(LLVMValueRef user, unsigned index, LLVMValueRef value);

// The same for a value that was just made. Sometimes it also replaces the old value in the rest of
// the block, since many patterns need one value in two places.
void substitute_operand(lane_edit *edit, LLVMValueRef user, unsigned index, LLVMValueRef value);

// Adds a parameter, of which the optimizer knows nothing. If no more can be added, it returns an
// existing one, or zero.
LLVMValueRef unknown_value(lane_edit *edit, LLVMTypeRef type);

// Mostly a value that is live at the place, else an unknown one.
LLVMValueRef some_value(lane_edit *edit, LLVMTypeRef type);

// Builds a comparison of `value`, a number or a pointer, of a kind that analyses learn from.
LLVMValueRef build_fact(lane_edit *edit, LLVMValueRef value);

// Declares an external function that is named for `purpose` and its type. NULL where the module has
// that name for something else.
LLVMValueRef declare_stub(lane_edit *edit, const char *purpose, LLVMTypeRef type);

// Calls such a function with `argument`, or with nothing if that is NULL. Returns NULL where
// declare_stub does.
LLVMValueRef build_stub_call(lane_edit *edit, const char *purpose, LLVMTypeRef result,
                             LLVMValueRef argument);

// Gives the instruction random flags, of those that it can have. Returns whether they changed.
bool draw_flags(lane_edit *edit, LLVMValueRef instruction);

// Changes whether a call of ctlz, cttz or abs may give poison. False for any other instruction.
bool toggle_poison_argument(lane_edit *edit, LLVMValueRef call);

// Adds or drops an attribute of a call, its result or an argument.
bool change_call_promises(lane_edit *edit, LLVMValueRef call);

// Makes most of the function's pointer parameters safe to read early.
void promise_dereferenceable(lane_edit *edit);

// Calls a stub that may write, throw or never return. `pointer`, its argument, may be NULL.
bool build_effect_call(lane_edit *edit, LLVMValueRef pointer);

// The bounds of a range of integers of up to 64 bits that is neither empty nor full.
void draw_range(lane_edit *edit, unsigned bits, uint64_t bounds[2]);

// Copies the instructions that compute `value` to the place, down to `depth` levels. `value` may be
// in another module. Deeper operands become live or unknown values. Returns NULL if `value` is not
// a computation.
LLVMValueRef copy_expression(lane_edit *edit, LLVMValueRef value, unsigned depth);
