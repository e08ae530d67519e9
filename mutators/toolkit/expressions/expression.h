// Random computations on the live values. Each result is defined, or nearly always so.
#pragma once

#include "mutators/core/mutator.h"

// A new number of this type. Its operands are expressions in turn, at most `depth` levels down.
LLVMValueRef build_expression(mutation *m, LLVMTypeRef type, unsigned depth);

// Mostly a live value, else an expression if `depth` leaves room for one.
LLVMValueRef build_operand(mutation *m, LLVMTypeRef type, unsigned depth);

// An i1 for each lane of `shape`.
LLVMValueRef build_test(mutation *m, LLVMTypeRef shape, unsigned depth);

// `and` or `or`. The lazy form is a select, in which the second may be poison when it is not
// needed.
LLVMValueRef join_conditions(mutation *m, bool is_and, bool is_lazy, LLVMValueRef first,
                             LLVMValueRef second);

// Mostly the type of a live number.
LLVMTypeRef nearby_type(mutation *m);
LLVMTypeRef nearby_integer_type(mutation *m);

// A narrower type of the same kind, with as many lanes. Returns `type` itself if there is none.
LLVMTypeRef narrower_type(mutation *m, LLVMTypeRef type);
LLVMTypeRef wider_type(mutation *m, LLVMTypeRef type);
