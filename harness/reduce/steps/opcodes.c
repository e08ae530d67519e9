// Where any operation will do, makes it a plain one: an addition, a test for equality, the first
// lane of a vector, a store.
#include "harness/reduce/steps/step.h"
#include "ir/calls.h"
#include "ir/instructions.h"

static bool has_plainer_form(LLVMValueRef instruction) {
    LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode == LLVMICmp)
        return LLVMGetICmpPredicate(instruction) != LLVMIntEQ;
    return opcode == LLVMSExt || ir_calls(instruction, "llvm.vector.reduce") ||
           ir_calls(instruction, "llvm.memset") ||
           (LLVMIsABinaryOperator(instruction) && opcode != LLVMAdd && opcode != LLVMFAdd);
}

static void collect(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        if (has_plainer_form(all->pdata[i]))
            ADD_SITE(work, .value = all->pdata[i]);
    }
}

static LLVMValueRef build_plainer_form(LLVMBuilderRef builder, LLVMValueRef old) {
    LLVMValueRef left = LLVMGetOperand(old, 0);
    if (LLVMIsASExtInst(old))
        return LLVMBuildZExt(builder, left, LLVMTypeOf(old), "");
    if (ir_calls(old, "llvm.vector.reduce")) {
        LLVMTypeRef i32 = LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(old)));
        return LLVMBuildExtractElement(builder, LLVMGetOperand(old, LLVMGetNumArgOperands(old) - 1),
                                       LLVMConstNull(i32), "");
    }
    LLVMValueRef right = LLVMGetOperand(old, 1);
    if (ir_calls(old, "llvm.memset"))
        return LLVMBuildStore(builder, right, left);
    if (LLVMIsAICmpInst(old))
        return LLVMBuildICmp(builder, LLVMIntEQ, left, right, "");
    return LLVMBuildBinOp(builder, LLVMCanValueUseFastMathFlags(old) ? LLVMFAdd : LLVMAdd, left,
                          right, "");
}

static void apply(edit *work, const struct site *site) {
    LLVMPositionBuilderBefore(work->builder, site->value);
    edit_remove(work, site->value, build_plainer_form(work->builder, site->value));
}

const struct step step_opcodes = {"making operations plain", 0, collect, .apply = apply};
