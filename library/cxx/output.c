// operator<< for text and numbers.
#include "library/cxx/streams.h"

#define INSERT(letters) "_ZNSo9_M_insertI" letters "EERSoT_"

static void write_bytes(struct ios *ios, const char *bytes, long count) {
    if (ios->state & STATE_BAD)
        add_state(ios, STATE_FAILED);
    else if (!ios->state && count && ios->buffer->table->write(ios->buffer, bytes, count) != count)
        add_state(ios, STATE_BAD);
}

// `prefix` is the length of a sign or base, which std::internal puts before the padding.
static struct stream *write_padded(struct stream *stream, const char *text, long length,
                                   long prefix) {
    struct ios *ios = ios_of(stream);
    const int adjustment = ios->flags & FORMAT_ADJUSTMENT;
    const long before = adjustment == FORMAT_LEFT       ? length
                        : adjustment == FORMAT_INTERNAL ? prefix
                                                        : 0;
    const char fill = ios->has_fill ? ios->fill : ' ';
    write_bytes(ios, text, before);
    for (long i = length; i < ios->width; i++)
        write_bytes(ios, &fill, 1);
    write_bytes(ios, text + before, length - before);
    ios->width = 0;
    return stream;
}

static struct stream *insert_text(struct stream *stream, const char *text, long length) {
    return write_padded(stream, text, length, 0);
}
EXPORT(insert_text, "_ZSt16__ostream_insert" TRAITS "RSt13basic_ostreamIT_T0_ES6_PKS3_l");

static struct stream *insert_formatted(struct stream *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char text[length + 1];
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const bool has_base = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    return write_padded(stream, text, length, has_base ? 2 : text[0] == '-' || text[0] == '+');
}

static bool is_decimal(int flags) {
    return (flags & FORMAT_BASE) != FORMAT_HEX && (flags & FORMAT_BASE) != FORMAT_OCTAL;
}

static struct stream *insert_unsigned(struct stream *stream, unsigned long value) {
    const int flags = ios_of(stream)->flags;
    if (is_decimal(flags))
        return insert_formatted(stream, "%lu", value);
    const char letter = flags & FORMAT_OCTAL ? 'o' : flags & FORMAT_UPPER_CASE ? 'X' : 'x';
    const char format[] = {'%', flags & FORMAT_SHOW_BASE ? '#' : '-', 'l', letter, '\0'};
    return insert_formatted(stream, format, value);
}
EXPORT(insert_unsigned, INSERT("m") " " INSERT("y"));

// In other bases than ten, a negative number shows the bits of its own type, which are `mask`.
static struct stream *insert_signed(struct stream *stream, long value, unsigned long mask) {
    const int flags = ios_of(stream)->flags;
    return is_decimal(flags)
               ? insert_formatted(stream, flags & FORMAT_SHOW_PLUS ? "%+ld" : "%ld", value)
               : insert_unsigned(stream, value & mask);
}

static struct stream *insert_long(struct stream *stream, long value) {
    return insert_signed(stream, value, ULONG_MAX);
}
EXPORT(insert_long, INSERT("l") " " INSERT("x"));

static struct stream *insert_int(struct stream *stream, int value) {
    return insert_signed(stream, value, UINT_MAX);
}
EXPORT(insert_int, "_ZNSolsEi");

static struct stream *insert_short(struct stream *stream, short value) {
    return insert_signed(stream, value, USHRT_MAX);
}
EXPORT(insert_short, "_ZNSolsEs");

static struct stream *insert_bool(struct stream *stream, bool value) {
    if (!(ios_of(stream)->flags & FORMAT_BOOL_AS_WORD))
        return insert_long(stream, value);
    const char *word = value ? "true" : "false";
    return insert_text(stream, word, (long)strlen(word));
}
EXPORT(insert_bool, INSERT("b"));

static struct stream *insert_pointer(struct stream *stream, const void *pointer) {
    return insert_formatted(stream, "%#lx", (uintptr_t)pointer);
}
EXPORT(insert_pointer, INSERT("PKv"));

enum { LONGEST_FORMAT = sizeof "%+#.*Lg" };

// Writes a format that takes a precision, and returns that.
static int real_format(const struct ios *ios, const char *size, char format[LONGEST_FORMAT]) {
    const int flags = ios->flags;
    const int style = !!(flags & FORMAT_FIXED) + 2 * !!(flags & FORMAT_SCIENTIFIC);
    const char letter = (flags & FORMAT_UPPER_CASE ? "GfEA" : "gfea")[style];
    snprintf(format, LONGEST_FORMAT, "%%%s%s.*%s%c", flags & FORMAT_SHOW_PLUS ? "+" : "",
             flags & FORMAT_SHOW_POINT ? "#" : "", size, letter);
    return letter == 'a' || letter == 'A' ? -1 : (int)ios->precision;
}

static struct stream *insert_double(struct stream *stream, double value) {
    char format[LONGEST_FORMAT];
    return insert_formatted(stream, format, real_format(ios_of(stream), "", format), value);
}
EXPORT(insert_double, INSERT("d"));

static struct stream *insert_long_double(struct stream *stream, long double value) {
    char format[LONGEST_FORMAT];
    return insert_formatted(stream, format, real_format(ios_of(stream), "L", format), value);
}
EXPORT(insert_long_double, INSERT("e"));

static struct stream *write_unformatted(struct stream *stream, const char *bytes, long count) {
    write_bytes(ios_of(stream), bytes, count);
    return stream;
}
EXPORT(write_unformatted, "_ZNSo5writeEPKcl");

static struct stream *put_character(struct stream *stream, char c) {
    return write_unformatted(stream, &c, 1);
}
EXPORT(put_character, "_ZNSo3putEc");

static struct stream *flush_stream(struct stream *stream) {
    struct ios *ios = ios_of(stream);
    if (!ios->state && ios->buffer->table->flush(ios->buffer) == -1)
        add_state(ios, STATE_BAD);
    return stream;
}
EXPORT(flush_stream, "_ZNSo5flushEv");
