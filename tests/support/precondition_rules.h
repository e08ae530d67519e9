// What LLVM asserts about the arguments of its C API. See lib/IR/Core.cpp and what it calls.
#pragma once

#include "ir/libllvm/llvm.h"

// An integer or pointer argument. Floating-point ones are not counted.
typedef union {
    LLVMValueRef value, *values;
    LLVMTypeRef type, *types;
    LLVMBasicBlockRef block;
    LLVMModuleRef module;
    LLVMAttributeRef attribute;
    LLVMOperandBundleRef bundle;
    const char *text;
    unsigned number;
    uint64_t word;
} api_argument;

struct precondition_rule {
    const char *functions; // Without "LLVM".
    // A word for each leading argument: "-" for anything, else alternatives between "|". Each is a
    // class of values as in LLVMIsA*, "null", or the name of one of ARGUMENT_KINDS.
    const char *arguments;
    bool (*holds)(const api_argument *arguments); // Optional. Asked once `arguments` fit.
};

struct argument_kind {
    const char *name;
    bool (*fits)(api_argument argument);
};

// Both end with an entry of zeros.
extern const struct precondition_rule PRECONDITION_RULES[];
extern const struct argument_kind ARGUMENT_KINDS[];

// Functions that take whatever their C types allow, besides LLVMIsA*. Without "LLVM", and with "*"
// as a wildcard.
extern const char WITHOUT_PRECONDITION[];
