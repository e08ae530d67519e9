// Evaluates the constants that a function uses, once, as it is decoded. A constant expression runs
// through the same op as the instruction of its name.
#include "ir/constants.h"
#include "ir/instructions.h"
#include "oracles/interpreter/decode/decoder.h"

enum { POOL_CELL_LIMIT = 1 << 24, SMALL_CONSTANT = 64 };

static slot new_constant(struct decoder *d, uint64_t cells) {
    const unsigned first = d->constants->len;
    if (first + cells > POOL_CELL_LIMIT)
        vm_stop(d->vm, VERDICT_TOO_LONG, "its constants are too large");
    if (cells > SMALL_CONSTANT)
        vm_charge(d->vm, cells / 8);
    g_array_set_size(d->constants, first + cells);
    return first * sizeof(cell) + 1;
}

slot decode_number(struct decoder *d, uint64_t number) {
    const slot where = new_constant(d, 1);
    constant_cells(d, where)->bits = number;
    return where;
}

static void evaluate_expression(struct decoder *d, LLVMValueRef expression, slot where) {
    struct machine *vm = d->vm;
    struct op op = decode_start(d, expression, LLVMGetNumOperands(expression));
    op.result = where;
    op.origin = d->origin;
    if (!d->unsupported)
        decode_computation(d, expression, &op);
    if (d->unsupported)
        return;
    const struct op *running = vm->op;
    const char *constants = vm->constants;
    vm->op = &op;
    vm->constants = d->constants->data;
    op.run(vm, &op);
    vm->op = running;
    vm->constants = constants;
}

static void evaluate_number(struct decoder *d, LLVMValueRef number, const struct type *type,
                            slot where) {
    uint64_t words[INTEGER_BIT_LIMIT / 64];
    ir_constant_bits(number, words);
    for (unsigned i = 0; i < type->words; i++)
        constant_cells(d, where)[i].bits = words[i];
}

static void evaluate_address(struct decoder *d, LLVMValueRef constant, slot where) {
    if (LLVMIsABlockAddress(constant))
        *constant_cells(d, where) = pointer_to(vm_block_address(d->vm, constant), 0);
    else if (!LLVMIsAFunction(constant) && !LLVMIsAGlobalVariable(constant))
        decode_refuse(d, "this kind of constant");
    else if (LLVMGetLinkage(constant) == LLVMExternalWeakLinkage)
        decode_refuse(d, "a weak symbol that may be missing");
    else
        *constant_cells(d, where) = pointer_to(vm_global(d->vm, constant), 0);
}

// The cells at `where` start as zeros.
static void evaluate(struct decoder *d, LLVMValueRef constant, const struct type *type,
                     slot where) {
    if (!type->cells || LLVMIsNull(constant))
        return;
    if (LLVMIsPoison(constant)) {
        vm_fill_poison(type, constant_cells(d, where), d->origin);
    } else if (LLVMIsUndef(constant)) {
        vm_fill_unfixed(type, constant_cells(d, where), (struct taint){CELL_UNDEF, d->origin});
        for (cell *at = constant_cells(d, where), *end = at + type->cells;
             d->vm->chooses && at < end; at++)
            *at = fixed_cell(at->unfixed & vm_choose(d->vm));
    } else if (LLVMIsAConstantExpr(constant)) {
        evaluate_expression(d, constant, where);
    } else if (LLVMIsAGlobalAlias(constant)) {
        evaluate(d, LLVMAliasGetAliasee(constant), type, where);
    } else if (is_aggregate(type)) {
        for (uint64_t i = 0; i < type->count; i++) {
            const struct field field = field_of(type, i);
            evaluate(d, ir_constant_element(constant, i), field.type,
                     where + field.cell * sizeof(cell));
        }
    } else if (type->is_vector) {
        for (unsigned i = 0; i < type->lanes; i++)
            evaluate(d, ir_constant_element(constant, i), type->scalar,
                     where + i * type->words * sizeof(cell));
    } else if (type->kind == TYPE_POINTER) {
        evaluate_address(d, constant, where);
    } else if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant)) {
        evaluate_number(d, constant, type, where);
    } else {
        decode_refuse(d, "this kind of constant");
    }
}

slot decode_constant(struct decoder *d, LLVMValueRef constant) {
    const struct type *type = decode_type(d, constant);
    const slot where = new_constant(d, type->cells);
    evaluate(d, constant, type, where);
    // Poison and undef are made anew, so that each use is their origin.
    if (type->cells && !d->unsupported && (type->cells > SMALL_CONSTANT || !LLVMIsUndef(constant)))
        g_hash_table_insert(d->slots, constant, GUINT_TO_POINTER(where));
    return where;
}
