// The x86 operations on floating-point lanes. MXCSR is as a program starts with it. The sign and
// the payload of a computed NaN stay open, since LLVM turns these into plain operations.
#include "oracles/interpreter/ops/floats.h"
#include "oracles/interpreter/x86/lane.h"

#include <float.h>
#include <math.h>

enum { SCALE_LIMIT = 1 << 12 }; // Past this, a double overflows or underflows.

#define NUMBER(name) MPFR_DECL_INIT(name, WORKING_PRECISION)

// Two bits of an operand give the mode, unless bit 2 asks for the current one.
static mpfr_rnd_t mode_for(unsigned control) {
    static const mpfr_rnd_t modes[] = {MPFR_RNDN, MPFR_RNDD, MPFR_RNDU, MPFR_RNDZ};
    return modes[control & X86_CURRENT_ROUNDING ? 0 : control & 3];
}

// Halves come and go as i16.
static const struct float_format *format_of(const struct type *type) {
    return type->format ? type->format : &float_half;
}

static unsigned classes_of(struct lane *it, unsigned source) {
    const struct type *type = source_type(it, source);
    const cell lane[2] = {read_cell(it, source, it->index)};
    return lane->kind == CELL_POISON ? CLASS_ANY
                                     : vm_float_classes(format_of(type), real_of(type, lane));
}

// A computed NaN has unfixed bits, but that it is a NaN is sure.
static void read_number(struct lane *it, unsigned source, mpfr_ptr number) {
    if (classes_of(it, source) & ~CLASS_NAN)
        vm_unpack_real(format_of(source_type(it, source)), bits_of(it, source, it->index), number);
    else
        mpfr_set_nan(number);
}

// Every format that these instructions take fits a double exactly.
static double read_double(struct lane *it, unsigned source) {
    NUMBER(number);
    read_number(it, source, number);
    return mpfr_get_d(number, MPFR_RNDN);
}

// `is_inexact` says that `number` was cut short, towards zero.
static uint64_t rounded_bits(const struct float_format *format, mpfr_srcptr number, bool is_inexact,
                             mpfr_rnd_t mode) {
    const uint64_t nearest = vm_pack_real(format, number, &is_inexact).bits;
    if (!is_inexact || mode == MPFR_RNDN)
        return nearest;
    NUMBER(back);
    vm_unpack_real(format, nearest, back);
    const bool goes_outwards = mode == (mpfr_signbit(number) ? MPFR_RNDD : MPFR_RNDU);
    return nearest + goes_outwards - (mpfr_cmpabs(back, number) > 0);
}

static cell result_of(const struct lane *it, mpfr_srcptr number, bool is_inexact, mpfr_rnd_t mode) {
    const struct float_format *format = it->type->format;
    vm_charge(it->vm, 8);
    if (!mpfr_nan_p(number))
        return fixed_cell(rounded_bits(format, number, is_inexact, mode));
    const struct real nan = vm_pack_real(format, number, &is_inexact);
    return tainted_cell(nan.bits, nan.unfixed, vm_unfixed_here(it->vm, (struct taint){0}));
}

static cell exact_result(const struct lane *it, double value) {
    NUMBER(number);
    mpfr_set_d(number, value, MPFR_RNDN);
    return result_of(it, number, false, MPFR_RNDN);
}

static cell plain_operation(const struct lane *it, enum float_code code, const cell *first,
                            const cell *second, const cell *third) {
    const struct type *type = it->type->scalar;
    const struct type *from =
        code == FLOAT_CONVERT ? source_type(it, last_source(it))->scalar : type;
    cell result;
    vm_float(it->vm, &(struct float_operation){code, 0, type, from, {first, second, third}, 0},
             &result);
    return result;
}

static int calculate(enum float_code code, mpfr_ptr result, mpfr_ptr *in, mpfr_rnd_t mode) {
    switch (code) {
    case FLOAT_ADD:
        return mpfr_add(result, in[0], in[1], mode);
    case FLOAT_SUB:
        return mpfr_sub(result, in[0], in[1], mode);
    case FLOAT_MUL:
        return mpfr_mul(result, in[0], in[1], mode);
    case FLOAT_DIV:
        return mpfr_div(result, in[0], in[1], mode);
    case FLOAT_SQRT:
        return mpfr_sqrt(result, in[0], mode);
    case FLOAT_FMA:
        return mpfr_fma(result, in[0], in[1], in[2], mode);
    default:
        return mpfr_set(result, in[0], mode);
    }
}

// The mode also decides the sign of a sum that cancels.
static cell rounded_operation(const struct lane *it, enum float_code code, mpfr_ptr *in,
                              mpfr_rnd_t mode) {
    NUMBER(result);
    const bool is_inexact = calculate(code, result, in, MPFR_RNDZ);
    if (mpfr_zero_p(result))
        calculate(code, result, in, mode);
    return result_of(it, result, is_inexact, mode);
}

// On the last sources, as many as the operation takes.
static cell arithmetic(struct lane *it, enum float_code code, bool negates_last) {
    const unsigned count = float_operand_count(code), first = it->call->source_count - count;
    const mpfr_rnd_t mode = mode_for(it->call->rounding);
    if (mode == MPFR_RNDN && source_type(it, last_source(it))->format) {
        cell in[X86_MOST_SOURCES] = {{0}};
        for (unsigned i = 0; i < count; i++)
            in[i] = *cell_of(it, first + i, it->index);
        if (negates_last)
            in[2] = plain_operation(it, FLOAT_NEGATE, &in[2], NULL, NULL);
        return plain_operation(it, code, &in[0], &in[1], &in[2]);
    }
    NUMBER(left);
    NUMBER(right);
    NUMBER(term);
    mpfr_ptr in[] = {left, right, term};
    for (unsigned i = 0; i < count; i++)
        read_number(it, first + i, in[i]);
    if (negates_last)
        mpfr_neg(term, term, MPFR_RNDN);
    return rounded_operation(it, code, in, mode);
}

static cell join_pair(const struct lane *it) {
    const struct half_source from = narrowed_source(it);
    const cell *pair = cell_of(it, from.source, 2 * from.lane);
    return plain_operation(it, it->operation == X86_ADD_PAIRS ? FLOAT_ADD : FLOAT_SUB, pair,
                           pair + 1, NULL);
}

static bool compares(struct lane *it, LLVMRealPredicate predicate) {
    const double left = read_double(it, 0), right = read_double(it, 1);
    return predicate & (isunordered(left, right) ? LLVMRealUNO
                        : left < right           ? LLVMRealOLT
                        : left > right           ? LLVMRealOGT
                                                 : LLVMRealOEQ);
}

static cell compare(struct lane *it) {
    static const LLVMRealPredicate predicates[] = {
        LLVMRealOEQ, LLVMRealOLT, LLVMRealOLE, LLVMRealUNO,
        LLVMRealUNE, LLVMRealUGE, LLVMRealUGT, LLVMRealORD,
    };
    // Bit 3 turns the answer for a NaN around, and bit 4 only changes which NaNs signal.
    const bool holds =
        compares(it, predicates[it->immediate & 7] ^ (it->immediate & 8 ? LLVMRealUNO : 0));
    return fixed_cell(holds && it->type->format ? low_bits(it->bits) : holds);
}

// Whether the lane is of these classes. It is read only if its fixed bits leave that open.
static bool is_of_class(struct lane *it, unsigned source, unsigned wanted) {
    const unsigned classes = classes_of(it, source);
    if (classes == CLASS_ANY || (classes & wanted && classes & ~wanted))
        bits_of(it, source, it->index);
    return classes & wanted;
}

static cell classify(struct lane *it) {
    static const unsigned categories[] = {
        CLASS_QUIET,
        CLASS_ZERO & CLASS_POSITIVE,
        CLASS_ZERO & CLASS_NEGATIVE,
        CLASS_INFINITE & CLASS_POSITIVE,
        CLASS_INFINITE & CLASS_NEGATIVE,
        CLASS_SUBNORMAL,
        (CLASS_NORMAL | CLASS_SUBNORMAL) & CLASS_NEGATIVE,
        CLASS_SIGNALLING,
    };
    unsigned wanted = 0;
    for (unsigned i = 0; i < G_N_ELEMENTS(categories); i++)
        wanted |= it->immediate >> i & 1 ? categories[i] : 0;
    return fixed_cell(is_of_class(it, 0, wanted));
}

// Bits 0 and 1 of the immediate choose the greater, and by magnitude. Bits 2 and 3 choose the sign.
static cell range(struct lane *it) {
    if (is_of_class(it, 0, CLASS_SIGNALLING) || is_of_class(it, 1, CLASS_SIGNALLING))
        return exact_result(it, NAN);
    const double left = read_double(it, 0), right = read_double(it, 1);
    const bool by_magnitude = it->immediate & 2;
    const double first = by_magnitude ? fabs(left) : left;
    const double second = by_magnitude ? fabs(right) : right;
    const bool left_is_less = first == second ? signbit(left) != 0 : first < second;
    const double chosen = isnan(right)                          ? left
                          : isnan(left)                         ? right
                          : left_is_less != (it->immediate & 1) ? left
                                                                : right;
    const unsigned sign = it->immediate >> 2;
    const double signs[] = {sign == 0 && signed_of(it, 0, it->index) < 0 ? -1 : 1, chosen, 1, -1};
    return exact_result(it, copysign(chosen, signs[sign]));
}

// To as many binary places as the immediate's upper half says. A reduction keeps the rest.
static cell round_or_reduce(struct lane *it) {
    static const enum float_code codes[] = {FLOAT_ROUND_EVEN, FLOAT_FLOOR, FLOAT_CEIL, FLOAT_TRUNC};
    const unsigned places = it->immediate >> 4;
    if (it->operation == X86_ROUND && !places)
        return plain_operation(it, codes[it->immediate & 4 ? 0 : it->immediate & 3],
                               cell_of(it, last_source(it), it->index), NULL, NULL);
    const mpfr_rnd_t mode = mode_for(it->immediate);
    NUMBER(number);
    NUMBER(rounded);
    read_number(it, last_source(it), number);
    mpfr_mul_2ui(rounded, number, places, MPFR_RNDN);
    mpfr_rint(rounded, rounded, mode);
    mpfr_div_2ui(rounded, rounded, places, MPFR_RNDN);
    if (it->operation == X86_ROUND)
        return result_of(it, rounded, false, mode);
    return mpfr_inf_p(number)
               ? fixed_cell(0)
               : rounded_operation(it, FLOAT_SUB, (mpfr_ptr[]){number, rounded}, mode);
}

// Bits 0 and 1 of the immediate choose the interval. Bit 2 drops the sign, and bit 3 refuses it.
static cell get_mantissa(struct lane *it) {
    const double value = read_double(it, last_source(it));
    if (isnan(value) || (value < 0 && it->immediate & 8))
        return exact_result(it, NAN);
    double mantissa = 1;
    if (isfinite(value) && value != 0) {
        int exponent;
        mantissa = 2 * fabs(frexp(value, &exponent));
        const bool halves[] = {false, exponent % 2 == 0, true, mantissa >= 1.5};
        mantissa /= halves[it->immediate & 3] ? 2 : 1;
    }
    return exact_result(it, it->immediate & 4 ? mantissa : copysign(mantissa, value));
}

static cell scale(struct lane *it) {
    const double value = read_double(it, 0), power = floor(read_double(it, 1));
    if (isinf(power) && isnan(value) && is_of_class(it, 0, CLASS_QUIET))
        return exact_result(it, exp2(power));
    if (!isfinite(power))
        return exact_result(it, value * exp2(power));
    NUMBER(number);
    mpfr_set_d(number, value, MPFR_RNDN);
    mpfr_mul_2si(number, number, (long)CLAMP(power, -SCALE_LIMIT, SCALE_LIMIT), MPFR_RNDN);
    return result_of(it, number, false, mode_for(it->call->rounding));
}

// The third source has four bits for each kind of value in the second, which choose the result.
static cell fix_up(struct lane *it) {
    const double value = read_double(it, 1);
    const unsigned kind = isnan(value)   ? is_of_class(it, 1, CLASS_SIGNALLING)
                          : value == 0   ? 2
                          : value == 1   ? 3
                          : isinf(value) ? 4 + (value > 0)
                                         : 6 + (value > 0);
    const unsigned response = bits_of(it, 2, it->index) >> 4 * kind & 15;
    if (response < 2)
        return *cell_of(it, response, it->index);
    if (response == 6)
        return exact_result(it, signed_of(it, 1, it->index) < 0 ? -INFINITY : INFINITY);
    const double most = it->bits == 32 ? FLT_MAX : DBL_MAX;
    const double values[] = {[2] = NAN, NAN, -INFINITY, INFINITY, [7] = -0.0, 0.0,  -1,
                             1,         0.5, 90,        M_PI_2,   most,       -most};
    return exact_result(it, values[response]);
}

// The result is an integer, so a NaN keeps the upper bits of its payload.
static cell to_half(struct lane *it) {
    const uint32_t bits = bits_of(it, 0, it->index);
    NUMBER(number);
    vm_unpack_real(&float_single, bits, number);
    return fixed_cell(mpfr_nan_p(number)
                          ? (bits >> 16 & 0x8000) | 0x7e00 | (bits >> 13 & 0x1ff)
                          : rounded_bits(&float_half, number, false, mode_for(it->immediate)));
}

// The bfloat instructions take and give zero in place of a subnormal float.
static float flushed(uint32_t bits) {
    const union {
        uint32_t bits;
        float value;
    } number = {bits & 0x7f800000 ? bits : bits & 0x80000000};
    return number.value;
}

static cell to_bfloat_pairs(struct lane *it) {
    const unsigned each = it->type->lanes / 2;
    return exact_result(it, flushed(bits_of(it, it->index < each, it->index % each)));
}

// The upper pair goes first. A sum is flushed after it is rounded as if exponents had no bound.
static cell dot_bfloats(struct lane *it) {
    MPFR_DECL_INIT(sum, FLT_MANT_DIG);
    NUMBER(product);
    mpfr_set_flt(sum, flushed(bits_of(it, 0, it->index)), MPFR_RNDN);
    for (unsigned i = 2 * it->index + 2; i-- > 2 * it->index;) {
        mpfr_set_flt(product, flushed(bits_of(it, 1, i) << 16), MPFR_RNDN);
        mpfr_mul_d(product, product, flushed(bits_of(it, 2, i) << 16), MPFR_RNDN);
        mpfr_add(sum, sum, product, MPFR_RNDN);
        const double value = mpfr_get_d(sum, MPFR_RNDN);
        if (fabs(value) < FLT_MIN || fabs(value) > FLT_MAX)
            mpfr_set_d(sum, copysign(fabs(value) < 1 ? 0 : INFINITY, value), MPFR_RNDN);
    }
    return exact_result(it, mpfr_get_d(sum, MPFR_RNDN));
}

// What does not fit gives the least signed integer, or the greatest unsigned one.
static cell to_integer(struct lane *it, bool is_signed, mpfr_rnd_t mode) {
    NUMBER(number);
    read_number(it, 0, number);
    mpfr_rint(number, number, mode);
    const double whole = mpfr_get_d(number, MPFR_RNDN);
    const uint64_t least = UINT64_C(1) << (it->bits - 1), all = low_bits(it->bits);
    if (is_signed)
        return fixed_cell(fabs(whole) < (double)least ? (uint64_t)(int64_t)whole & all : least);
    return fixed_cell(whole >= 0 && whole < 2.0 * (double)least ? (uint64_t)whole : all);
}

static cell from_integer(struct lane *it) {
    NUMBER(number);
    if (it->operation == X86_FROM_SIGNED)
        mpfr_set_si(number, signed_of(it, last_source(it), it->index), MPFR_RNDN);
    else
        mpfr_set_ui(number, bits_of(it, last_source(it), it->index), MPFR_RNDN);
    return result_of(it, number, false, mode_for(it->call->rounding));
}

static cell convert(struct lane *it) {
    switch (it->operation) {
    case X86_CONVERT_FLOAT:
        return arithmetic(it, FLOAT_CONVERT, false);
    case X86_TO_HALF:
        return to_half(it);
    case X86_TO_BFLOAT:
        return exact_result(it, flushed(bits_of(it, 0, it->index)));
    case X86_ROUND_TO_SIGNED:
    case X86_ROUND_TO_UNSIGNED:
        return to_integer(it, it->operation == X86_ROUND_TO_SIGNED, mode_for(it->call->rounding));
    case X86_TRUNCATE_TO_SIGNED:
    case X86_TRUNCATE_TO_UNSIGNED:
        return to_integer(it, it->operation == X86_TRUNCATE_TO_SIGNED, MPFR_RNDZ);
    default:
        return from_integer(it);
    }
}

cell x86_real_lane(struct lane *it) {
    const bool is_even = it->index % 2 == 0;
    switch (it->operation) {
    case X86_ADD_PAIRS:
    case X86_SUBTRACT_PAIRS:
        return join_pair(it);
    case X86_ADD:
    case X86_SUBTRACT:
    case X86_MULTIPLY:
    case X86_DIVIDE:
        return arithmetic(it, FLOAT_ADD + (it->operation - X86_ADD), false);
    case X86_SQUARE_ROOT:
        return arithmetic(it, FLOAT_SQRT, false);
    case X86_FUSED_ADD:
    case X86_FUSED_SUBTRACT_AND_ADD:
        return arithmetic(it, FLOAT_FMA, is_even && it->operation != X86_FUSED_ADD);
    case X86_SUBTRACT_AND_ADD:
        return arithmetic(it, is_even ? FLOAT_SUB : FLOAT_ADD, false);
    case X86_MINIMUM:
    case X86_MAXIMUM:
        return *cell_of(it, !compares(it, it->operation == X86_MINIMUM ? LLVMRealOLT : LLVMRealOGT),
                        it->index);
    case X86_RANGE:
        return range(it);
    case X86_COMPARE:
        return compare(it);
    case X86_CLASSIFY:
        return classify(it);
    case X86_ROUND:
    case X86_REDUCE:
        return round_or_reduce(it);
    case X86_GET_EXPONENT:
        return exact_result(it, logb(read_double(it, last_source(it))));
    case X86_GET_MANTISSA:
        return get_mantissa(it);
    case X86_SCALE:
        return scale(it);
    case X86_FIX_UP:
        return fix_up(it);
    case X86_TO_BFLOAT_PAIRS:
        return to_bfloat_pairs(it);
    case X86_DOT_BFLOATS:
        return dot_bfloats(it);
    default:
        return convert(it);
    }
}
