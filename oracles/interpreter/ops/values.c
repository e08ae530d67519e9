// Ops that move values, their fields and their lanes.
#include "ir/libllvm/capabilities.h"
#include "oracles/interpreter/ops/integers.h"
#include "oracles/interpreter/ops/ops.h"

void op_nothing(G_GNUC_UNUSED struct machine *vm, G_GNUC_UNUSED const struct op *op) {
}

void op_copy(struct machine *vm, const struct op *op) {
    copy_cells(vm_out(vm, op), vm_in(vm, op, 0), op->type->cells);
}

void op_enforce(struct machine *vm, const struct op *op) {
    op_copy(vm, op);
    vm_enforce(vm, op->detail, op->type, vm_out(vm, op));
}

void op_unfixed(struct machine *vm, const struct op *op) {
    struct taint taint = {0};
    if (op->type->format) {
        taint_add_cells(&taint, vm_in(vm, op, 0), op->from->cells);
        if (op->with)
            taint_add_cells(&taint, vm_in(vm, op, 1), op->with->cells);
    }
    if (op->flags & (LLVMFastMathNoNaNs | LLVMFastMathNoInfs) && taint.kind != CELL_POISON)
        vm_fill_poison(op->type, vm_out(vm, op), vm_doubtful_origin(vm, taint));
    else
        vm_fill_unfixed(op->type, vm_out(vm, op), vm_unfixed_here(vm, taint));
}

void op_select(struct machine *vm, const struct op *op) {
    const uint64_t cells = op->type->cells / op->from->lanes;
    for (unsigned i = 0; i < op->from->lanes; i++) {
        const cell *condition = vm_in(vm, op, 0) + i;
        const cell *first = vm_in(vm, op, 1) + i * cells, *second = vm_in(vm, op, 2) + i * cells;
        cell *out = vm_out(vm, op) + i * cells;
        if (condition->kind == CELL_FIXED) {
            copy_cells(out, condition->bits ? first : second, cells);
        } else if (condition->kind == CELL_POISON) {
            for (uint64_t k = 0; k < cells; k++)
                out[k] = *condition;
        } else {
            vm_either(vm, first, second, cells, taint_of(condition, 1), out);
        }
    }
}

void op_freeze(struct machine *vm, const struct op *op) {
    const cell *value = vm_in(vm, op, 0);
    cell *out = vm_out(vm, op);
    vm_fill_unfixed(op->type, out, vm_unfixed_here(vm, (struct taint){0}));
    for (uint64_t i = 0; i < op->type->cells; i++) {
        if (value[i].kind == CELL_UNDEF)
            out[i] = (cell){value[i].bits, value[i].unfixed, op->origin, CELL_UNFIXED};
        else if (value[i].kind != CELL_POISON)
            out[i] = value[i];
        else if (vm->chooses)
            out[i] = fixed_cell(out[i].unfixed & vm_choose(vm));
    }
}

void op_extract_value(struct machine *vm, const struct op *op) {
    copy_cells(vm_out(vm, op), vm_in(vm, op, 0) + op->number, op->type->cells);
}

void op_insert_value(struct machine *vm, const struct op *op) {
    op_copy(vm, op);
    copy_cells(vm_out(vm, op) + op->number, vm_in(vm, op, 1), op->with->cells);
}

// Makes the op's result poison, and returns false, unless the index is that of a lane.
static bool find_lane(struct machine *vm, const struct op *op, unsigned position, uint64_t *lane) {
    const cell *index = vm_in(vm, op, position);
    const struct taint taint = taint_of(index, op->number);
    bool is_in_range = index->bits < op->from->lanes;
    for (unsigned i = 1; i < op->number; i++)
        is_in_range &= !index[i].bits;
    *lane = index->bits;
    if (taint.kind == CELL_FIXED && is_in_range)
        return true;
    vm_fill_poison(op->type, vm_out(vm, op),
                   taint.kind == CELL_FIXED    ? op->origin
                   : taint.kind == CELL_POISON ? taint.origin
                                               : vm_doubtful_origin(vm, taint));
    return false;
}

void op_extract_element(struct machine *vm, const struct op *op) {
    uint64_t lane;
    if (find_lane(vm, op, 1, &lane))
        copy_cells(vm_out(vm, op), vm_in(vm, op, 0) + lane * op->type->words, op->type->words);
}

void op_insert_element(struct machine *vm, const struct op *op) {
    uint64_t lane;
    if (!find_lane(vm, op, 2, &lane))
        return;
    op_copy(vm, op);
    copy_cells(vm_out(vm, op) + lane * op->type->words, vm_in(vm, op, 1), op->type->words);
}

void op_shuffle(struct machine *vm, const struct op *op) {
    const int *mask = op->detail;
    const unsigned words = op->type->words, lanes = op->from->lanes;
    cell *out = vm_out(vm, op);
    for (unsigned i = 0; i < op->type->lanes; i++, out += words) {
        const unsigned lane = mask[i];
        if (mask[i] < 0)
            vm_fill_poison(op->type->scalar, out, op->origin);
        else if (lane < lanes)
            copy_cells(out, vm_in(vm, op, 0) + lane * words, words);
        else
            copy_cells(out, vm_in(vm, op, 1) + (lane - lanes) * words, words);
    }
}

void op_active_lanes(struct machine *vm, const struct op *op) {
    const cell *base = vm_in(vm, op, 0), *end = vm_in(vm, op, 1);
    struct taint taint = taint_of(base, op->from->words);
    taint_add_cells(&taint, end, op->from->words);
    vm_get_number(op->from, base, false, vm->scratch[0]);
    vm_get_number(op->from, end, false, vm->scratch[1]);
    if (!mpz_sgn(vm->scratch[1]) && !llvm_has(HAS_EMPTY_LANE_MASK))
        taint_add(&taint, CELL_POISON, op->origin);
    mpz_sub(vm->scratch[1], vm->scratch[1], vm->scratch[0]);
    for (unsigned i = 0; i < op->type->lanes; i++)
        vm_out(vm, op)[i] = tainted_cell(mpz_cmp_ui(vm->scratch[1], i) > 0,
                                         taint.kind != CELL_FIXED, vm_unfixed_here(vm, taint));
}

void op_step_vector(struct machine *vm, const struct op *op) {
    for (unsigned i = 0; i < op->type->lanes; i++) {
        cell *out = vm_out(vm, op) + i * op->type->words;
        mpz_set_ui(vm->scratch[0], i);
        if (vm_number_fits(vm->scratch[0], op->type->bits, false))
            vm_put_number(op->type->scalar, vm->scratch[0], out);
        else // LLVM's versions differ on whether it wraps.
            vm_fill_poison(op->type->scalar, out, vm_doubtful_origin(vm, (struct taint){0}));
    }
}

void op_count_zero_lanes(struct machine *vm, const struct op *op) {
    const struct type *from = op->from;
    const struct taint taint = taint_of(vm_in(vm, op, 0), from->cells);
    const bool needs_a_lane = vm_in(vm, op, 1)->bits;
    uint64_t zeros = 0;
    while (zeros < from->cells && is_null(vm_in(vm, op, 0) + zeros))
        zeros++;
    mpz_set_ui(vm->scratch[0], from->lanes);
    if (!vm_number_fits(vm->scratch[0], op->type->bits, false))
        vm_undefined(vm, "the result is too narrow to count the lanes");
    mpz_set_ui(vm->scratch[0], zeros / from->words);
    if (taint.kind != CELL_FIXED && taint.kind != CELL_POISON && needs_a_lane)
        vm_fill_poison(op->type, vm_out(vm, op), vm_doubtful_origin(vm, taint));
    else if (taint.kind != CELL_FIXED)
        vm_fill_unfixed(op->type, vm_out(vm, op), vm_unfixed_here(vm, taint));
    else if (zeros == from->cells && needs_a_lane)
        vm_fill_poison(op->type, vm_out(vm, op), op->origin);
    else
        vm_put_number(op->type, vm->scratch[0], vm_out(vm, op));
}

void op_compress(struct machine *vm, const struct op *op) {
    const unsigned words = op->type->words;
    cell *out = vm_out(vm, op);
    copy_cells(out, vm_in(vm, op, 2), op->type->cells);
    for (unsigned i = 0; i < op->type->lanes; i++) {
        if (!vm_fixed(vm, vm_in(vm, op, 1) + i, "the mask of a compression"))
            continue;
        copy_cells(out, vm_in(vm, op, 0) + i * words, words);
        out += words;
    }
}
