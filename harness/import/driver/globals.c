#include <string.h>

#include "harness/import/driver/draw.h"
#include "harness/import/driver/stubs.h"
#include "ir/functions.h"
#include "ir/instructions.h"

enum { INPUT_SIZE_LIMIT = 512, DRAWN_SIZE_LIMIT = 4096, UNKNOWN_SIZE = 256 };

static bool names_exception_type(LLVMValueRef global) {
    FOR_EACH_USE(use, global) {
        if (LLVMIsALandingPadInst(LLVMGetUser(use)))
            return true;
    }
    return g_str_has_prefix(ir_name(global), "_ZTI");
}

// That of a class without bases (Itanium C++ ABI, 2.9.5).
static LLVMValueRef type_info_for(driver_context *ctx, LLVMValueRef global) {
    const char *table_name = "_ZTVN10__cxxabiv117__class_type_infoE";
    LLVMValueRef table = LLVMGetNamedGlobal(ctx->module, table_name);
    if (!table)
        table = LLVMAddGlobal(ctx->module, ctx->pointer, table_name);
    const char *name = ir_name(global);
    LLVMValueRef text = add_driver_global(
        ctx, "type", LLVMConstStringInContext2(ctx->context, name, strlen(name), false));
    LLVMSetGlobalConstant(text, true);
    LLVMValueRef address_point = word_constant(ctx, 2);
    LLVMValueRef parts[] = {LLVMConstGEP2(ctx->pointer, table, &address_point, 1), text};
    return LLVMConstStructInContext(ctx->context, parts, 2, false);
}

static LLVMValueRef contents_for(struct draw *draw, LLVMValueRef global) {
    const struct shape *shape = shape_of(draw->ctx, global);
    uint64_t size = global_size(draw->ctx, global);
    if (size > DRAWN_SIZE_LIMIT)
        return LLVMConstNull(LLVMGlobalGetValueType(global));
    // A declared type is only a lower bound on the object's size.
    uint64_t used = shape ? shape->high : 0;
    return draw_contents(draw, shape, MAX(size ? size : UNKNOWN_SIZE, MIN(used, DRAWN_SIZE_LIMIT)));
}

// The C API cannot change a global's type, so a new one takes over.
static LLVMValueRef define_as(driver_context *ctx, LLVMValueRef declared, LLVMValueRef contents) {
    g_autofree char *name = g_strdup(ir_name(declared));
    LLVMTypeRef type = LLVMGlobalGetValueType(declared);
    unsigned natural = LLVMTypeIsSized(type) ? LLVMABIAlignmentOfType(ctx->layout, type) : 1;
    LLVMSetValueName2(declared, "", 0);
    LLVMValueRef global = LLVMAddGlobalInAddressSpace(
        ctx->module, LLVMTypeOf(contents), name, LLVMGetPointerAddressSpace(LLVMTypeOf(declared)));
    LLVMSetInitializer(global, contents);
    LLVMSetGlobalConstant(global, LLVMIsGlobalConstant(declared));
    LLVMSetAlignment(global, MAX(MAX(LLVMGetAlignment(declared), natural), 16));
    LLVMSetLinkage(global, LLVMWeakAnyLinkage);
    LLVMReplaceAllUsesWith(declared, global);
    move_shape(ctx, declared, global);
    LLVMDeleteGlobal(declared);
    return global;
}

void define_globals(driver_context *ctx) {
    g_autoptr(GPtrArray) globals = g_ptr_array_new();
    FOR_EACH_GLOBAL(global, ctx->module) {
        g_ptr_array_add(globals, global);
    }
    for (unsigned i = 0; i < globals->len; i++) {
        LLVMValueRef global = globals->pdata[i];
        if (LLVMIsDeclaration(global)) {
            if (interpreter_models(ir_name(global)))
                continue;
            if (names_exception_type(global)) {
                LLVMSetGlobalConstant(define_as(ctx, global, type_info_for(ctx, global)), true);
                continue;
            }
            g_autoptr(GArray) buffers = g_array_new(false, false, sizeof(struct buffer));
            struct draw draw = {ctx, {g_str_hash(ir_name(global))}, 90, buffers, 0, false};
            global = define_as(ctx, global, contents_for(&draw, global));
        }
        if (LLVMIsGlobalConstant(global))
            continue;
        g_ptr_array_add(ctx->outputs, global);
        const struct shape *shape = shape_of(ctx, global);
        if (!global_is_local(global) && shape && shape->fields->len && global_size(ctx, global) &&
            global_size(ctx, global) <= INPUT_SIZE_LIMIT)
            g_ptr_array_add(ctx->inputs, global);
    }
}
