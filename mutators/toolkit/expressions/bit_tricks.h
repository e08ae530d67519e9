// Long sequences that stand for one operation, which optimizers try to recognize whole. As with
// idioms, some have a small fault.
#pragma once

#include "mutators/core/mutator.h"

// NULL unless the type has integer lanes of whole bytes.
LLVMValueRef build_bit_trick(mutation *m, LLVMTypeRef type, unsigned depth);
