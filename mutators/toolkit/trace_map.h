// A mutator edits a clone of the module that the interpreter ran. This maps the clone's values and
// blocks to what the interpreter's trace recorded of the original's.
#pragma once

#include "mutators/core/mutator.h"

// Names every value and block. A name tells a copied instruction from a new one that happens to
// have the address of an erased one.
void name_everything(LLVMModuleRef module);

// `copy` is a fresh clone of `original`, in which everything has a name. `trace` may be NULL.
struct trace_map *trace_map_new(LLVMModuleRef original, const struct trace *trace,
                                LLVMModuleRef copy);
void trace_map_free(struct trace_map *map);

// Whether the value was there before this rewrite.
bool is_inherited(const mutation *m, LLVMValueRef value);

// What the last run saw. These are safe to ask of anything, also after erasing: what this rewrite
// made has no facts and a count of 0.
const struct value_facts *facts_of(const mutation *m, LLVMValueRef value);
uint64_t times_entered(const mutation *m, LLVMBasicBlockRef block);
uint64_t times_taken(const mutation *m, LLVMValueRef terminator, unsigned successor);

// Whether it ran and was never poison or unfixed.
bool was_defined(const mutation *m, LLVMValueRef value);

// The first value that it had, as a constant; NULL unless that was defined and plain data.
LLVMValueRef first_value(const mutation *m, LLVMValueRef value);
