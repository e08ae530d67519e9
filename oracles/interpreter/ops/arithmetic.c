// Integer ops, lane by lane.
#include "oracles/interpreter/ops/integers.h"
#include "oracles/interpreter/ops/ops.h"

void op_integer(struct machine *vm, const struct op *op) {
    const struct type *type = op->type->scalar;
    for (uint64_t at = 0; at < op->type->cells; at += type->words) {
        const cell *amount = op->code >= INT_FSHL ? vm_in(vm, op, 2) + at : NULL;
        const struct integer_operation operation = {
            op->code, op->flags, type, vm_in(vm, op, 0) + at, vm_in(vm, op, 1) + at, amount};
        vm_integer(vm, &operation, vm_out(vm, op) + at);
    }
}

// An operation overflows where a promise that it does not would make it poison.
void op_overflow(struct machine *vm, const struct op *op) {
    const struct type *type = op->from->scalar;
    cell *overflows = vm_out(vm, op) + op->from->cells;
    for (uint64_t at = 0; at < op->from->cells; at += type->words) {
        const unsigned flag = op->flags & FLAG_SIGNED ? FLAG_NSW : FLAG_NUW;
        struct integer_operation operation = {
            op->code, flag, type, vm_in(vm, op, 0) + at, vm_in(vm, op, 1) + at, NULL};
        cell *result = vm_out(vm, op) + at;
        vm_integer(vm, &operation, result);
        if (result->kind != CELL_POISON) {
            *overflows++ = fixed_cell(0);
            continue;
        }
        struct taint taint = taint_of(operation.left, type->words);
        taint_add_cells(&taint, operation.right, type->words);
        *overflows++ = tainted_cell(1, taint.kind != CELL_FIXED, vm_unfixed_here(vm, taint));
        operation.flags = 0;
        vm_integer(vm, &operation, result);
    }
}

void op_reduce_integers(struct machine *vm, const struct op *op) {
    const struct type *type = op->type;
    const cell *lanes = vm_in(vm, op, 0);
    cell *total = vm_out(vm, op);
    copy_cells(total, lanes, type->words);
    for (uint64_t at = type->words; at < op->from->cells; at += type->words)
        vm_integer(vm, &(struct integer_operation){op->code, 0, type, total, lanes + at, NULL},
                   total);
}

void op_matrix_product(struct machine *vm, const struct op *op) {
    const struct type *type = op->type->scalar;
    const uint64_t rows = op->number, inner = op->from->lanes / rows;
    cell *term = vm_transit(vm, type->words);
    vm_charge(vm, op->type->cells * inner);
    for (uint64_t lane = 0; lane < op->type->lanes; lane++) {
        cell *sum = vm_out(vm, op) + lane * type->words;
        for (uint64_t k = 0; k < inner; k++) {
            const cell *left = vm_in(vm, op, 0) + (k * rows + lane % rows) * type->words;
            const cell *right = vm_in(vm, op, 1) + (lane / rows * inner + k) * type->words;
            vm_integer(vm, &(struct integer_operation){INT_MUL, 0, type, left, right, NULL},
                       k ? term : sum);
            if (k)
                vm_integer(vm, &(struct integer_operation){INT_ADD, 0, type, sum, term, NULL}, sum);
        }
    }
}
