// Reads numbers from text, as strtol and strtod do. `end` may be NULL.
#pragma once

#include "library/runtime.h"

// Wide enough that one rounding of a result to double is almost always the right one.
typedef __float128 quad;

struct parsed_integer {
    uint64_t magnitude;
    bool is_negative, overflows;
};

// The value of a digit in any base; 36 for what is none.
int digit_value(int c);

void parse_integer(const char *text, const char **end, int base, struct parsed_integer *parsed);
quad parse_real(const char *text, const char **end);

// These set errno.
long text_to_long(const char *text, const char **end, int base);
unsigned long text_to_unsigned_long(const char *text, const char **end, int base);

quad whole_power(quad base, long exponent);
