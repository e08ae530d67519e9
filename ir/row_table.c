#include "ir/row_table.h"

#include "ir/constants.h"
#include "ir/instructions.h"

enum { ROW_OPERAND = 1, COLUMN_OPERAND = 2 }; // Of the getelementptr for a field.

static LLVMTypeRef row_type(const struct row_table *table) {
    return LLVMGetElementType(LLVMGlobalGetValueType(table->global));
}

static LLVMBasicBlockRef continue_in_new_block(LLVMBuilderRef builder, const char *name) {
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder));
    LLVMBasicBlockRef block =
        LLVMAppendBasicBlockInContext(LLVMGetTypeContext(LLVMTypeOf(function)), function, name);
    LLVMPositionBuilderAtEnd(builder, block);
    return block;
}

struct row_table row_table_open(LLVMBuilderRef builder, LLVMValueRef global) {
    LLVMTypeRef i64 = LLVMInt64TypeInContext(LLVMGetTypeContext(LLVMTypeOf(global)));
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder);
    LLVMBasicBlockRef loop = continue_in_new_block(builder, "loop");
    g_auto(LLVMBuilderRef) entering = ir_builder_at_end(before);
    LLVMBuildBr(entering, loop);
    LLVMValueRef index = LLVMBuildPhi(builder, i64, "row");
    LLVMAddIncoming(index, (LLVMValueRef[]){LLVMConstNull(i64)}, &before, 1);
    return (struct row_table){global, index, NULL,
                              LLVMGetArrayLength2(LLVMGlobalGetValueType(global))};
}

LLVMValueRef row_table_load(const struct row_table *table, LLVMBuilderRef builder,
                            unsigned column) {
    LLVMTypeRef row = row_type(table), i32 = LLVMInt32TypeInContext(LLVMGetTypeContext(row));
    LLVMValueRef path[] = {table->index, LLVMConstInt(i32, column, false)};
    return LLVMBuildLoad2(builder, LLVMStructGetTypeAtIndex(row, column),
                          LLVMBuildGEP2(builder, row, table->global, path, 2, ""), "");
}

void row_table_close(struct row_table *table, LLVMBuilderRef builder) {
    LLVMTypeRef type = LLVMTypeOf(table->index);
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(builder);
    LLVMValueRef next = LLVMBuildAdd(builder, table->index, LLVMConstInt(type, 1, false), "");
    table->test =
        LLVMBuildICmp(builder, LLVMIntULT, next, LLVMConstInt(type, table->count, false), "");
    LLVMAddIncoming(table->index, &next, &latch, 1);
    g_auto(LLVMBuilderRef) leaving = ir_builder_at_end(latch);
    LLVMBuildCondBr(leaving, table->test, LLVMGetInstructionParent(table->index),
                    continue_in_new_block(builder, "done"));
}

static bool is_field_address(const struct row_table *table, LLVMValueRef value) {
    return LLVMIsAGetElementPtrInst(value) && LLVMGetNumOperands(value) == COLUMN_OPERAND + 1 &&
           LLVMGetOperand(value, 0) == table->global &&
           LLVMGetGEPSourceElementType(value) == row_type(table) &&
           LLVMGetOperand(value, ROW_OPERAND) == table->index;
}

static LLVMValueRef find_test(const struct row_table *table) {
    LLVMTypeRef type = LLVMTypeOf(table->index);
    FOR_EACH_USE(step, table->index) {
        LLVMValueRef next = LLVMGetUser(step);
        if (ir_opcode(next) != LLVMAdd || LLVMGetOperand(next, 1) != LLVMConstInt(type, 1, false))
            continue;
        FOR_EACH_USE(use, next) {
            LLVMValueRef test = LLVMGetUser(use);
            if (LLVMIsAICmpInst(test) && LLVMGetICmpPredicate(test) == LLVMIntULT &&
                LLVMGetOperand(test, 1) == LLVMConstInt(type, table->count, false))
                return test;
        }
    }
    return NULL;
}

bool row_table_find(LLVMValueRef global, struct row_table *table) {
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    LLVMUseRef first = LLVMGetFirstUse(global);
    if (!first || !LLVMGetInitializer(global) || LLVMGetTypeKind(type) != LLVMArrayTypeKind ||
        LLVMGetTypeKind(LLVMGetElementType(type)) != LLVMStructTypeKind ||
        LLVMGetArrayLength2(type) > G_MAXUINT16 || LLVMGetNumOperands(LLVMGetUser(first)) < 2)
        return false;
    *table = (struct row_table){global, LLVMGetOperand(LLVMGetUser(first), ROW_OPERAND), NULL,
                                LLVMGetArrayLength2(type)};
    FOR_EACH_USE(use, global) {
        if (!is_field_address(table, LLVMGetUser(use)))
            return false;
    }
    if (LLVMIsAPHINode(table->index) && ir_scalar_bits(LLVMTypeOf(table->index)) >= 32)
        table->test = find_test(table);
    return table->test != NULL;
}

int row_table_column(const struct row_table *table, LLVMValueRef value) {
    if (!LLVMIsALoadInst(value) || !is_field_address(table, LLVMGetOperand(value, 0)))
        return -1;
    const unsigned column =
        LLVMConstIntGetZExtValue(LLVMGetOperand(LLVMGetOperand(value, 0), COLUMN_OPERAND));
    return LLVMStructGetTypeAtIndex(row_type(table), column) == LLVMTypeOf(value) ? (int)column
                                                                                  : -1;
}

GPtrArray *row_table_rows(const struct row_table *table) {
    GPtrArray *rows = g_ptr_array_sized_new(table->count);
    for (unsigned i = 0; i < table->count; i++)
        g_ptr_array_add(rows, ir_constant_element(LLVMGetInitializer(table->global), i));
    return rows;
}

void row_table_set(struct row_table *table, const GPtrArray *rows) {
    LLVMValueRef old = table->global;
    LLVMValueRef contents =
        LLVMConstArray2(row_type(table), (LLVMValueRef *)rows->pdata, rows->len);
    LLVMValueRef global =
        LLVMAddGlobalInAddressSpace(LLVMGetGlobalParent(old), LLVMTypeOf(contents), "",
                                    LLVMGetPointerAddressSpace(LLVMTypeOf(old)));
    LLVMSetInitializer(global, contents);
    LLVMSetGlobalConstant(global, LLVMIsGlobalConstant(old));
    LLVMSetLinkage(global, LLVMGetLinkage(old));
    LLVMSetVisibility(global, LLVMGetVisibility(old));
    LLVMSetAlignment(global, LLVMGetAlignment(old));
    ir_take_name(global, old);
    LLVMReplaceAllUsesWith(old, global);
    LLVMDeleteGlobal(old);
    LLVMSetOperand(table->test, 1, LLVMConstInt(LLVMTypeOf(table->index), rows->len, false));
    table->global = global;
    table->count = rows->len;
}
