// Products and quotients of fixed-point numbers.
#include "oracles/interpreter/ops/integers.h"
#include "oracles/interpreter/ops/ops.h"

static void put_result(struct machine *vm, const struct op *op, mpz_ptr number, cell *out) {
    const struct type *type = op->type->scalar;
    if (op->flags & FLAG_SATURATES)
        vm_saturate(number, type->bits, op->flags & FLAG_SIGNED);
    if (!vm_number_fits(number, type->bits, op->flags & FLAG_SIGNED))
        vm_undefined(vm, "a fixed-point result does not fit its type");
    vm_put_number(type, number, out);
}

// LangRef lets an inexact result round either way.
static void compute(struct machine *vm, const struct op *op, const cell *left, const cell *right,
                    cell *out) {
    const struct type *type = op->type->scalar;
    const uint64_t scale = MIN(vm_in(vm, op, 2)->bits, type->bits);
    mpz_ptr dividend = vm->scratch[0], divisor = vm->scratch[1], quotient = vm->scratch[2];
    vm_get_number(type, left, op->flags & FLAG_SIGNED, dividend);
    vm_get_number(type, right, op->flags & FLAG_SIGNED, divisor);
    if (op->code == INT_MUL) {
        mpz_mul(dividend, dividend, divisor);
        mpz_ui_pow_ui(divisor, 2, scale);
    } else {
        mpz_mul_2exp(dividend, dividend, scale);
    }
    if (!mpz_sgn(divisor))
        vm_undefined(vm, "it divides by zero");
    cell above[type->words];
    mpz_fdiv_q(quotient, dividend, divisor);
    put_result(vm, op, quotient, out);
    mpz_cdiv_q(quotient, dividend, divisor);
    put_result(vm, op, quotient, above);
    vm_either(vm, out, above, type->words, (struct taint){0}, out);
}

void op_fixed_point(struct machine *vm, const struct op *op) {
    const struct type *type = op->type->scalar;
    for (uint64_t at = 0; at < op->type->cells; at += type->words) {
        const cell *left = vm_in(vm, op, 0) + at, *right = vm_in(vm, op, 1) + at;
        for (unsigned i = 0; i < type->words; i++) {
            if (op->code != INT_MUL)
                vm_fixed(vm, &right[i], "a divisor");
            if (!(op->flags & FLAG_SATURATES)) {
                // LangRef does not say that poison counts as an overflow.
                vm_guess_if(vm, left[i].kind != CELL_FIXED || right[i].kind != CELL_FIXED);
                vm_fixed(vm, &left[i], "the overflow of a fixed-point result");
                vm_fixed(vm, &right[i], "the overflow of a fixed-point result");
            }
        }
        struct taint taint = taint_of(left, type->words);
        taint_add_cells(&taint, right, type->words);
        vm_charge(vm, 8 + type->words * type->words / 2);
        compute(vm, op, left, right, vm_out(vm, op) + at);
        if (taint.kind != CELL_FIXED)
            vm_fill_unfixed(type, vm_out(vm, op) + at, vm_unfixed_here(vm, taint));
    }
}
