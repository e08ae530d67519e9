#include "harness/reduce/edit/print.h"

#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/instructions.h"

#include <string.h>

bool is_output(LLVMValueRef instruction) {
    return ir_calls(instruction, "printf") || ir_calls(instruction, "puts") ||
           ir_calls(instruction, "putchar");
}

bool is_printable(LLVMValueRef value) {
    return has_kind(value, LLVMIntegerTypeKind) || ir_is_float(LLVMTypeOf(value));
}

static const char *format_for(LLVMTypeRef type) {
    if (ir_is_float(type))
        return "%g\n";
    return ir_scalar_bits(type) > 32 ? "%ld\n" : "%d\n";
}

static bool holds(LLVMValueRef global, const char *text) {
    size_t size;
    if (!LLVMIsAGlobalVariable(global) || !is_string(global))
        return false;
    const char *bytes = LLVMGetAsString(LLVMGetInitializer(global), &size);
    return size == strlen(text) + 1 && memcmp(bytes, text, size) == 0;
}

void build_print(edit *work, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value), i32 = LLVMInt32TypeInContext(work->context);
    if (ir_is_float(type))
        value = LLVMBuildFPCast(work->builder, value, LLVMDoubleTypeInContext(work->context), "");
    else
        value = LLVMBuildIntCast2(
            work->builder, value,
            ir_scalar_bits(type) > 32 ? LLVMInt64TypeInContext(work->context) : i32, false, "");
    LLVMTypeRef pointer = LLVMPointerTypeInContext(work->context, 0);
    LLVMValueRef print =
        ir_declare(work->module, "printf", LLVMFunctionType(i32, &pointer, 1, true));
    LLVMValueRef arguments[] = {ir_string_global(work->module, "format", format_for(type)), value};
    ir_build_call(work->builder, print, arguments, 2);
}

bool is_plain_print(LLVMValueRef call) {
    return ir_calls(call, "printf") && LLVMGetNumArgOperands(call) == 2 &&
           is_printable(LLVMGetOperand(call, 1)) &&
           holds(LLVMGetOperand(call, 0), format_for(LLVMTypeOf(LLVMGetOperand(call, 1))));
}
