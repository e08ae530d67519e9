// A payload is a value that is passed to or returned from a call and then printed, so that a
// corrupted one shows. It is plain data, a pointer to an initialized word, or a GC reference.
#pragma once

#include "mutators/toolkit/toolkit.h"

enum { MAX_PAYLOADS = 24 };

// Usually a small number, but often enough more than a convention has registers for.
unsigned random_payload_count(mutation *m);

LLVMTypeRef random_payload_type(mutation *m);

// The types are mostly of one or two kinds, since only that uses up a class of registers.
void random_payload_types(mutation *m, LLVMTypeRef *types, unsigned count);

// A payload at the place, perhaps one that is live already.
LLVMValueRef payload_value(mutation *m, LLVMTypeRef type);

// One that differs from every other and cannot be computed again after a call.
LLVMValueRef unique_payload(mutation *m, LLVMTypeRef type);

// An i64 that depends on the payloads. Those too wide for it are observed on their own.
LLVMValueRef digest_payloads(mutation *m, const LLVMValueRef *values, unsigned count);

void observe_payloads(mutation *m, const LLVMValueRef *values, unsigned count);

bool is_pointer_type(LLVMTypeRef type);
bool is_void(LLVMTypeRef type);
