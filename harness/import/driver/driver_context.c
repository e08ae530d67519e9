#include "harness/import/driver/driver_context.h"

#include "harness/import/driver/shapes.h"
#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "ir/libllvm/collectors.h"

enum { CONSTANT_LIMIT = 256 };

static void note_constant(driver_context *ctx, LLVMValueRef value) {
    if (!value || !LLVMIsAConstant(value))
        return;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
        note_constant(ctx, ir_constant_element(value, 0));
    } else if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMIsAConstantInt(value)) {
        if (LLVMGetIntTypeWidth(type) <= 64 && ctx->integers->len < CONSTANT_LIMIT) {
            int64_t integer = LLVMConstIntGetSExtValue(value);
            g_array_append_val(ctx->integers, integer);
        }
    } else if (ir_is_float(type) && LLVMIsAConstantFP(value) && ctx->reals->len < CONSTANT_LIMIT) {
        LLVMBool inexact;
        double real = LLVMConstRealGetDouble(value, &inexact);
        g_array_append_val(ctx->reals, real);
    }
}

static void note_constants(driver_context *ctx, LLVMValueRef function) {
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            LLVMOpcode opcode = ir_opcode(instruction);
            if (opcode == LLVMSwitch) {
                for (unsigned i = 1; i < LLVMGetNumSuccessors(instruction); i++)
                    note_constant(ctx, ir_switch_case(instruction, i));
            } else if (opcode != LLVMAlloca && opcode != LLVMGetElementPtr) {
                for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
                    note_constant(ctx, LLVMGetOperand(instruction, i));
            }
        }
    }
}

driver_context *driver_context_new(LLVMValueRef subject) {
    LLVMModuleRef module = LLVMGetGlobalParent(subject);
    LLVMContextRef context = LLVMGetModuleContext(module);
    driver_context *ctx = g_new(driver_context, 1);
    *ctx = (driver_context){
        .module = module,
        .context = context,
        .layout = LLVMGetModuleDataLayout(module),
        .builder = LLVMCreateBuilderInContext(context),
        .none = LLVMVoidTypeInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .pointer = LLVMPointerTypeInContext(context, 0),
        .subject = subject,
        .integers = g_array_new(false, false, sizeof(int64_t)),
        .reals = g_array_new(false, false, sizeof(double)),
        .stubs = g_ptr_array_new(),
        .inputs = g_ptr_array_new(),
        .outputs = g_ptr_array_new(),
    };
    note_constants(ctx, subject);
    FOR_EACH_FUNCTION(function, module) {
        if (function != subject)
            note_constants(ctx, function);
    }
    return ctx;
}

void driver_context_free(driver_context *ctx) {
    LLVMDisposeBuilder(ctx->builder);
    shapes_free(ctx->shapes);
    g_array_unref(ctx->integers);
    g_array_unref(ctx->reals);
    g_ptr_array_unref(ctx->stubs);
    g_ptr_array_unref(ctx->inputs);
    g_ptr_array_unref(ctx->outputs);
    g_free(ctx);
}

LLVMValueRef word_constant(const driver_context *ctx, uint64_t value) {
    return LLVMConstInt(ctx->i64, value, false);
}

LLVMValueRef add_driver_global(const driver_context *ctx, const char *name,
                               LLVMValueRef initializer) {
    g_autofree char *prefixed = g_strconcat(DRIVER_PREFIX, name, NULL);
    LLVMValueRef global = LLVMAddGlobal(ctx->module, LLVMTypeOf(initializer), prefixed);
    LLVMSetInitializer(global, initializer);
    // No access goes through the GOT, so that a fault there is not laid at every function's door.
    LLVMSetVisibility(global, LLVMHiddenVisibility);
    return global;
}

LLVMValueRef call_runtime(const driver_context *ctx, const char *name, LLVMTypeRef result,
                          LLVMValueRef *arguments, unsigned count) {
    return ir_call_named(ctx->builder, name, result, arguments, count);
}

LLVMValueRef build_offset(const driver_context *ctx, LLVMValueRef base, uint64_t offset) {
    LLVMValueRef index = word_constant(ctx, offset);
    return offset ? LLVMBuildGEP2(ctx->builder, ctx->i8, base, &index, 1, "") : base;
}

LLVMValueRef build_heap_copy(const driver_context *ctx, LLVMValueRef global, LLVMTypeRef type,
                             const char *allocator) {
    LLVMValueRef size = word_constant(ctx, global_size(ctx, global));
    if (!allocator)
        allocator = "malloc";
    // Its one declaration serves every address space.
    LLVMValueRef declared = LLVMGetNamedFunction(ctx->module, "dv_gc_alloc");
    LLVMTypeRef result =
        declared && is_reference(type) ? LLVMGetReturnType(LLVMGlobalGetValueType(declared)) : type;
    LLVMValueRef object =
        call_runtime(ctx, is_reference(type) ? "dv_gc_alloc" : allocator, result, &size, 1);
    if (is_reference(type))
        ir_add_string_attribute(ir_callee(object), FUNCTION_INDEX, "gc-leaf-function", "");
    LLVMBuildMemCpy(ctx->builder, object, 1, global, 1, size);
    return LLVMBuildCast(ctx->builder, LLVMAddrSpaceCast, object, type, "");
}

LLVMValueRef runtime_personality(LLVMModuleRef module) {
    LLVMTypeRef i32 = LLVMInt32TypeInContext(LLVMGetModuleContext(module));
    return ir_declare(module, "__gxx_personality_v0", LLVMFunctionType(i32, NULL, 0, true));
}

bool is_pointer(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

bool is_reference(LLVMTypeRef type) {
    return is_pointer(type) && is_reference_space(LLVMGetPointerAddressSpace(type));
}

uint64_t global_size(const driver_context *ctx, LLVMValueRef global) {
    return ir_fixed_size(ctx->layout, LLVMGlobalGetValueType(global));
}

execution *driver_context_run(const driver_context *ctx) {
    return interpret(ctx->module, &(struct run_options){.limits = ctx->limits, .trace = true});
}
