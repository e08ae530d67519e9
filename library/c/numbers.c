// The conversions of <stdlib.h>.
#include "library/c/numbers.h"

#include "library/c/characters.h"
#include "library/c/errors.h"
#include "library/c/strings.h"

#include <float.h>

enum { NO_DIGIT = 36, LARGEST_EXPONENT = 100000 };

int digit_value(int c) {
    const int lower = to_lower(c);
    return is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'z' ? lower - 'a' + 10 : NO_DIGIT;
}

static const char *skip_sign(const char *text, bool *is_negative) {
    while (is_space(*text))
        text++;
    *is_negative = *text == '-';
    return text + (*text == '-' || *text == '+');
}

static bool starts_as_hex(const char *text) {
    return text[0] == '0' && to_lower(text[1]) == 'x' && digit_value(text[2]) < 16;
}

void parse_integer(const char *text, const char **end, int base, struct parsed_integer *parsed) {
    const char *next = skip_sign(text, &parsed->is_negative);
    if ((!base || base == 16) && starts_as_hex(next)) {
        base = 16;
        next += 2;
    } else if (!base) {
        base = *next == '0' ? 8 : 10;
    }
    parsed->magnitude = 0;
    parsed->overflows = false;
    for (int digit; (digit = digit_value(*next)) < base; text = ++next) {
        parsed->overflows |= parsed->magnitude > (UINT64_MAX - digit) / base;
        parsed->magnitude = parsed->magnitude * base + digit;
    }
    if (end)
        *end = text;
}

static bool is_base(int base) {
    if (base >= 0 && base != 1 && base <= NO_DIGIT)
        return true;
    error_number = ERROR_INVALID;
    return false;
}

long text_to_long(const char *text, const char **end, int base) {
    if (!is_base(base))
        return 0;
    struct parsed_integer parsed;
    parse_integer(text, end, base, &parsed);
    if (!parsed.overflows && parsed.magnitude <= (uint64_t)LONG_MAX + parsed.is_negative)
        return (long)(parsed.is_negative ? -parsed.magnitude : parsed.magnitude);
    error_number = ERROR_RANGE;
    return parsed.is_negative ? LONG_MIN : LONG_MAX;
}
EXPORT_IN(errno, text_to_long, "strtol strtoll");
EXPORT(text_to_long, "strtoimax __isoc23_strtol __isoc23_strtoll __isoc23_strtoimax");

unsigned long text_to_unsigned_long(const char *text, const char **end, int base) {
    if (!is_base(base))
        return 0;
    struct parsed_integer parsed;
    parse_integer(text, end, base, &parsed);
    if (!parsed.overflows)
        return parsed.is_negative ? -parsed.magnitude : parsed.magnitude;
    error_number = ERROR_RANGE;
    return ULONG_MAX;
}
EXPORT_IN(errno, text_to_unsigned_long, "strtoul strtoull");
EXPORT(text_to_unsigned_long, "strtoumax __isoc23_strtoul __isoc23_strtoull __isoc23_strtoumax");

quad whole_power(quad base, long exponent) {
    quad result = 1;
    for (long rest = exponent < 0 ? -exponent : exponent; rest; rest /= 2, base *= base) {
        if (rest % 2)
            result *= base;
    }
    return exponent < 0 ? 1 / result : result;
}

// Leaves `next` alone where no whole exponent follows.
static long parse_exponent(const char **next, int letter) {
    const char *text = *next;
    if (to_lower(*text) != letter || !is_digit(text[text[1] == '-' || text[1] == '+' ? 2 : 1]))
        return 0;
    struct parsed_integer parsed;
    parse_integer(text + 1, next, 10, &parsed);
    const bool is_huge = parsed.overflows || parsed.magnitude > LARGEST_EXPONENT;
    const long magnitude = is_huge ? LARGEST_EXPONENT : (long)parsed.magnitude;
    return parsed.is_negative ? -magnitude : magnitude;
}

// Returns where the number ends, or NULL if there is none.
static const char *parse_finite(const char *next, quad *value) {
    const bool has_prefix = next[0] == '0' && to_lower(next[1]) == 'x';
    const int base = has_prefix && digit_value(next[next[2] == '.' ? 3 : 2]) < 16 ? 16 : 10;
    next += base == 16 ? 2 : 0;
    quad digits = 0;
    long count = 0, before_point = -1;
    for (;; next++) {
        if (*next == '.' && before_point < 0) {
            before_point = count;
        } else if (digit_value(*next) < base) {
            digits = digits * base + digit_value(*next);
            count++;
        } else {
            break;
        }
    }
    const long places = before_point < 0 ? 0 : count - before_point;
    const long exponent =
        base == 16 ? parse_exponent(&next, 'p') - 4 * places : parse_exponent(&next, 'e') - places;
    // A small power of ten is exact, which its inverse is not.
    const quad scale = whole_power(base == 16 ? 2 : 10, exponent < 0 ? -exponent : exponent);
    *value = digits == 0 ? 0 : exponent < 0 ? digits / scale : digits * scale;
    return count ? next : NULL;
}

// As in "nan(12)".
static const char *after_nan_name(const char *text) {
    if (*text != '(')
        return text;
    const char *end = text + 1;
    while (*end == '_' || digit_value(*end) < NO_DIGIT)
        end++;
    return *end == ')' ? end + 1 : text;
}

quad parse_real(const char *text, const char **end) {
    bool is_negative;
    const char *next = skip_sign(text, &is_negative);
    quad value;
    if (compare_prefixes_in_any_case(next, "inf", 3) == 0) {
        value = __builtin_inf();
        next += compare_prefixes_in_any_case(next, "infinity", 8) == 0 ? 8 : 3;
    } else if (compare_prefixes_in_any_case(next, "nan", 3) == 0) {
        value = __builtin_nan("");
        next = after_nan_name(next + 3);
    } else {
        next = parse_finite(next, &value);
    }
    if (end)
        *end = next ? next : text;
    return is_negative && next ? -value : value;
}

// `rounded` is the value in a type whose least normal number is `least`.
static void check_range(quad value, quad rounded, quad least) {
    const quad size = rounded < 0 ? -rounded : rounded;
    if (rounded != value && (size < least || size == __builtin_inf()))
        error_number = ERROR_RANGE;
}

#define TEXT_TO_REAL(name, type, least, symbol)                                                    \
    static type name(const char *text, const char **end) {                                         \
        const quad value = parse_real(text, end);                                                  \
        check_range(value, (type)value, least);                                                    \
        return (type)value;                                                                        \
    }                                                                                              \
    EXPORT(name, symbol)

TEXT_TO_REAL(text_to_float, float, FLT_MIN, "strtof");
TEXT_TO_REAL(text_to_double, double, DBL_MIN, "strtod");
TEXT_TO_REAL(text_to_long_double, long double, LDBL_MIN, "strtold");

static double whole_text_to_double(const char *text) {
    return (double)parse_real(text, NULL);
}
EXPORT(whole_text_to_double, "atof");

struct int_division {
    int quotient, remainder;
};

struct long_division {
    long quotient, remainder;
};

static struct int_division divide_ints(int dividend, int divisor) {
    return (struct int_division){dividend / divisor, dividend % divisor};
}
EXPORT(divide_ints, "div");

static struct long_division divide_longs(long dividend, long divisor) {
    return (struct long_division){dividend / divisor, dividend % divisor};
}
EXPORT(divide_longs, "ldiv lldiv imaxdiv");

static long magnitude_of(long value) {
    return value < 0 ? -value : value;
}
EXPORT(magnitude_of, "imaxabs");
