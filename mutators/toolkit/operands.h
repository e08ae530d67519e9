// Which operands may take another value.
#pragma once

#include "mutators/core/mutator.h"

// Whether the operand is a number that need not be a constant, and code can go before its user.
bool is_replaceable(LLVMValueRef user, unsigned index);

// Whether another value there would likely end in undefined behaviour or an endless loop: it leads
// to an address, a divisor, an assumption or a loop's exit.
bool is_safety_critical(const mutation *m, LLVMValueRef user, unsigned index);

// Picks an operand that is replaceable and not safety-critical. Returns -1 if there is none.
int pick_operand(mutation *m, LLVMValueRef user);
