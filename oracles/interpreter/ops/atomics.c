// Atomic updates, as one thread sees them.
#include "oracles/interpreter/ops/floats.h"
#include "oracles/interpreter/ops/integers.h"
#include "oracles/interpreter/ops/ops.h"

// LLVMAtomicRMWBinOp, of which older headers lack the last few.
enum update {
    EXCHANGE,
    ADD,
    SUB,
    AND,
    NAND,
    OR,
    XOR,
    SMAX,
    SMIN,
    UMAX,
    UMIN,
    FADD,
    FSUB,
    FMAX,
    FMIN,
    INCREMENT_WRAPPING,
    DECREMENT_WRAPPING,
    SUB_IF_ABOVE,
    SUB_SATURATING,
    FMAXIMUM,
    FMINIMUM,
};

static const uint8_t codes[] = {
    [ADD] = INT_ADD,
    [SUB] = INT_SUB,
    [AND] = INT_AND,
    [NAND] = INT_AND,
    [OR] = INT_OR,
    [XOR] = INT_XOR,
    [SMAX] = INT_SMAX,
    [SMIN] = INT_SMIN,
    [UMAX] = INT_UMAX,
    [UMIN] = INT_UMIN,
    [SUB_SATURATING] = INT_USUB_SAT,
    [FADD] = FLOAT_ADD,
    [FSUB] = FLOAT_SUB,
    [FMAX] = FLOAT_MAXNUM,
    [FMIN] = FLOAT_MINNUM,
    [FMAXIMUM] = FLOAT_MAXIMUM,
    [FMINIMUM] = FLOAT_MINIMUM,
};

static struct place read_old(struct machine *vm, const struct op *op) {
    const struct place place = vm_access(vm, vm_in(vm, op, 0), op->with->size, op->number,
                                         ACCESS_READ | ACCESS_WRITE | ACCESS_VOLATILE);
    vm_read(vm, place, op->with, vm_out(vm, op));
    return place;
}

// A weak exchange, for which `code` is set, never fails without cause on x86. Other IR may.
void op_compare_exchange(struct machine *vm, const struct op *op) {
    const struct place place = read_old(vm, op);
    cell *out = vm_out(vm, op), *is_equal = out + op->with->cells;
    *is_equal = vm_compare(vm, LLVMIntEQ, op->with, out, vm_in(vm, op, 1));
    if (!vm_fixed(vm, is_equal, "a cmpxchg"))
        return;
    if (op->code && vm->outside)
        vm->result->doubt = "the source has a weak cmpxchg, which may fail without cause";
    vm_write(vm, place, op->with, vm_in(vm, op, 2));
}

static void update_bounded(struct machine *vm, enum update update, const struct type *type,
                           const cell *old, const cell *operand, cell *out) {
    mpz_ptr value = vm->scratch[0], bound = vm->scratch[1];
    for (unsigned i = 0; i < type->words; i++) {
        vm_fixed(vm, &old[i], "an atomic update");
        vm_fixed(vm, &operand[i], "an atomic update");
    }
    vm_get_number(type, old, false, value);
    vm_get_number(type, operand, false, bound);
    const int order = mpz_cmp(value, bound);
    if (update == INCREMENT_WRAPPING && order >= 0)
        mpz_set_ui(value, 0);
    else if (update == INCREMENT_WRAPPING)
        mpz_add_ui(value, value, 1);
    else if (update == DECREMENT_WRAPPING && (!mpz_sgn(value) || order > 0))
        mpz_set(value, bound);
    else if (update == DECREMENT_WRAPPING)
        mpz_sub_ui(value, value, 1);
    else if (order >= 0)
        mpz_sub(value, value, bound);
    vm_put_number(type, value, out);
}

static void update_lane(struct machine *vm, enum update update, const struct type *type,
                        const cell *old, const cell *operand, cell *out) {
    if (update == EXCHANGE)
        copy_cells(out, operand, type->words);
    else if (type->format)
        vm_float(vm, &(struct float_operation){codes[update], 0, type, type, {old, operand}, 0},
                 out);
    else if (update >= INCREMENT_WRAPPING && update <= SUB_IF_ABOVE)
        update_bounded(vm, update, type, old, operand, out);
    else
        vm_integer(vm, &(struct integer_operation){codes[update], 0, type, old, operand, NULL},
                   out);
    for (unsigned i = 0; update == NAND && i < type->words; i++)
        out[i] = tainted_cell(~out[i].bits & low_bits(word_bits(type, i)), out[i].unfixed,
                              vm_unfixed_here(vm, taint_of(&out[i], 1)));
}

void op_read_modify_write(struct machine *vm, const struct op *op) {
    if (op->code >= G_N_ELEMENTS(codes))
        vm_unsupported(vm, "the interpreter does not model this atomicrmw");
    const struct place place = read_old(vm, op);
    cell *updated = vm_transit(vm, op->type->cells);
    for (uint64_t at = 0; at < op->type->cells; at += op->type->words)
        update_lane(vm, op->code, op->type->scalar, vm_out(vm, op) + at, vm_in(vm, op, 1) + at,
                    updated + at);
    vm_write(vm, place, op->type, updated);
}
