// Mutators edit a copy of the module that ran. This ties the copy to the original's trace.
#pragma once

#include "mutators/core/mutator.h"

// Names every value and block. A name tells a copied instruction from a new one that happens to
// have the address of an erased one.
void name_everything(LLVMModuleRef module);

// `copy` is a fresh clone of `original`, in which everything has a name. `trace` may be NULL.
struct recollection *recollection_new(LLVMModuleRef original, const struct trace *trace,
                                      LLVMModuleRef copy);
void recollection_free(struct recollection *past);

// Whether the value was there before this rewrite.
bool is_inherited(const mutation *m, LLVMValueRef value);
