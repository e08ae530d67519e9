// Small expressions over few variables, in which any operation may meet any other. Unlike those of
// a program they need not be defined, so nothing stands between the operations.
#pragma once

#include "mutators/lane/shapes/draft.h"

// A number or a truth value with up to `depth` levels of operations. They become live.
LLVMValueRef build_term(struct draft *draft, LLVMTypeRef type, unsigned depth);

// The same, or else a constant.
LLVMValueRef build_term_or_constant(struct draft *draft, LLVMTypeRef type, unsigned depth);

// A user of an integer that makes the optimizer ask about it: whether it is zero, negative or a
// power of two, how it is ordered, or which of its bits matter.
LLVMValueRef build_question(struct draft *draft, LLVMValueRef value);

// A scalar i1.
LLVMValueRef build_condition(struct draft *draft, unsigned depth);

// A parameter, or an address near one.
LLVMValueRef build_address(struct draft *draft);
