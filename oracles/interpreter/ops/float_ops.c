// Floating-point ops, lane by lane.
#include "oracles/interpreter/ops/floats.h"
#include "oracles/interpreter/ops/integers.h"
#include "oracles/interpreter/ops/ops.h"

enum { SCALE_LIMIT = 1 << 20 }; // Past this, every format overflows or underflows.

// A library function has its flags from the call.
static LLVMFastMathFlags flags_of(const struct machine *vm, const struct op *op) {
    const struct frame *frame = vm->frame;
    return op->origin || !frame->site ? op->flags : frame->site->promises.fast_math;
}

void op_float(struct machine *vm, const struct op *op) {
    struct float_operation operation = {op->code,         flags_of(vm, op), op->type->scalar,
                                        op->from->scalar, {NULL},           0};
    for (unsigned lane = 0; lane < op->type->lanes; lane++) {
        for (unsigned i = 0; i < float_operand_count(op->code); i++)
            operation.in[i] = vm_in(vm, op, i) + lane * op->from->words;
        vm_float(vm, &operation, vm_out(vm, op) + lane * op->type->words);
    }
}

static void apply_flags(struct machine *vm, unsigned flags, const struct type *type, cell *value) {
    for (uint64_t i = 0; type->cells && i < type->count; i++)
        apply_flags(vm, flags, field_of(type, i).type, value + field_of(type, i).cell);
    for (unsigned i = 0; type->format && i < type->lanes; i++)
        vm_apply_fast_math(vm, flags, type->scalar, value + i * type->words);
}

void op_float_flags(struct machine *vm, const struct op *op) {
    apply_flags(vm, op->flags, op->type, vm_out(vm, op));
}

// Vectorized code fills unused lanes with poison or undef, so those do not count.
static bool breaks_flags(unsigned flags, const struct type *type, const cell *value) {
    const unsigned banned = float_classes_banned_by(flags);
    bool breaks = false;
    for (uint64_t i = 0; type->cells && i < type->count; i++)
        breaks |= breaks_flags(flags, field_of(type, i).type, value + field_of(type, i).cell);
    for (unsigned i = 0; type->format && i < type->lanes; i++, value += type->words)
        breaks |= value->kind != CELL_POISON && value->kind != CELL_UNDEF &&
                  vm_float_classes(type->format, real_of(type->scalar, value)) & banned;
    return breaks;
}

void op_argument_flags(struct machine *vm, const struct op *op) {
    if (!breaks_flags(op->flags, op->from, vm_in(vm, op, 0)))
        return;
    vm_guess_if(vm, true); // LangRef does not say that an argument poisons every lane of a result.
    vm_fill_poison(op->type, vm_out(vm, op), op->origin);
}

void op_noundef_flags(struct machine *vm, const struct op *op) {
    if (taint_of(vm_out(vm, op), op->type->cells).kind != CELL_POISON)
        return;
    vm_guess_if(vm, true); // LangRef does not say whether noundef holds before or after the flags.
    vm_enforce(vm, &(struct value_promises){.promises = PROMISE_NOUNDEF}, op->type, vm_out(vm, op));
}

// The bits of an fcmp predicate.
enum { IS_EQUAL = 1, IS_GREATER = 2, IS_LESS = 4, IS_UNORDERED = 8, ANY_RELATION = 15 };

static int128 rank_of(const struct float_format *format, uint128 bits) {
    const int128 magnitude = (int128)(bits & (sign_bit(format) - 1));
    return bits & sign_bit(format) ? -magnitude : magnitude;
}

static unsigned possible_relations(const struct float_format *format, struct real left,
                                   struct real right) {
    const unsigned left_classes = vm_float_classes(format, left),
                   right_classes = vm_float_classes(format, right);
    if (!(left_classes & ~CLASS_NAN) || !(right_classes & ~CLASS_NAN))
        return IS_UNORDERED;
    uint128 first[2], second[2];
    const unsigned firsts = vm_real_choices(format, left, first),
                   seconds = vm_real_choices(format, right, second);
    if (!firsts || !seconds)
        return (left_classes | right_classes) & CLASS_NAN ? ANY_RELATION
                                                          : ANY_RELATION & ~IS_UNORDERED;
    unsigned relations = 0;
    for (unsigned i = 0; i < firsts * seconds; i++) {
        const int128 a = rank_of(format, first[i % firsts]),
                     b = rank_of(format, second[i / firsts]);
        relations |= a == b ? IS_EQUAL : a > b ? IS_GREATER : IS_LESS;
    }
    return relations;
}

static cell answer_among(struct machine *vm, unsigned possible, unsigned wanted,
                         struct taint taint) {
    return tainted_cell((possible & wanted) != 0, possible & wanted && possible & ~wanted,
                        vm_unfixed_here(vm, taint));
}

void op_fcmp(struct machine *vm, const struct op *op) {
    const struct type *type = op->from->scalar;
    for (unsigned lane = 0; lane < op->from->lanes; lane++) {
        cell sides[2][2] = {{{0}}};
        struct taint taint = {0};
        for (unsigned i = 0; i < 2; i++) {
            copy_cells(sides[i], vm_in(vm, op, i) + lane * type->words, type->words);
            if (op->flags)
                vm_apply_fast_math(vm, op->flags, type, sides[i]);
            taint_add_cells(&taint, sides[i], type->words);
        }
        const unsigned relations =
            possible_relations(type->format, real_of(type, sides[0]), real_of(type, sides[1]));
        vm_out(vm, op)[lane] = answer_among(vm, relations, op->code, taint);
    }
}

void op_is_class(struct machine *vm, const struct op *op) {
    const struct type *type = op->from->scalar;
    for (unsigned i = 0; i < op->from->lanes; i++) {
        const cell *lane = vm_in(vm, op, 0) + i * type->words;
        vm_out(vm, op)[i] = answer_among(vm, vm_float_classes(type->format, real_of(type, lane)),
                                         vm_in(vm, op, 1)->bits, taint_of(lane, type->words));
    }
}

// A sum or a product has a start value before its vector.
void op_reduce_floats(struct machine *vm, const struct op *op) {
    const struct type *type = op->type;
    const bool has_start = op->with != NULL;
    const cell *lanes = vm_in(vm, op, has_start);
    cell *total = vm_out(vm, op);
    copy_cells(total, vm_in(vm, op, 0), type->words);
    for (unsigned i = 0; i < (has_start ? op->with : op->from)->lanes; i++)
        vm_float(vm,
                 &(struct float_operation){
                     op->code, op->flags, type, type, {total, lanes + i * type->words}, 0},
                 total);
}

void op_scale(struct machine *vm, const struct op *op) {
    const struct type *type = op->type->scalar, *power = op->with->scalar;
    for (unsigned i = 0; i < op->type->lanes; i++) {
        const cell *lane = vm_in(vm, op, 0) + i * type->words,
                   *amount = vm_in(vm, op, 1) + i * power->words;
        cell *out = vm_out(vm, op) + i * type->words;
        struct taint taint = taint_of(amount, power->words);
        if (taint.kind != CELL_FIXED) {
            taint_add_cells(&taint, lane, type->words);
            vm_fill_unfixed(type, out, vm_unfixed_here(vm, taint));
            vm_apply_fast_math(vm, flags_of(vm, op), type, out);
            continue;
        }
        vm_get_number(power, amount, true, vm->scratch[0]);
        const long scale = mpz_cmpabs_ui(vm->scratch[0], SCALE_LIMIT) < 0
                               ? mpz_get_si(vm->scratch[0])
                               : SCALE_LIMIT * mpz_sgn(vm->scratch[0]);
        vm_float(
            vm, &(struct float_operation){FLOAT_SCALE, flags_of(vm, op), type, type, {lane}, scale},
            out);
    }
}

// False unless the lane is one number or surely a NaN. The sign of a zero may be open.
static bool unpack_lane(const struct type *type, const cell *lane, mpfr_ptr number) {
    uint128 choices[2];
    const unsigned count = vm_real_choices(type->format, real_of(type, lane), choices);
    vm_unpack_real(type->format, choices[0], number);
    return lane->kind != CELL_POISON && (count == 1 || (count == 2 && !choices[0]));
}

void op_frexp(struct machine *vm, const struct op *op) {
    const struct type *type = op->from->scalar, *power = field_of(op->type, 1).type->scalar;
    MPFR_DECL_INIT(number, WORKING_PRECISION);
    for (unsigned i = 0; i < op->from->lanes; i++) {
        const cell *lane = vm_in(vm, op, 0) + i * type->words;
        cell *exponent = vm_out(vm, op) + op->from->cells + i * power->words;
        const bool is_finite = unpack_lane(type, lane, number) && mpfr_number_p(number);
        const long scale = is_finite && !mpfr_zero_p(number) ? mpfr_get_exp(number) : 0;
        vm_float(vm, &(struct float_operation){FLOAT_SCALE, op->flags, type, type, {lane}, -scale},
                 vm_out(vm, op) + i * type->words);
        mpz_set_si(vm->scratch[0], scale);
        if (is_finite && vm_number_fits(vm->scratch[0], power->bits, true))
            vm_put_number(power, vm->scratch[0], exponent);
        else
            vm_fill_unfixed(power, exponent, vm_unfixed_here(vm, taint_of(lane, type->words)));
    }
}

// The op's code says whether the integer is signed.
void op_from_integer(struct machine *vm, const struct op *op) {
    const struct type *from = op->from->scalar, *to = op->type->scalar;
    MPFR_DECL_INIT(number, WORKING_PRECISION);
    for (unsigned i = 0; i < op->type->lanes; i++) {
        const cell *lane = vm_in(vm, op, 0) + i * from->words;
        cell *out = vm_out(vm, op) + i * to->words;
        struct taint taint = taint_of(lane, from->words);
        if (op->flags & FLAG_NNEG && vm_sign(from, lane)) {
            vm_guess_if(vm, is_open(lane, from->words));
            taint_add(&taint, CELL_POISON, op->origin);
        }
        if (taint.kind != CELL_FIXED) {
            vm_fill_unfixed(to, out, vm_unfixed_here(vm, taint));
            continue;
        }
        vm_get_number(from, lane, op->code, vm->scratch[0]);
        bool is_inexact = mpfr_set_z(number, vm->scratch[0], MPFR_RNDZ);
        vm_put_real(to, vm_pack_real(to->format, number, &is_inexact), taint, out);
    }
    vm_charge(vm, 4 * op->type->lanes);
}

enum on_overflow { GIVES_POISON, SATURATES, GIVES_ANYTHING };

static void lane_to_integer(struct machine *vm, const struct op *op, const cell *lane,
                            enum on_overflow on_overflow, cell *out) {
    const struct type *from = op->from->scalar, *to = op->type->scalar;
    const bool rounds = on_overflow == GIVES_ANYTHING, is_signed = rounds || op->code;
    const struct taint taint = vm_unfixed_here(vm, taint_of(lane, from->words));
    mpz_ptr whole = vm->scratch[0];
    MPFR_DECL_INIT(number, WORKING_PRECISION);
    const bool is_known = unpack_lane(from, lane, number);
    if (rounds)
        (op->code == FLOAT_ROUND ? mpfr_rint_round : mpfr_rint_roundeven)(number, number,
                                                                          MPFR_RNDZ);
    if (mpfr_inf_p(number))
        mpfr_set_si_2exp(number, mpfr_sgn(number), to->bits, MPFR_RNDZ);
    mpfr_get_z(whole, number, MPFR_RNDZ); // Zero for a NaN.
    if (on_overflow == SATURATES)
        vm_saturate(whole, to->bits, is_signed);
    if (is_known && (on_overflow == SATURATES || !mpfr_nan_p(number)) &&
        vm_number_fits(whole, to->bits, is_signed))
        vm_put_number(to, whole, out);
    else if (on_overflow != GIVES_POISON || taint.kind == CELL_POISON)
        vm_fill_unfixed(to, out, taint);
    else
        vm_fill_poison(to, out, is_known ? op->origin : vm_doubtful_origin(vm, taint));
}

static void to_integer(struct machine *vm, const struct op *op, enum on_overflow on_overflow) {
    vm_charge(vm, 4 * op->type->lanes);
    for (unsigned i = 0; i < op->type->lanes; i++) {
        cell lane[2] = {{0}};
        copy_cells(lane, vm_in(vm, op, 0) + i * op->from->words, op->from->words);
        lane_to_integer(vm, op, lane, on_overflow, vm_out(vm, op) + i * op->type->words);
    }
}

void op_to_integer(struct machine *vm, const struct op *op) {
    to_integer(vm, op, GIVES_POISON);
}

void op_to_saturated(struct machine *vm, const struct op *op) {
    to_integer(vm, op, SATURATES);
}

void op_round_to_integer(struct machine *vm, const struct op *op) {
    to_integer(vm, op, GIVES_ANYTHING);
}
