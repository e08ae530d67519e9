// The donor is a second case, from which the splicing mutators copy code.
#pragma once

#include "mutators/core/mutator.h"

// The other case as a module in m->context, which the caller disposes of or links. NULL where
// there is none, or it does not verify.
LLVMModuleRef parse_donor(const mutation *m);

// An `applies` for mutators that need one.
bool has_donor(mutation *m, LLVMValueRef site);
