// The x86 intrinsics that the interpreter runs and that mutators make.
#pragma once

#include "ir/libllvm/llvm.h"

enum x86_operation {
#define X86(operation, operands, names) X86_##operation,
#define ALSO(operation, operands, names)
#include "oracles/x86/intrinsics.def"
#undef ALSO
#undef X86
    X86_OPERATION_COUNT,
};

// What an operand is for.
enum x86_role {
    // What an operation computes with: its sources.
    X86_DATA = 'v',
    X86_MERGED_DATA = 'm', // It also gives the lanes that the mask leaves out.
    X86_SHARED_COUNT = 'c',
    X86_LANE_COUNTS = 'e',
    X86_INDICES = 'x',
    X86_SIGNS = 'g',
    X86_FIELD = 'f',
    X86_CARRY = 'y',

    X86_ADDRESS = 'a',
    X86_OFFSETS = 'o',
    X86_MASK = 'k',        // The bits of an integer, or the signs of a vector's lanes.
    X86_PASSTHROUGH = 'p', // Without one, the lanes that the mask leaves out are zero.

    // Constants.
    X86_IMMEDIATE = 'i',
    X86_ROUNDING = 'r',
    X86_SUPPRESSION = 's', // Of exceptions.
    X86_STRIDE = 'z',
};

// The values of a rounding or suppression operand. The second may have a rounding mode added.
enum { X86_CURRENT_ROUNDING = 4, X86_NO_EXCEPTIONS = 8 };

enum { X86_MOST_SOURCES = 3, X86_MOST_OPERANDS = 6 };

struct x86_intrinsic {
    const char *name;
    unsigned id;
    enum x86_operation operation;
    char roles[X86_MOST_OPERANDS + 1]; // An enum x86_role for each operand.
    const char *features;              // That the CPU must have, as in "+avx512bw,+avx512vl".
    unsigned bits;                     // Of its widest operand or result.
    unsigned immediate_limit;          // Its X86_IMMEDIATE is below this.
    bool is_avx512;
    bool is_scalar; // It computes lane 0, and takes the rest from an operand.
};

// Those that the loaded LLVM has, in the order of their operations.
const struct x86_intrinsic *x86_intrinsics(unsigned *count);

// NULL for any other function, for NULL, and where a later LLVM has changed the number of operands.
const struct x86_intrinsic *x86_intrinsic_of(LLVMValueRef function);

LLVMTypeRef x86_function_type(LLVMContextRef context, const struct x86_intrinsic *intrinsic);
LLVMValueRef x86_declare(LLVMModuleRef module, const struct x86_intrinsic *intrinsic);

// The position of the first operand with this role, or -1.
int x86_operand(const struct x86_intrinsic *intrinsic, enum x86_role role);

// For an intrinsic with an address: the lanes that it loads or stores.
LLVMTypeRef x86_accessed_type(LLVMContextRef context, const struct x86_intrinsic *intrinsic);

// One of the values that a constant operand may have, chosen by `choice`; -1 for other operands.
int x86_constant(const struct x86_intrinsic *intrinsic, unsigned position, uint64_t choice);

// False where a call's constant operand has a value that the instruction reserves.
bool x86_immediate_fits(const struct x86_intrinsic *intrinsic, LLVMValueRef call);

bool x86_calls_avx512(LLVMModuleRef module);

// The features that the module's calls of these need beyond a CPU and its feature list, in the form
// "+avx2,+bmi2"; NULL where there are none. The caller frees it.
char *x86_lacking_features(LLVMModuleRef module, const char *cpu, const char *features);
