#include "harness/import/driver/lists.h"

#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/instructions.h"

enum { LIST_BYTES = 24, LIST_ALIGNMENT = 16, SEARCH_DEPTH = 4 };

static LLVMValueRef build_list(LLVMBuilderRef builder, LLVMContextRef context) {
    LLVMValueRef list =
        LLVMBuildAlloca(builder, LLVMArrayType2(LLVMInt8TypeInContext(context), LIST_BYTES), "");
    LLVMSetAlignment(list, LIST_ALIGNMENT);
    return list;
}

void make_room_for_list(LLVMValueRef list) {
    while (LLVMIsABitCastInst(list)) // Left by typed pointers.
        list = LLVMGetOperand(list, 0);
    if (!LLVMIsAAllocaInst(list) || LLVMGetPointerAddressSpace(LLVMTypeOf(list)))
        return;
    LLVMModuleRef module = ir_module_of(list);
    LLVMTypeRef type = LLVMGetAllocatedType(list);
    LLVMValueRef count = LLVMGetOperand(list, 0);
    if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind ||
        count != LLVMConstInt(LLVMTypeOf(count), 1, false) ||
        LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type) >= LIST_BYTES)
        return;
    g_auto(LLVMBuilderRef) builder = ir_builder_before(list);
    LLVMValueRef larger = build_list(builder, LLVMGetModuleContext(module));
    LLVMSetAlignment(larger, MAX(LLVMGetAlignment(list), LIST_ALIGNMENT));
    ir_take_name(larger, list);
    LLVMReplaceAllUsesWith(list, larger);
}

static bool is_read_as_list(LLVMValueRef pointer, unsigned depth);

// Unoptimized code keeps its parameters in variables.
static bool holds_list(LLVMValueRef variable, unsigned depth) {
    for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
        if (LLVMIsALoadInst(LLVMGetUser(use)) && is_read_as_list(LLVMGetUser(use), depth))
            return true;
    }
    return false;
}

static bool reads_list(LLVMValueRef user, LLVMValueRef pointer, unsigned depth) {
    switch (ir_opcode(user)) {
    case LLVMVAArg:
        return true;
    case LLVMBitCast:
        return is_read_as_list(user, depth);
    case LLVMStore:
        return LLVMGetOperand(user, 0) == pointer && LLVMIsAAllocaInst(LLVMGetOperand(user, 1)) &&
               holds_list(LLVMGetOperand(user, 1), depth);
    case LLVMGetElementPtr: { // Clang lowers va_arg itself.
        LLVMTypeRef type = LLVMGetGEPSourceElementType(user);
        return LLVMGetTypeKind(type) == LLVMStructTypeKind &&
               g_strcmp0(LLVMGetStructName(type), "struct.__va_list_tag") == 0;
    }
    default:
        break;
    }
    if (ir_calls(user, "llvm.va_copy"))
        return LLVMGetOperand(user, 1) == pointer;
    LLVMValueRef callee = ir_callee(user);
    for (unsigned i = 0; callee && i < MIN(LLVMCountParams(callee), LLVMGetNumArgOperands(user));
         i++) {
        if (LLVMGetOperand(user, i) == pointer && is_read_as_list(LLVMGetParam(callee, i), depth))
            return true;
    }
    return false;
}

static bool is_read_as_list(LLVMValueRef pointer, unsigned depth) {
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use && depth; use = LLVMGetNextUse(use)) {
        if (reads_list(LLVMGetUser(use), pointer, depth - 1))
            return true;
    }
    return false;
}

static void call_list_intrinsic(driver_context *ctx, const char *name, LLVMValueRef list) {
    ir_build_call(ctx->builder, ir_intrinsic(ctx->module, name, &ctx->pointer, 1), &list, 1);
}

// The wrapper keeps the list's parameter, unused, so that the others keep their positions.
static LLVMValueRef add_wrapper(driver_context *ctx, unsigned list_position) {
    LLVMValueRef subject = ctx->subject;
    LLVMTypeRef type = LLVMGlobalGetValueType(subject), result = LLVMGetReturnType(type);
    const unsigned count = LLVMCountParams(subject);
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count);
    LLVMGetParamTypes(type, types);
    LLVMValueRef wrapper = LLVMAddFunction(ctx->module, DRIVER_PREFIX "with.list",
                                           LLVMFunctionType(result, types, count, true));
    LLVMPositionBuilderAtEnd(ctx->builder,
                             LLVMAppendBasicBlockInContext(ctx->context, wrapper, ""));
    g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, count);
    LLVMGetParams(wrapper, arguments);
    LLVMValueRef list = arguments[list_position] = build_list(ctx->builder, ctx->context);
    call_list_intrinsic(ctx, "llvm.va_start", list);
    LLVMValueRef call = ir_build_call(ctx->builder, subject, arguments, count);
    ir_add_attribute(call, FUNCTION_INDEX, "noinline", 0);
    for (unsigned index = LLVMAttributeReturnIndex; index <= count; index++) {
        ir_copy_attributes(subject, index, call, index);
        if (index != 1 + list_position)
            ir_copy_attributes(subject, index, wrapper, index);
    }
    call_list_intrinsic(ctx, "llvm.va_end", list);
    LLVMBuildRet(ctx->builder, result == ctx->none ? NULL : call);
    return wrapper;
}

void pass_a_real_list(driver_context *ctx) {
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(ctx->subject)))
        return;
    for (unsigned i = 0; i < LLVMCountParams(ctx->subject); i++) {
        LLVMValueRef parameter = LLVMGetParam(ctx->subject, i);
        if (LLVMTypeOf(parameter) == ctx->pointer && is_read_as_list(parameter, SEARCH_DEPTH)) {
            ctx->subject = add_wrapper(ctx, i);
            return;
        }
    }
}
