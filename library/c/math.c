// <math.h>. Each function sums a series in quadruple precision and rounds once, so its result can
// differ from the system's only where that is not the nearest.
#include "library/c/errors.h"
#include "library/c/numbers.h"

#define PI 3.141592653589793238462643383279502884Q
#define LN_2 0.693147180559945309417232121458176568Q
#define LN_10 2.302585092994045684017991454684364208Q
#define INFINITE ((quad)__builtin_inf())
#define NOT_A_NUMBER ((quad)__builtin_nan(""))
#define WHOLE_FROM 0x1p112Q // No larger number has a fraction.

enum { TERMS = 26, FRACTION_BITS = 112, BIAS = 16383, EXP_LIMIT = 12000, EXACT_POWERS = 64 };

static quad size_of(quad x) {
    return __builtin_fabsf128(x);
}

static quad with_sign_of(quad size, quad x) {
    return __builtin_copysignf128(size, x);
}

static bool is_finite(quad x) {
    return size_of(x) < INFINITE;
}

static quad nearest_whole(quad x) {
    return size_of(x) < WHOLE_FROM ? with_sign_of(size_of(x) + WHOLE_FROM - WHOLE_FROM, x) : x;
}

// x over 2 to this power lies in [1, 2).
static int exponent_of(quad x) {
    const union {
        quad number;
        unsigned __int128 bits;
    } parts = {size_of(x)};
    return (int)(parts.bits >> FRACTION_BITS) - BIAS;
}

static quad root(quad x) {
    if (!(x > 0 && is_finite(x)))
        return x < 0 ? NOT_A_NUMBER : x;
    const quad scale = whole_power(2, exponent_of(x) / 2);
    quad guess = sqrt((double)(x / scale / scale)) * scale;
    guess = (guess + x / guess) / 2;
    return (guess + x / guess) / 2;
}

// For |x| < 1/2.
static quad small_exp_minus_1(quad x) {
    quad sum = 1;
    for (int i = TERMS; i > 1; i--)
        sum = 1 + sum * x / i;
    return sum * x;
}

static quad exp_of(quad x) {
    if (!(size_of(x) < EXP_LIMIT))
        return x < 0 ? 0 : x * INFINITE;
    const quad doublings = nearest_whole(x / LN_2);
    return (1 + small_exp_minus_1(x - doublings * LN_2)) * whole_power(2, (long)doublings);
}

static quad exp_minus_1(quad x) {
    return size_of(x) < 0.5 ? small_exp_minus_1(x) : exp_of(x) - 1;
}

// x + x*s/3 + x*s*s/5 + ...: atanh for s = x*x, and atan for -x*x. For |x| <= 1/5.
static quad odd_series(quad x, quad s) {
    quad sum = 0;
    for (int i = TERMS; i >= 0; i--)
        sum = sum * s + (quad)1 / (2 * i + 1);
    return sum * x;
}

static quad log_of(quad x) {
    if (!(x > 0 && is_finite(x)))
        return x == 0 ? -INFINITE : x < 0 ? NOT_A_NUMBER : x;
    const int exponent = exponent_of(x / 3 * 4);
    const quad rest = x / whole_power(2, exponent), ratio = (rest - 1) / (rest + 1);
    return exponent * LN_2 + 2 * odd_series(ratio, ratio * ratio);
}

static quad log_of_1_plus(quad x) {
    const quad ratio = x / (x + 2);
    return size_of(x) < 0.25 ? 2 * odd_series(ratio, ratio * ratio) : log_of(1 + x);
}

static quad power(quad x, quad y) {
    const bool is_whole = nearest_whole(y) == y;
    if (x == 1 || (x == -1 && size_of(y) == INFINITE))
        return 1;
    if (is_whole && size_of(y) <= EXACT_POWERS)
        return whole_power(x, (long)y);
    if (x < 0 && is_finite(x) && !is_whole)
        return NOT_A_NUMBER;
    const quad size = exp_of(y * log_of(size_of(x)));
    return is_whole && nearest_whole(y / 2) != y / 2 ? with_sign_of(size, x) : size;
}

// The sine of x and some right angles more.
static quad turned_sine(quad x, int right_angles) {
    if (!is_finite(x))
        return NOT_A_NUMBER;
    quad quadrant = nearest_whole(x / (PI / 2));
    const quad rest = quadrant == 0 ? x : x - quadrant * (PI / 2);
    quadrant -= 4 * nearest_whole(quadrant / 4);
    const int turns = (int)quadrant + right_angles + 4;
    quad sum = 1;
    for (int i = TERMS + (turns % 2 == 0); i > 1; i -= 2)
        sum = 1 - sum * rest * rest / (i * (i - 1));
    sum *= turns % 2 ? 1 : rest;
    return turns & 2 ? -sum : sum;
}

static quad arc_tangent(quad x) {
    if (size_of(x) > 1)
        return with_sign_of(PI / 2, x) - arc_tangent(1 / x);
    x /= 1 + root(1 + x * x); // Halves the angle.
    x /= 1 + root(1 + x * x);
    return 4 * odd_series(x, -x * x);
}

static quad angle_of(quad y, quad x) {
    const bool is_diagonal = size_of(x) == INFINITE && size_of(y) == INFINITE;
    const quad angle = arc_tangent(y == 0 && x == 0 ? 0 : is_diagonal ? 1 : size_of(y / x));
    return with_sign_of(with_sign_of(1, x) < 0 ? PI - angle : angle, y);
}

static quad hyperbolic_tangent(quad x) {
    const quad less = exp_minus_1(-2 * size_of(x));
    return with_sign_of(less / (less + 2), x);
}

static quad hypotenuse(quad x, quad y) {
    return size_of(x) == INFINITE || size_of(y) == INFINITE ? INFINITE : root(x * x + y * y);
}

static quad nearest_remainder(quad x, quad y) {
    const quad rest = is_finite(x) && size_of(y) == INFINITE ? x : x - y * nearest_whole(x / y);
    return rest == 0 ? with_sign_of(0, x) : rest;
}

// Where a program reads errno, it gets functions that set it. LLVM is told that the others do not.
static void note_error(quad result, quad x, quad y) {
    if (is_finite(x) && is_finite(y) && !is_finite(result))
        error_number = size_of(result) == INFINITE ? ERROR_RANGE : ERROR_DOMAIN;
}

#define UNARY_OF(type, group, name, symbols, formula)                                              \
    static type name(type argument) {                                                              \
        const quad x = argument;                                                                   \
        return (type)(formula);                                                                    \
    }                                                                                              \
    EXPORT_IN(group, name, symbols)

#define BINARY_OF(type, group, name, symbols, formula)                                             \
    static type name(type first, type second) {                                                    \
        const quad x = first, y = second;                                                          \
        return (type)(formula);                                                                    \
    }                                                                                              \
    EXPORT_IN(group, name, symbols)

#define EACH_TYPE(FORM, group, name, formula)                                                      \
    FORM(float, group, name##_of_float, #name "f llvm." #name ".f32", formula);                    \
    FORM(double, group, name##_of_double, #name " llvm." #name ".f64", formula);                   \
    FORM(long double, group, name##_of_long_double, #name "l llvm." #name ".f80", formula)

#define UNARY(name, formula) EACH_TYPE(UNARY_OF, inexact, name, formula)
#define BINARY(name, formula) EACH_TYPE(BINARY_OF, inexact, name, formula)

UNARY(exp, exp_of(x));
UNARY(exp2, power(2, x));
UNARY(expm1, exp_minus_1(x));
UNARY(log, log_of(x));
UNARY(log2, log_of(x) / LN_2);
UNARY(log10, log_of(x) / LN_10);
UNARY(log1p, log_of_1_plus(x));
UNARY(cbrt, with_sign_of(exp_of(log_of(size_of(x)) / 3), x));
UNARY(sin, turned_sine(x, 0));
UNARY(cos, turned_sine(x, 1));
UNARY(tan, turned_sine(x, 0) / turned_sine(x, 1));
UNARY(asin, angle_of(x, root((1 - x) * (1 + x))));
UNARY(acos, angle_of(root((1 - x) * (1 + x)), x));
UNARY(atan, arc_tangent(x));
UNARY(sinh, with_sign_of(exp_minus_1(x) - exp_minus_1(-x), x) / 2);
UNARY(cosh, (exp_of(x) + exp_of(-x)) / 2);
UNARY(tanh, hyperbolic_tangent(x));
BINARY(pow, power(x, y));
BINARY(atan2, angle_of(x, y));
BINARY(hypot, hypotenuse(x, y));
BINARY(fdim, x <= y ? 0 : x - y);
BINARY(remainder, nearest_remainder(x, y));

static double whole_power_of_double(double x, int exponent) {
    return (double)whole_power(x, exponent);
}
EXPORT_IN(inexact, whole_power_of_double, "llvm.powi.f64.i32");

static float whole_power_of_float(float x, int exponent) {
    return (float)whole_power(x, exponent);
}
EXPORT_IN(inexact, whole_power_of_float, "llvm.powi.f32.i32");

#define SETTING_ERRNO(name, formula)                                                               \
    static double name##_with_errno(double x) {                                                    \
        const double result = (double)(formula);                                                   \
        note_error(result, x, 0);                                                                  \
        return result;                                                                             \
    }                                                                                              \
    EXPORT_IN(errno, name##_with_errno, #name)

SETTING_ERRNO(sqrt, root(x));
SETTING_ERRNO(exp, exp_of(x));
SETTING_ERRNO(log, log_of(x));

static double pow_with_errno(double x, double y) {
    const double result = (double)power(x, y);
    note_error(result, x, y);
    return result;
}
EXPORT_IN(errno, pow_with_errno, "pow");

static double split_exponent(double x, int *exponent) {
    *exponent = x != 0 && is_finite(x) ? exponent_of(x) + 1 : 0;
    return (double)(x / whole_power(2, *exponent));
}
EXPORT_IN(inexact, split_exponent, "frexp");

static double split_fraction(double x, double *whole) {
    *whole = __builtin_trunc(x);
    return __builtin_copysign(*whole == x ? 0 : x - *whole, x);
}
EXPORT_IN(inexact, split_fraction, "modf");

struct fraction_and_whole {
    double fraction, whole;
};

static struct fraction_and_whole fraction_and_whole_of(double x) {
    double whole;
    const double fraction = split_fraction(x, &whole);
    return (struct fraction_and_whole){fraction, whole};
}
EXPORT_IN(inexact, fraction_and_whole_of, "llvm.modf.f64");

static double next_after(double x, double toward) {
    if (!(x < toward || x > toward))
        return x == toward ? toward : x + toward;
    union {
        double number;
        uint64_t bits;
    } next = {x == 0 ? __builtin_copysign(0, toward) : x};
    next.bits += x == 0 || (x < toward) == (x > 0) ? 1 : -1;
    return next.number;
}
EXPORT_IN(inexact, next_after, "nextafter");

// What clang calls where a complex product has a NaN in it, and for every complex quotient.
// Infinite operands get no special treatment.
static double _Complex complex_product(double a, double b, double c, double d) {
    return __builtin_complex(a * c - b * d, a * d + b * c);
}
EXPORT(complex_product, "__muldc3");

static double _Complex complex_quotient(double a, double b, double c, double d) {
    const quad norm = (quad)c * c + (quad)d * d;
    return __builtin_complex((double)(((quad)a * c + (quad)b * d) / norm),
                             (double)(((quad)b * c - (quad)a * d) / norm));
}
EXPORT(complex_quotient, "__divdc3");

static double complex_magnitude(double _Complex z) {
    return (double)hypotenuse(__real__ z, __imag__ z);
}
EXPORT(complex_magnitude, "cabs");
