#include "harness/import/driver/rows.h"

#include "harness/import/driver/observe.h"
#include "harness/import/driver/sets.h"
#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/instructions.h"

enum { DROPPED_ROWS = 3 }; // One by one, before the table is cut short.

struct row_loop {
    driver_context *ctx;
    const telling_rows *found;
    GPtrArray *arguments;
    struct row_table table;
    LLVMValueRef call;
};

static LLVMValueRef *argument_for(const struct row_loop *loop, LLVMValueRef parameter) {
    unsigned index = 0;
    while (LLVMGetParam(loop->ctx->subject, index) != parameter)
        index++;
    return (LLVMValueRef *)&loop->arguments->pdata[index];
}

static LLVMValueRef memory_of(const struct row_loop *loop, const struct row_place *place) {
    return LLVMIsAArgument(place->base) ? *argument_for(loop, place->base) : place->base;
}

static void add_buffers(struct row_loop *loop) {
    const driver_context *ctx = loop->ctx;
    for (unsigned i = 0; i < LLVMCountParams(ctx->subject); i++) {
        LLVMValueRef buffer = NULL;
        if (is_pointer(LLVMTypeOf(LLVMGetParam(ctx->subject, i)))) {
            buffer = add_driver_global(ctx, "row.buffer",
                                       LLVMConstNull(LLVMArrayType2(ctx->i8, ROW_BUFFER_SIZE)));
            LLVMSetAlignment(buffer, ROW_BUFFER_ALIGNMENT);
        }
        g_ptr_array_add(loop->arguments, buffer);
    }
}

// Volatile loads keep the optimizer from folding the call away.
static void load_row(struct row_loop *loop) {
    const driver_context *ctx = loop->ctx;
    for (unsigned i = 0; i < loop->found->columns->len; i++) {
        const struct row_place *column = &g_array_index(loop->found->columns, struct row_place, i);
        LLVMValueRef value = row_table_load(&loop->table, ctx->builder, i);
        LLVMSetVolatile(value, true);
        if (column->size) {
            LLVMValueRef field = build_offset(ctx, memory_of(loop, column), column->offset);
            LLVMSetAlignment(LLVMBuildStore(ctx->builder, value, field), 1);
        } else {
            *argument_for(loop, column->base) = value;
        }
    }
}

static LLVMValueRef build_loop(struct row_loop *loop) {
    const driver_context *ctx = loop->ctx;
    const GPtrArray *rows = loop->found->rows;
    LLVMValueRef function = LLVMAddFunction(ctx->module, DRIVER_PREFIX "rows",
                                            LLVMFunctionType(ctx->none, NULL, 0, false));
    // Optimizing this loop would cost more than most functions under test.
    ir_add_attribute(function, FUNCTION_INDEX, "noinline", 0);
    ir_add_attribute(function, FUNCTION_INDEX, "optnone", 0);
    LLVMPositionBuilderAtEnd(ctx->builder,
                             LLVMAppendBasicBlockInContext(ctx->context, function, "entry"));
    LLVMValueRef contents =
        LLVMConstArray2(LLVMTypeOf(rows->pdata[0]), (LLVMValueRef *)rows->pdata, rows->len);
    loop->table = row_table_open(ctx->builder, add_driver_global(ctx, "table", contents));
    add_buffers(loop);
    load_row(loop);
    loop->call = call_subject(ctx, loop->arguments, NULL, NULL);
    row_table_close(&loop->table, ctx->builder);
    LLVMBuildRetVoid(ctx->builder);
    return function;
}

static bool observe_rows(const struct row_loop *loop) {
    observer *watcher = observer_new(loop->ctx);
    watch_row_at(watcher, LLVMGetNextInstruction(loop->call), loop->table.index);
    for (unsigned i = 0; i < loop->found->written->len; i++) {
        const struct row_place *place = &g_array_index(loop->found->written, struct row_place, i);
        g_autofree char *label = LLVMIsAArgument(place->base)
                                     ? g_strdup_printf("buffer %u", i)
                                     : g_strconcat("@", ir_name(place->base), NULL);
        watch_memory(watcher, label, memory_of(loop, place), place->size, false);
    }
    watch_value(watcher, "result", loop->call);
    return observer_finish(watcher);
}

void add_rows(driver_context *ctx, LLVMValueRef position, struct row_budget budget,
              const execution *before) {
    g_autoptr(telling_rows) found = telling_rows_find(ctx->subject, budget);
    if (found->rows->len < 2)
        return;
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    struct row_loop loop = {.ctx = ctx, .found = found, .arguments = arguments};
    LLVMValueRef function = build_loop(&loop);
    LLVMPositionBuilderBefore(ctx->builder, position);
    LLVMValueRef call = ir_build_call(ctx->builder, function, NULL, 0);
    if (!keep_defined_rows(&loop.table, 0, DROPPED_ROWS, before, ctx->limits) ||
        !observe_rows(&loop))
        LLVMInstructionEraseFromParent(call);
}
