// The encodings of floating-point numbers.
#include "oracles/interpreter/ops/floats.h"

static uint128 ones(unsigned count) {
    return count < 128 ? ((uint128)1 << count) - 1 : ~(uint128)0;
}

static unsigned exponent_position(const struct float_format *format) {
    return format->precision - 1 + format->explicit_one;
}

static long bias_of(const struct float_format *format) {
    return (1L << (format->exponent_bits - 1)) - 1;
}

static uint128 encode(const struct float_format *format, uint64_t exponent, uint128 fraction) {
    const uint128 one = (uint128)(format->explicit_one && exponent) << (format->precision - 1);
    return (uint128)exponent << exponent_position(format) | one | fraction;
}

unsigned vm_float_classes(const struct float_format *format, struct real real) {
    const uint64_t top = low_bits(format->exponent_bits);
    const uint64_t exponent = real.bits >> exponent_position(format) & top;
    const uint64_t open_exponent = real.unfixed >> exponent_position(format) & top;
    const uint128 one = (uint128)1 << (format->precision - 1), quiet = one >> 1;
    const uint128 least = real.bits & (one - 1), most = least | (real.unfixed & (one - 1));
    // x86_fp80 has encodings that are no number.
    if (format->explicit_one &&
        (open_exponent || real.unfixed & one || !(real.bits & one) != !exponent))
        return CLASS_ANY;
    unsigned classes = open_exponent || (exponent && exponent != top) ? CLASS_NORMAL : 0;
    if (!exponent)
        classes |= (least ? 0 : CLASS_ZERO) | (most ? CLASS_SUBNORMAL : 0);
    if ((exponent | open_exponent) == top)
        classes |= (least ? 0 : CLASS_INFINITE) | (most & quiet ? CLASS_QUIET : 0) |
                   (!(least & quiet) && most & ~quiet ? CLASS_SIGNALLING : 0);
    if (!(real.unfixed & sign_bit(format)))
        classes &= real.bits & sign_bit(format) ? ~CLASS_POSITIVE : ~CLASS_NEGATIVE;
    return classes;
}

unsigned vm_real_choices(const struct float_format *format, struct real real, uint128 choices[2]) {
    const unsigned classes = vm_float_classes(format, real);
    choices[0] = real.bits;
    choices[1] = real.bits | sign_bit(format);
    if (!(classes & ~CLASS_NAN))
        return 1;
    if (classes == CLASS_ANY || real.unfixed & ~sign_bit(format))
        return 0;
    return real.unfixed ? 2 : 1;
}

void vm_unpack_real(const struct float_format *format, uint128 bits, mpfr_ptr number) {
    const uint64_t top = low_bits(format->exponent_bits);
    const long exponent = (long)(bits >> exponent_position(format) & top);
    const uint128 fraction = bits & ones(format->precision - 1);
    if (exponent != (long)top) {
        const uint128 whole = fraction | (uint128)(exponent != 0) << (format->precision - 1);
        mpfr_set_ui_2exp(number, whole >> 64, 64, MPFR_RNDZ);
        mpfr_add_ui(number, number, (uint64_t)whole, MPFR_RNDZ);
        mpfr_mul_2si(number, number,
                     MAX(exponent, 1) - bias_of(format) - (long)(format->precision - 1), MPFR_RNDZ);
    } else if (fraction) {
        mpfr_set_nan(number);
    } else {
        mpfr_set_inf(number, 1);
    }
    mpfr_setsign(number, number, (bits & sign_bit(format)) != 0, MPFR_RNDZ);
}

static uint128 round_magnitude(const struct float_format *format, mpfr_srcptr number,
                               bool *is_inexact) {
    const mp_limb_t *limbs = mpfr_custom_get_significand(number);
    const uint128 digits = (uint128)limbs[1] << 64 | limbs[0];
    long exponent = mpfr_get_exp(number) - 1 + bias_of(format);
    const long dropped = WORKING_PRECISION - format->precision + MAX(1 - exponent, 0);
    uint128 kept = dropped < WORKING_PRECISION ? digits >> dropped : 0;
    const bool has_half = dropped <= WORKING_PRECISION && digits >> (dropped - 1) & 1;
    const bool has_more = *is_inexact || digits & ones(MIN(dropped - 1, WORKING_PRECISION));
    *is_inexact = has_half || has_more;
    kept += has_half && (has_more || kept & 1);
    // The leading one, or a carry out of it, adds to the exponent.
    exponent = MAX(exponent, 1) - 1 + (long)(kept >> (format->precision - 1));
    if (exponent < (long)low_bits(format->exponent_bits))
        return encode(format, exponent, kept & ones(format->precision - 1));
    *is_inexact = true;
    return encode(format, low_bits(format->exponent_bits), 0);
}

struct real vm_pack_real(const struct float_format *format, mpfr_srcptr number, bool *is_inexact) {
    const uint64_t top = low_bits(format->exponent_bits);
    const uint128 quiet = (uint128)1 << (format->precision - 2);
    // LangRef, "Behavior of Floating-Point NaN values": the sign and the payload are open.
    if (mpfr_nan_p(number))
        return (struct real){encode(format, top, quiet), sign_bit(format) | (quiet - 1)};
    const uint128 magnitude = mpfr_inf_p(number)    ? encode(format, top, 0)
                              : mpfr_zero_p(number) ? 0
                                                    : round_magnitude(format, number, is_inexact);
    return (struct real){magnitude | (mpfr_signbit(number) ? sign_bit(format) : 0), 0};
}

void vm_put_real(const struct type *type, struct real real, struct taint taint, cell *out) {
    for (unsigned i = 0; i < type->words; i++)
        out[i] =
            tainted_cell(real.bits >> 64 * i,
                         (uint64_t)(real.unfixed >> 64 * i) & low_bits(word_bits(type, i)), taint);
}
