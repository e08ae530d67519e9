#include "mutators/toolkit/expressions/skeleton.h"

#include "ir/row_table.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/toolkit.h"

enum { MAX_PARAMETERS = 4 };

// Small inputs keep arithmetic from wrapping, so that flags such as nsw hold.
static LLVMValueRef random_input(mutation *m, LLVMTypeRef type, bool small, bool negative) {
    if (!small || !is_integral(type))
        return random_constant(m, type);
    return random_constant_within(m, type, negative ? -20 : 0, 20);
}

static LLVMValueRef random_inputs(mutation *m, LLVMTypeRef row, unsigned rows) {
    unsigned columns = LLVMCountStructElementTypes(row);
    unsigned small_percent = rng_percent(m->rng, 35) ? 75 : 0, small = 0;
    for (unsigned c = 0; c < columns; c++)
        small |= (unsigned)rng_percent(m->rng, small_percent) << c;
    bool negative = rng_percent(m->rng, 50);
    g_autofree LLVMValueRef *table = g_new(LLVMValueRef, rows);
    g_autofree LLVMValueRef *fields = g_new(LLVMValueRef, columns);
    for (unsigned r = 0; r < rows; r++) {
        for (unsigned c = 0; c < columns; c++) {
            LLVMTypeRef type = LLVMStructGetTypeAtIndex(row, c);
            unsigned twin = rng_below(m->rng, c);
            if (c > 0 && LLVMTypeOf(fields[twin]) == type && rng_percent(m->rng, 12))
                fields[c] = fields[twin];
            else
                fields[c] = random_input(m, type, small >> c & 1, negative);
        }
        table[r] = LLVMConstNamedStruct(row, fields, columns);
    }
    return LLVMConstArray2(row, table, rows);
}

// Most values share one type, so that they can meet without a cast between them.
static LLVMValueRef build_kernel(mutation *m) {
    LLVMTypeRef theme = random_number_type(m), parameters[MAX_PARAMETERS];
    unsigned count = rng_between(m->rng, 2, MAX_PARAMETERS);
    for (unsigned i = 0; i < count; i++)
        parameters[i] = i == 0 || rng_percent(m->rng, 65) ? theme : random_scalar_type(m);
    LLVMValueRef kernel = new_function(m, "f", LLVMFunctionType(theme, parameters, count, false));
    LLVMBuildRet(m->builder, build_expression(m, theme, 1));
    return kernel;
}

static void call_on_rows(mutation *m, LLVMValueRef kernel, unsigned rows) {
    LLVMTypeRef types[MAX_PARAMETERS];
    LLVMValueRef arguments[MAX_PARAMETERS];
    unsigned count = LLVMCountParams(kernel);
    LLVMGetParamTypes(LLVMGlobalGetValueType(kernel), types);
    LLVMTypeRef row = LLVMStructTypeInContext(m->context, types, count, false);
    struct row_table table =
        row_table_open(m->builder, new_global(m, INPUTS_NAME, random_inputs(m, row, rows)));
    for (unsigned i = 0; i < count; i++)
        arguments[i] = row_table_load(&table, m->builder, i);
    observe(m, ir_build_call(m->builder, kernel, arguments, count));
    row_table_close(&table, m->builder);
}

void build_skeleton(mutation *m) {
    static const unsigned row_counts[] = {2, 3, 4, 6, 8, 8, 12, 12, 16};
    LLVMTypeRef i32 = int_type(m, 32);
    LLVMValueRef kernel = build_kernel(m);
    unsigned rows = RNG_PICK(m->rng, row_counts);

    // Optimizing the driver is mostly wasted time.
    LLVMValueRef main = new_function(m, "main", LLVMFunctionType(i32, NULL, 0, false));
    if (rng_percent(m->rng, 85))
        ir_add_attribute(main, FUNCTION_INDEX, "optnone", 0);
    call_on_rows(m, kernel, rows);
    LLVMBuildRet(m->builder, int_constant(i32, 0));
}
