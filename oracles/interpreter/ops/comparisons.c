// icmp, and what is built on it.
#include "oracles/interpreter/ops/narrow.h"
#include "oracles/interpreter/ops/ops.h"

static bool differ_in_a_fixed_bit(const struct type *type, const cell *left, const cell *right) {
    for (unsigned i = 0; i < type->words; i++) {
        if ((left[i].bits ^ right[i].bits) & ~(left[i].unfixed | right[i].unfixed))
            return true;
    }
    return false;
}

static cell compare_bounds(struct machine *vm, LLVMIntPredicate predicate, const struct type *type,
                           const cell *left, const cell *right, struct taint taint) {
    mpz_t *bounds = vm->scratch + SCRATCH_NUMBERS - 4;
    vm_bounds(type, left, predicate_is_signed(predicate), bounds[0], bounds[1]);
    vm_bounds(type, right, predicate_is_signed(predicate), bounds[2], bounds[3]);
    const int lowest = mpz_cmp(bounds[0], bounds[3]), highest = mpz_cmp(bounds[1], bounds[2]);
    const bool may_equal = lowest <= 0 && highest >= 0 && !differ_in_a_fixed_bit(type, left, right);
    bool answers[2] = {false, false};
    answers[predicate_holds(predicate, -1)] |= lowest < 0;
    answers[predicate_holds(predicate, 0)] |= may_equal;
    answers[predicate_holds(predicate, 1)] |= highest > 0;
    return tainted_cell(answers[true], answers[true] == answers[false], vm_unfixed_here(vm, taint));
}

// The words of a jmp_buf stand for whatever the system saves there, which may be zero.
static bool is_saved_by_setjmp(const struct machine *vm, const cell *value) {
    const struct object *object = value->kind == CELL_ADDRESS ? vm_object(vm, value) : NULL;
    return object && object->kind == OBJECT_JUMP_TARGET;
}

cell vm_compare(struct machine *vm, LLVMIntPredicate predicate, const struct type *type,
                const cell *left, const cell *right) {
    struct taint taint = taint_of(left, type->words);
    taint_add_cells(&taint, right, type->words);
    cell answer;
    if (taint.kind == CELL_POISON)
        return poison_cell(taint.origin);
    if (type->words == 1) {
        if (taint.kind == CELL_FIXED)
            return fixed_cell(narrow_compare(predicate, type->bits, left->bits, right->bits));
        if (is_saved_by_setjmp(vm, left) || is_saved_by_setjmp(vm, right))
            return tainted_cell(0, 1, vm_unfixed_here(vm, taint));
        if (vm_compare_addresses(vm, predicate, type, left, right, &answer) ||
            vm_compare_selectors(predicate, left, right, &answer))
            return answer;
    }
    if (taint.kind == CELL_UNFIXED && left == right)
        return fixed_cell(predicate_holds(predicate, 0));
    vm_charge(vm, 2);
    return compare_bounds(vm, predicate, type, left, right, taint);
}

// 0 or 1, or -1 where the sign is not fixed.
int vm_sign(const struct type *type, const cell *lane) {
    const cell *top = &lane[type->words - 1];
    const unsigned position = (type->bits - 1) % 64;
    if (top->kind == CELL_ADDRESS && type->bits == 64 && offset_cannot_wrap((int64_t)top->bits))
        return 0;
    return top->unfixed >> position & 1 ? -1 : (int)(top->bits >> position & 1);
}

void op_icmp(struct machine *vm, const struct op *op) {
    const struct type *type = op->from->scalar;
    const cell *left = vm_in(vm, op, 0), *right = vm_in(vm, op, 1);
    cell *out = vm_out(vm, op);
    for (unsigned i = 0; i < op->from->lanes; i++, left += type->words, right += type->words) {
        out[i] = vm_compare(vm, op->code, type, left, right);
        if (op->flags & FLAG_SAMESIGN && out[i].kind != CELL_POISON &&
            (vm_sign(type, left) < 0 || vm_sign(type, left) != vm_sign(type, right))) {
            vm_guess_if(vm, is_open(left, type->words) || is_open(right, type->words));
            out[i] = vm_poison(vm);
        }
    }
}

// scmp and ucmp. The op's code is the predicate for "less".
void op_three_way(struct machine *vm, const struct op *op) {
    const struct type *from = op->from->scalar, *to = op->type->scalar;
    const cell *left = vm_in(vm, op, 0), *right = vm_in(vm, op, 1);
    cell *out = vm_out(vm, op);
    for (unsigned i = 0; i < op->from->lanes; i++, left += from->words, right += from->words) {
        const cell answers[] = {vm_compare(vm, op->code, from, left, right),
                                vm_compare(vm, op->code, from, right, left)};
        const struct taint taint = taint_of(answers, 2);
        if (taint.kind == CELL_FIXED) {
            mpz_set_si(vm->scratch[0], (long)answers[1].bits - (long)answers[0].bits);
            vm_put_number(to, vm->scratch[0], out + i * to->words);
        } else {
            vm_fill_unfixed(to, out + i * to->words, vm_unfixed_here(vm, taint));
        }
    }
}
