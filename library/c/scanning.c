// sscanf
#include "library/c/characters.h"
#include "library/c/numbers.h"

enum { LONGEST_NUMBER = 511 };

struct conversion {
    size_t width;  // 0 for none.
    unsigned size; // Of the integer that it stores.
    bool is_skipped, is_long_double;
    char letter;
    const char *set, *set_end; // What stands within %[ and ].
};

static const char *parse_conversion(const char *format, struct conversion *conversion) {
    conversion->is_skipped = *format == '*';
    format += conversion->is_skipped;
    for (conversion->width = 0; is_digit(*format); format++)
        conversion->width = 10 * conversion->width + (*format - '0');
    conversion->is_long_double = *format == 'L';
    for (conversion->size = sizeof(int); *format && strchr("hlLjzt", *format); format++)
        conversion->size = *format == 'h' ? conversion->size / 2 : sizeof(long);
    conversion->letter = *format;
    if (*format != '[')
        return format + (*format != '\0');
    conversion->set = ++format;
    format += *format == '^';
    format += *format == ']';
    conversion->set_end = format += strcspn(format, "]");
    return format + (*format != '\0');
}

static bool is_in_set(const struct conversion *conversion, uint8_t c) {
    const bool is_negated = *conversion->set == '^';
    for (const char *next = conversion->set + is_negated; next < conversion->set_end; next++) {
        const uint8_t first = *next;
        if (next[1] == '-' && next + 2 < conversion->set_end)
            next += 2;
        if (c >= first && c <= (uint8_t)*next)
            return !is_negated;
    }
    return is_negated;
}

// These two return how many characters they take; 0 if the text does not match.
static size_t scan_text(const char *text, const struct conversion *conversion, char *to) {
    const char letter = conversion->letter;
    const size_t width = conversion->width ? conversion->width : letter == 'c' ? 1 : SIZE_MAX;
    size_t length = 0;
    while (length < width && text[length] &&
           (letter == '[' ? is_in_set(conversion, text[length])
                          : letter == 'c' || !is_space(text[length])))
        length++;
    if (to && length) {
        memcpy(to, text, length);
        if (letter != 'c')
            to[length] = '\0';
    }
    return length;
}

static size_t scan_number(const char *text, const struct conversion *conversion, void *to) {
    char number[LONGEST_NUMBER + 1];
    const size_t width = conversion->width;
    snprintf(number, width && width < LONGEST_NUMBER ? width + 1 : sizeof number, "%s", text);
    const char *end = number;
    const int letter = to_lower(conversion->letter);
    if (strchr("aefg", letter)) {
        const quad value = parse_real(number, &end);
        if (!to || end == number)
            return end - number;
        if (conversion->is_long_double)
            *(long double *)to = (long double)value;
        else if (conversion->size == sizeof(long))
            *(double *)to = (double)value;
        else
            *(float *)to = (float)value;
    } else if (strchr("diuox", letter)) {
        const int base = letter == 'i' ? 0 : letter == 'o' ? 8 : letter == 'x' ? 16 : 10;
        const uint64_t value = strchr("di", letter) ? (uint64_t)text_to_long(number, &end, base)
                                                    : text_to_unsigned_long(number, &end, base);
        if (to && end != number)
            memcpy(to, &value, conversion->size);
    }
    return end - number;
}

static const char *after_space(const char *text) {
    while (is_space(*text))
        text++;
    return text;
}

static int scan_from_list(const char *start, const char *format, va_list arguments) {
    const char *text = start;
    int stored = 0;
    while (*format) {
        if (is_space(*format)) {
            text = after_space(text);
            format++;
            continue;
        }
        if (*format != '%' || format[1] == '%') {
            text = *format == '%' ? after_space(text) : text;
            if (*text != *format)
                break;
            format += *text++ == '%' ? 2 : 1;
            continue;
        }
        struct conversion conversion;
        const char *rest = parse_conversion(format + 1, &conversion);
        void *to = conversion.is_skipped ? NULL : va_arg(arguments, void *);
        if (conversion.letter == 'n') {
            const long count = text - start;
            if (to)
                memcpy(to, &count, conversion.size);
        } else {
            text = strchr("c[", conversion.letter) ? text : after_space(text);
            const size_t length = strchr("cs[", conversion.letter)
                                      ? scan_text(text, &conversion, to)
                                      : scan_number(text, &conversion, to);
            if (!length)
                break;
            text += length;
            stored += to != NULL;
        }
        format = rest;
    }
    return *format && !*text && !stored ? END_OF_FILE : stored;
}
EXPORT(scan_from_list, "vsscanf __isoc99_vsscanf __isoc23_vsscanf");

static int scan(const char *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int stored = scan_from_list(text, format, arguments);
    va_end(arguments);
    return stored;
}
EXPORT(scan, "sscanf __isoc99_sscanf __isoc23_sscanf");
