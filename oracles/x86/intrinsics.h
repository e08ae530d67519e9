// The x86 intrinsics that the interpreter runs and that mutators make.
#pragma once

#include "ir/libllvm/llvm.h"

enum x86_operation {
#define X86(operation, names) X86_##operation,
#include "oracles/x86/intrinsics.def"
#undef X86
    X86_OPERATION_COUNT,
};

struct x86_intrinsic {
    const char *name;
    unsigned id;
    enum x86_operation operation;
    unsigned operand_count;
    const char *feature;      // That the CPU must have.
    unsigned immediate_limit; // Its last operand is a constant below this; 0 where it has none.
    bool is_scalar;           // It computes lane 0, and takes the rest from its first operand.
};

// Those that the loaded LLVM has, in the order of their operations.
const struct x86_intrinsic *x86_intrinsics(unsigned *count);

// NULL for any other function, for NULL, and where a later LLVM has changed the number of operands.
const struct x86_intrinsic *x86_intrinsic_of(LLVMValueRef function);

// False where a call's immediate operand sets bits that the instruction reserves.
bool x86_immediate_fits(const struct x86_intrinsic *intrinsic, LLVMValueRef call);

// The features that the module's calls of these need beyond a CPU and its feature list, in the form
// "+avx2,+bmi2"; NULL where there are none. The caller frees it.
char *x86_lacking_features(LLVMModuleRef module, const char *cpu, const char *features);
