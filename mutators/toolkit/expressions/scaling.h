// Arithmetic that scales, rounds or clamps. Each gives NULL where it cannot make the type.
#pragma once

#include "mutators/core/mutator.h"

// A fixed-point product or quotient, mostly an exact one: LangRef leaves the rounding open.
LLVMValueRef build_fixed_point(mutation *m, LLVMTypeRef type, unsigned depth);

// An integer from a wider one or from a floating-point value, brought into range first.
LLVMValueRef build_clamped(mutation *m, LLVMTypeRef type, unsigned depth);

// ldexp, frexp, fmuladd, canonicalize, or a computation in bfloat.
LLVMValueRef build_rescaled_float(mutation *m, LLVMTypeRef type, unsigned depth);

// Clamps signed integers to the range of a narrower type, or nearly so, and truncates them.
LLVMValueRef saturate_to(mutation *m, LLVMValueRef value, LLVMTypeRef type);
