// <ctype.h>
#include "library/c/characters.h"

#define WITHIN(c, first, last) ((c) >= (first) && (c) <= (last))
#define IS_LETTER(c) WITHIN((c) | 0x20, 'a', 'z')
#define IS_ALPHANUMERIC(c) (IS_LETTER(c) || WITHIN(c, '0', '9'))

#define CLASSES(c)                                                                                 \
    (((c) == ' ' || (c) == '\t') * CLASS_BLANK | !WITHIN(c, ' ', '~') * CLASS_CONTROL |            \
     (WITHIN(c, '!', '~') && !IS_ALPHANUMERIC(c)) * CLASS_PUNCTUATION |                            \
     IS_ALPHANUMERIC(c) * CLASS_ALPHANUMERIC | WITHIN(c, 'A', 'Z') * CLASS_UPPER |                 \
     WITHIN(c, 'a', 'z') * CLASS_LOWER | IS_LETTER(c) * CLASS_LETTER |                             \
     WITHIN(c, '0', '9') * CLASS_DIGIT |                                                           \
     (WITHIN(c, '0', '9') || WITHIN((c) | 0x20, 'a', 'f')) * CLASS_HEX_DIGIT |                     \
     ((c) == ' ' || WITHIN(c, '\t', '\r')) * CLASS_SPACE | WITHIN(c, ' ', '~') * CLASS_PRINTABLE | \
     WITHIN(c, '!', '~') * CLASS_GRAPHIC)

#define SAME_BYTE(c) ((c) == END_OF_FILE ? (c) : (c)&0xff)
#define LOWER(c) (SAME_BYTE(c) + WITHIN(c, 'A', 'Z') * ('a' - 'A'))
#define UPPER(c) (SAME_BYTE(c) - WITHIN(c, 'a', 'z') * ('a' - 'A'))
#define FOR_TABLE(f) FOR_128(f, -128), FOR_128(f, 0), FOR_128(f, 128)

// NOLINTBEGIN(misc-redundant-expression): the macros are expanded for each character.
const uint16_t character_classes[TABLE_SIZE] = {[TABLE_ORIGIN] = FOR_128(CLASSES, 0)};
static const int32_t lower_cases[TABLE_SIZE] = {FOR_TABLE(LOWER)};
static const int32_t upper_cases[TABLE_SIZE] = {FOR_TABLE(UPPER)};
// NOLINTEND(misc-redundant-expression)

#define TABLE_GETTER(name, table, symbol)                                                          \
    static const void *name(void) {                                                                \
        static const void *const origin = &table[TABLE_ORIGIN];                                    \
        return &origin;                                                                            \
    }                                                                                              \
    EXPORT(name, symbol)

TABLE_GETTER(class_table, character_classes, "__ctype_b_loc");
TABLE_GETTER(lower_case_table, lower_cases, "__ctype_tolower_loc");
TABLE_GETTER(upper_case_table, upper_cases, "__ctype_toupper_loc");

#define CLASS_TEST(name, class, symbol)                                                            \
    int name(int c);                                                                               \
    int name(int c) {                                                                              \
        return character_classes[TABLE_ORIGIN + c] & (class);                                      \
    }                                                                                              \
    EXPORT(name, symbol)

CLASS_TEST(is_alphanumeric, CLASS_ALPHANUMERIC, "isalnum");
CLASS_TEST(is_letter, CLASS_LETTER, "isalpha");
CLASS_TEST(is_blank, CLASS_BLANK, "isblank");
CLASS_TEST(is_control, CLASS_CONTROL, "iscntrl");
CLASS_TEST(is_graphic, CLASS_GRAPHIC, "isgraph");
CLASS_TEST(is_lower, CLASS_LOWER, "islower");
CLASS_TEST(is_printable, CLASS_PRINTABLE, "isprint");
CLASS_TEST(is_punctuation, CLASS_PUNCTUATION, "ispunct");
CLASS_TEST(is_space, CLASS_SPACE, "isspace");
CLASS_TEST(is_upper, CLASS_UPPER, "isupper");
CLASS_TEST(is_hex_digit, CLASS_HEX_DIGIT, "isxdigit");

// Compilers make this one 0 or 1.
int is_digit(int c) {
    return WITHIN(c, '0', '9');
}
EXPORT(is_digit, "isdigit");

static int is_ascii(int c) {
    return WITHIN(c, 0, SCHAR_MAX);
}
EXPORT(is_ascii, "isascii");

static int to_ascii(int c) {
    return c & SCHAR_MAX;
}
EXPORT(to_ascii, "toascii");

int to_lower(int c) {
    return WITHIN(c, 'A', 'Z') ? c + ('a' - 'A') : c;
}
EXPORT(to_lower, "tolower");

static int to_upper(int c) {
    return WITHIN(c, 'a', 'z') ? c - ('a' - 'A') : c;
}
EXPORT(to_upper, "toupper");
