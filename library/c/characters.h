// The characters of the "C" locale.
#pragma once

#include "library/runtime.h"

// The bits that <ctype.h> and <locale> test in their inline code.
enum character_class {
    CLASS_BLANK = 0x1,
    CLASS_CONTROL = 0x2,
    CLASS_PUNCTUATION = 0x4,
    CLASS_ALPHANUMERIC = 0x8,
    CLASS_UPPER = 0x100,
    CLASS_LOWER = 0x200,
    CLASS_LETTER = 0x400,
    CLASS_DIGIT = 0x800,
    CLASS_HEX_DIGIT = 0x1000,
    CLASS_SPACE = 0x2000,
    CLASS_PRINTABLE = 0x4000,
    CLASS_GRAPHIC = 0x8000,
};

// A table has entries for negative `char`s too, so that of character 0 is at this index.
enum { TABLE_ORIGIN = 128, TABLE_SIZE = TABLE_ORIGIN + 256 };

#define FOR_4(f, c) f(c), f((c) + 1), f((c) + 2), f((c) + 3)
#define FOR_16(f, c) FOR_4(f, c), FOR_4(f, (c) + 4), FOR_4(f, (c) + 8), FOR_4(f, (c) + 12)
#define FOR_64(f, c) FOR_16(f, c), FOR_16(f, (c) + 16), FOR_16(f, (c) + 32), FOR_16(f, (c) + 48)
#define FOR_128(f, c) FOR_64(f, c), FOR_64(f, (c) + 64)

extern const uint16_t character_classes[TABLE_SIZE];

int is_space(int c);
int is_digit(int c);
int to_lower(int c);
