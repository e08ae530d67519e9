// Rules of LangRef that the verifier does not check. LLVM's own passes sometimes break them, so
// they apply to a case as given and not to what the passes make of it.
#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/constrained.h"
#include "ir/instructions.h"
#include "ir/libllvm/capabilities.h"
#include "oracles/limitations/limitations.h"
#include "oracles/limitations/search.h"

static bool is_strict(LLVMValueRef holder) {
    return ir_attribute(holder, FUNCTION_INDEX, "strictfp") != NULL;
}

// Passes add calls of intrinsics, such as llvm.smax, without the attribute.
static bool breaks_strictness(LLVMValueRef instruction) {
    LLVMValueRef callee = ir_callee(instruction);
    return needs_constraining(instruction) ||
           (ir_is_call(instruction) && !is_strict(instruction) &&
            !(callee && (LLVMGetIntrinsicID(callee) || is_strict(callee))));
}

static const char *strictness_limitation(LLVMValueRef function) {
    static const char mixed[] = "constrained floating point needs a strictfp function, whose calls "
                                "are strictfp and whose operations are all constrained";
    if (ir_is_constrained(function)) {
        FOR_EACH_USE(use, function) {
            LLVMValueRef user = LLVMGetUser(use);
            if (LLVMIsAInstruction(user) && !is_strict(ir_function_of(user)))
                return mixed;
        }
    }
    if (LLVMIsDeclaration(function) || !is_strict(function))
        return NULL;
    bool constrains = false, breaks = false;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            constrains |= ir_is_constrained(ir_callee(instruction));
            breaks |= breaks_strictness(instruction);
        }
    }
    return constrains && breaks ? mixed : NULL;
}

// The older LangRef wants a constant, and computes offsets in its width.
static const char *stride_limitation(LLVMValueRef instruction) {
    if (!ir_calls(instruction, "llvm.matrix.column.major"))
        return NULL;
    enum { OPERANDS_FROM_STRIDE = 4 };
    LLVMValueRef stride =
        LLVMGetOperand(instruction, LLVMGetNumArgOperands(instruction) - OPERANDS_FROM_STRIDE);
    return LLVMIsAConstantInt(stride) && LLVMGetIntTypeWidth(LLVMTypeOf(stride)) == 64
               ? NULL
               : "before LLVM 22, a matrix's stride must be a constant i64";
}

const char *input_limitation(LLVMModuleRef module) {
    return find_shape(module, strictness_limitation,
                      llvm_has(HAS_VARIABLE_MATRIX_STRIDE) ? NULL : stride_limitation);
}
