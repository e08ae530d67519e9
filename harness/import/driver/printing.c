#include "harness/import/driver/printing.h"

#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/constants.h"

// Labels hold the input's names, so they are passed as strings and never as formats.
static LLVMValueRef string_constant(const driver_context *ctx, const char *text) {
    return ir_string_global(ctx->module, DRIVER_PREFIX "text", text);
}

void print_line(const driver_context *ctx, const char *text) {
    LLVMValueRef string = string_constant(ctx, text);
    call_runtime(ctx, "puts", ctx->i32, &string, 1);
}

void print_word(const driver_context *ctx, LLVMValueRef row, const char *label, LLVMValueRef word) {
    LLVMTypeRef type = LLVMFunctionType(ctx->i32, (LLVMTypeRef[]){ctx->pointer}, 1, true);
    LLVMValueRef arguments[4] = {string_constant(ctx, row ? "row %llu %s: %llx\n" : "  %s: %llx\n"),
                                 row};
    unsigned count = row ? 2 : 1;
    arguments[count++] = string_constant(ctx, label);
    arguments[count++] = word;
    LLVMBuildCall2(ctx->builder, type, ir_declare(ctx->module, "printf", type), arguments, count,
                   "");
}

static void build_hash_loop(const driver_context *ctx, LLVMValueRef function, LLVMTypeRef unit) {
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(ctx->context, function, "entry");
    LLVMBasicBlockRef loop = LLVMAppendBasicBlockInContext(ctx->context, function, "loop");
    LLVMBasicBlockRef done = LLVMAppendBasicBlockInContext(ctx->context, function, "done");
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ctx->context);
    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMBuildBr(builder, loop);

    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef index = LLVMBuildPhi(builder, ctx->i64, "index");
    LLVMValueRef hash = LLVMBuildPhi(builder, ctx->i64, "hash");
    LLVMValueRef address = LLVMBuildGEP2(builder, unit, LLVMGetParam(function, 0), &index, 1, "");
    LLVMValueRef load = LLVMBuildLoad2(builder, unit, address, "");
    LLVMSetAlignment(load, 1);
    // The shift brings high bits down, so that two wrong sign bits do not cancel.
    LLVMValueRef product = LLVMBuildMul(builder, hash, word_constant(ctx, 0x9e3779b97f4a7c15), "");
    LLVMValueRef mixed = LLVMBuildXor(
        builder, product, LLVMBuildLShr(builder, product, word_constant(ctx, 29), ""), "");
    LLVMValueRef next_hash =
        LLVMBuildAdd(builder, mixed, LLVMBuildZExtOrBitCast(builder, load, ctx->i64, ""), "");
    LLVMValueRef next_index = LLVMBuildAdd(builder, index, word_constant(ctx, 1), "");
    LLVMBuildCondBr(builder,
                    LLVMBuildICmp(builder, LLVMIntULT, next_index, LLVMGetParam(function, 1), ""),
                    loop, done);
    LLVMBasicBlockRef sources[] = {entry, loop};
    LLVMAddIncoming(index, (LLVMValueRef[]){word_constant(ctx, 0), next_index}, sources, 2);
    LLVMAddIncoming(hash, (LLVMValueRef[]){word_constant(ctx, 0), next_hash}, sources, 2);

    LLVMPositionBuilderAtEnd(builder, done);
    LLVMBuildRet(builder, next_hash);
    LLVMDisposeBuilder(builder);
}

static LLVMValueRef hash_function(const driver_context *ctx, LLVMTypeRef pointer,
                                  LLVMTypeRef unit) {
    g_autofree char *name =
        g_strdup_printf(DRIVER_PREFIX "hash.p%u.i%u", LLVMGetPointerAddressSpace(pointer),
                        LLVMGetIntTypeWidth(unit));
    LLVMValueRef function =
        ir_declare(ctx->module, name,
                   LLVMFunctionType(ctx->i64, (LLVMTypeRef[]){pointer, ctx->i64}, 2, false));
    if (LLVMIsDeclaration(function)) {
        // Optimizing this loop would cost more than most functions under test.
        ir_add_attribute(function, FUNCTION_INDEX, "noinline", 0);
        ir_add_attribute(function, FUNCTION_INDEX, "optnone", 0);
        build_hash_loop(ctx, function, unit);
    }
    return function;
}

void print_memory(const driver_context *ctx, LLVMValueRef row, const char *label,
                  LLVMValueRef start, LLVMTypeRef unit, unsigned count) {
    if (count == 1) {
        LLVMValueRef load = LLVMBuildLoad2(ctx->builder, unit, start, "");
        LLVMSetAlignment(load, 1);
        print_word(ctx, row, label, LLVMBuildZExtOrBitCast(ctx->builder, load, ctx->i64, ""));
        return;
    }
    LLVMValueRef arguments[] = {start, word_constant(ctx, count)};
    print_word(
        ctx, row, label,
        ir_build_call(ctx->builder, hash_function(ctx, LLVMTypeOf(start), unit), arguments, 2));
}
