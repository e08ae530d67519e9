// Makes a value affect the program's output, so that a miscompile of it shows. The code that this
// adds is straight-line, never unwinds or collects, and is safe in any `gc` function.
#pragma once

#include "mutators/core/mutator.h"

// Prints a defined value of any type at the place. All NaNs print alike, and a pointer prints only
// whether it is null.
void observe(mutation *m, LLVMValueRef value);

// Prints a checksum of `words` 8-byte words, at least one, which must all have been written.
void observe_memory(mutation *m, LLVMValueRef pointer, unsigned words);

// Feeds a value into the computation that follows the place in its block, or else observes it.
void consume(mutation *m, LLVMValueRef value);

// The same value with every NaN lane replaced by a number, so that its bits are fixed.
LLVMValueRef without_nans(mutation *m, LLVMValueRef value);
