#include "mutators/toolkit/expressions/trees.h"

#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

unsigned lanewise_arity(LLVMValueRef value) {
    if (!LLVMIsAInstruction(value) || !is_number(LLVMTypeOf(value)))
        return 0;
    switch (ir_opcode(value)) {
    case LLVMSelect:
        return 3;
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMUIToFP:
    case LLVMSIToFP:
    case LLVMFPTrunc:
    case LLVMFPExt:
        return is_number(LLVMTypeOf(LLVMGetOperand(value, 0)));
    default: {
        const struct operation *operation = operation_of(value);
        return operation ? operation->arity : 0;
    }
    }
}

LLVMValueRef rebuild_lanewise(mutation *m, LLVMValueRef model, const LLVMValueRef *operands) {
    if (ir_opcode(model) == LLVMSelect)
        return LLVMBuildSelect(m->builder, operands[0], operands[1], operands[2], "");
    if (!LLVMIsACastInst(model))
        return build_operation(m, operation_of(model), operands);
    LLVMTypeRef type = shaped_like(LLVMTypeOf(operands[0]), ir_scalar_type(LLVMTypeOf(model)));
    return LLVMBuildCast(m->builder, ir_opcode(model), operands[0], type, "");
}
