// The meaning of floating-point operations. MPFR computes; a bit of the result is fixed only if
// LangRef allows it one value.
#include "oracles/interpreter/ops/floats.h"

static const struct real any_real = {0, ~(uint128)0};

static struct real either(struct real first, struct real second) {
    const uint128 unfixed = first.unfixed | second.unfixed | (first.bits ^ second.bits);
    return (struct real){first.bits & ~unfixed, unfixed};
}

void vm_apply_fast_math(struct machine *vm, LLVMFastMathFlags flags, const struct type *type,
                        cell *lane) {
    if (lane->kind == CELL_POISON)
        return;
    struct real real = real_of(type, lane);
    const struct taint taint = taint_of(lane, type->words);
    const unsigned classes = vm_float_classes(type->format, real);
    const unsigned banned = float_classes_banned_by(flags);
    if (classes & banned) {
        vm_fill_poison(type, lane,
                       classes & ~banned ? vm_doubtful_origin(vm, taint) : vm->op->origin);
    } else if (flags & LLVMFastMathNoSignedZeros && classes & CLASS_ZERO) {
        real.unfixed |= sign_bit(type->format);
        vm_put_real(type, real, vm_unfixed_here(vm, taint), lane);
    }
}

typedef int unary_function(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
typedef int binary_function(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

static binary_function *const binary[] = {
    [FLOAT_ADD] = mpfr_add,     [FLOAT_SUB] = mpfr_sub,        [FLOAT_MUL] = mpfr_mul,
    [FLOAT_DIV] = mpfr_div,     [FLOAT_REM] = mpfr_fmod,       [FLOAT_POW] = mpfr_pow,
    [FLOAT_MINNUM] = mpfr_min,  [FLOAT_MAXNUM] = mpfr_max,     [FLOAT_MINIMUM] = mpfr_min,
    [FLOAT_MAXIMUM] = mpfr_max, [FLOAT_MINIMUMNUM] = mpfr_min, [FLOAT_MAXIMUMNUM] = mpfr_max,
};

static unary_function *const unary[] = {
    [FLOAT_CONVERT] = mpfr_set,      [FLOAT_FLOOR] = mpfr_rint_floor,
    [FLOAT_CEIL] = mpfr_rint_ceil,   [FLOAT_TRUNC] = mpfr_rint_trunc,
    [FLOAT_ROUND] = mpfr_rint_round, [FLOAT_ROUND_EVEN] = mpfr_rint_roundeven,
    [FLOAT_SQRT] = mpfr_sqrt,        [FLOAT_EXP] = mpfr_exp,
    [FLOAT_EXP2] = mpfr_exp2,        [FLOAT_LOG] = mpfr_log,
    [FLOAT_LOG2] = mpfr_log2,        [FLOAT_SIN] = mpfr_sin,
    [FLOAT_COS] = mpfr_cos,
};

// The mathematical library need not round these correctly.
static bool is_approximate(enum float_code code) {
    return code == FLOAT_POW || (code >= FLOAT_EXP && code <= FLOAT_COS);
}

// Returns whether the result is inexact.
static bool calculate(const struct float_operation *operation, const uint128 *in, mpfr_ptr result) {
    MPFR_DECL_INIT(first, WORKING_PRECISION);
    MPFR_DECL_INIT(second, WORKING_PRECISION);
    MPFR_DECL_INIT(third, WORKING_PRECISION);
    const enum float_code code = operation->code;
    mpfr_ptr numbers[] = {first, second, third};
    for (unsigned i = 0; i < float_operand_count(code); i++)
        vm_unpack_real(operation->from->format, in[i], numbers[i]);
    if ((code == FLOAT_MINIMUM || code == FLOAT_MAXIMUM) && mpfr_unordered_p(first, second))
        return mpfr_add(result, first, second, MPFR_RNDZ);
    if (code == FLOAT_SCALE)
        return mpfr_mul_2si(result, first, operation->scale, MPFR_RNDZ);
    if (code >= FLOAT_FMA)
        return mpfr_fma(result, first, second, third, MPFR_RNDZ);
    return code >= FLOAT_CONVERT ? unary[code](result, first, MPFR_RNDZ)
                                 : binary[code](result, first, second, MPFR_RNDZ);
}

static struct real rounded(const struct float_operation *operation, const uint128 *in) {
    MPFR_DECL_INIT(result, WORKING_PRECISION);
    const enum float_code code = operation->code;
    bool is_inexact = calculate(operation, in, result);
    const struct real real = vm_pack_real(operation->type->format, result, &is_inexact);
    // A fused operation skips the rounding of what it takes in, even of a sum: (a + 1) * b may
    // become fma(a, b, b).
    const bool may_be_fused = operation->flags & LLVMFastMathAllowContract;
    return is_inexact && (may_be_fused || is_approximate(code)) ? any_real : real;
}

static struct real multiply_then_add(const struct float_operation *operation, const uint128 *in) {
    struct float_operation step = *operation;
    step.code = FLOAT_MUL;
    step.flags = 0;
    const uint128 terms[3] = {rounded(&step, in).bits, in[2]};
    step.code = FLOAT_ADD;
    return rounded(&step, terms);
}

static struct real compute_choice(const struct float_operation *operation, const uint128 *in) {
    const enum float_code code = operation->code;
    const uint128 sign = sign_bit(operation->type->format);
    const struct real real = rounded(operation, in);
    if (code == FLOAT_MULADD || (code == FLOAT_FMA && operation->flags & LLVMFastMathAllowContract))
        return either(real, multiply_then_add(operation, in));
    const bool are_opposite_zeros = (in[0] ^ in[1]) == sign && !(in[0] & ~sign);
    if ((code == FLOAT_MINNUM || code == FLOAT_MAXNUM) && are_opposite_zeros)
        return (struct real){0, sign};
    return real;
}

static struct real compute(const struct float_operation *operation, const struct real *in) {
    const struct float_format *from = operation->from->format, *to = operation->type->format;
    uint128 choices[3][2] = {{0}};
    unsigned open = 0;
    bool may_signal = false;
    for (unsigned i = 0; i < float_operand_count(operation->code); i++) {
        const unsigned count = vm_real_choices(from, in[i], choices[i]);
        if (!count)
            return any_real;
        open |= (count - 1) << i;
        may_signal |= vm_float_classes(from, in[i]) & CLASS_SIGNALLING;
    }
    struct real result = {0};
    for (unsigned pick = 0; pick <= open; pick++) {
        const uint128 picked[] = {choices[0][pick & 1], choices[1][pick >> 1 & 1],
                                  choices[2][pick >> 2]};
        if (pick & ~open)
            continue;
        const struct real real = compute_choice(operation, picked);
        result = pick ? either(result, real) : real;
    }
    if (!may_signal)
        return result;
    // A signalling NaN may pass unchanged, and may turn minnum, maxnum or pow into a NaN.
    if (vm_float_classes(to, result) & ~CLASS_NAN)
        return operation->code == FLOAT_MINIMUMNUM || operation->code == FLOAT_MAXIMUMNUM
                   ? result
                   : any_real;
    const uint128 quiet = (uint128)1 << (to->precision - 2);
    return (struct real){result.bits & ~quiet, result.unfixed | quiet};
}

static struct real change_sign(const struct float_operation *operation, const struct real *in) {
    const uint128 sign = sign_bit(operation->type->format);
    if (operation->code == FLOAT_NEGATE)
        return (struct real){in[0].bits ^ sign, in[0].unfixed};
    const struct real source = operation->code == FLOAT_COPYSIGN ? in[1] : (struct real){0};
    return (struct real){(in[0].bits & ~sign) | (source.bits & sign),
                         (in[0].unfixed & ~sign) | (source.unfixed & sign)};
}

// Whether the flags let the optimizer put a different formula in its place.
static bool may_be_rewritten(enum float_code code, LLVMFastMathFlags flags) {
    const bool is_function = code == FLOAT_SQRT || is_approximate(code);
    const bool divides = code == FLOAT_DIV || code == FLOAT_REM;
    if (flags & LLVMFastMathAllowReassoc &&
        (is_function || code <= FLOAT_REM || code >= FLOAT_FMA || code == FLOAT_SCALE ||
         code == FLOAT_CONVERT))
        return true;
    return flags & (LLVMFastMathAllowReciprocal | LLVMFastMathApproxFunc) &&
           (divides || is_function);
}

// Rounding a float's sum, product or quotient first to double does not change it.
static bool try_host(const struct float_operation *operation, cell *out) {
    const uint64_t left = operation->in[0]->bits, right = operation->in[1]->bits;
    union {
        uint32_t bits;
        float value;
    } first = {left}, second = {right};
    uint64_t bits;
    if (operation->type->format == &float_single) {
        first.value = (float)host_arithmetic(operation->code, first.value, second.value);
        bits = first.bits;
        if (__builtin_isnan(first.value))
            return false;
    } else if (operation->type->format != &float_double ||
               !host_double(operation->code, left, right, &bits)) {
        return false;
    }
    *out = fixed_cell(bits);
    return true;
}

void vm_float(struct machine *vm, const struct float_operation *operation, cell *out) {
    if (operation->flags & (LLVMFastMathAllowReassoc | LLVMFastMathAllowReciprocal |
                            LLVMFastMathAllowContract | LLVMFastMathApproxFunc))
        vm->result->deviations |= DEVIATION_LOOSE_FLOATS;
    const enum float_code code = operation->code;
    const struct type *from = operation->from;
    if (code <= FLOAT_DIV && !operation->flags &&
        !(operation->in[0]->kind | operation->in[1]->kind) && try_host(operation, out))
        return;
    struct real in[3] = {{0}};
    struct taint taint = {0};
    for (unsigned i = 0; i < float_operand_count(code); i++) {
        cell lane[2] = {{0}};
        copy_cells(lane, operation->in[i], from->words);
        if (operation->flags)
            vm_apply_fast_math(vm, operation->flags, from, lane);
        taint_add_cells(&taint, lane, from->words);
        in[i] = real_of(from, lane);
    }
    taint = vm_unfixed_here(vm, taint);
    struct real result = any_real;
    if (code >= FLOAT_COPYSIGN && code <= FLOAT_ABS) {
        result = change_sign(operation, in);
    } else if (taint.kind != CELL_POISON && !may_be_rewritten(code, operation->flags)) {
        vm_charge(vm, is_approximate(code) || code == FLOAT_REM ? 200 : 8);
        result = compute(operation, in);
    }
    vm_put_real(operation->type, result, taint, out);
    if (operation->flags)
        vm_apply_fast_math(vm, operation->flags, operation->type, out);
}
