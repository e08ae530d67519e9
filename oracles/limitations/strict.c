// LangRef's rules for constrained floating point, most of which the verifier does not check.
#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/constrained.h"
#include "ir/instructions.h"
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

const char *strictness_limitation(LLVMValueRef function) {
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
