// operator>> for text and numbers, and the other readers that libstdc++'s headers leave out.
#include "library/c/characters.h"
#include "library/c/numbers.h"
#include "library/cxx/streams.h"
#include "library/cxx/string.h"

#include <float.h>

#define EXTRACT(letter) "_ZNSi10_M_extractI" letter "EERSiRT_"
#define INTO_STRING                                                                                \
    "IcSt11char_traitsIcESaIcEERSt13basic_istreamIT_T0_ES7_RNSt7__cxx1112basic_stringIS4_S5_T1_EE"

enum { LONGEST_NUMBER = 511 };

struct reader {
    struct ios *ios;
    int state; // To be added to the stream's when the reading ends.
    size_t length;
    char text[LONGEST_NUMBER + 1]; // What has been accepted of a number.
};

static int peek(struct reader *reader) {
    struct buffer *buffer = reader->ios->buffer;
    const int c = buffer->read_next != buffer->read_end ? (uint8_t)*buffer->read_next
                                                        : buffer->table->peek(buffer);
    reader->state |= c == END_OF_FILE ? STATE_AT_END : 0;
    return c;
}

static char take(struct reader *reader) {
    struct buffer *buffer = reader->ios->buffer;
    return buffer->read_next != buffer->read_end ? *buffer->read_next++
                                                 : (char)buffer->table->take(buffer);
}

static bool is_at(struct reader *reader, int wanted) {
    return peek(reader) == wanted;
}

// Whether there is anything to read.
static bool begin(struct reader *reader, struct stream *stream, bool is_formatted) {
    reader->ios = ios_of(stream);
    reader->state = reader->ios->state;
    reader->length = 0;
    reader->text[0] = '\0';
    const bool skips = is_formatted && reader->ios->flags & FORMAT_SKIP_SPACE;
    while (!reader->state && skips && is_space(peek(reader)))
        take(reader);
    if (!reader->state)
        return true;
    add_state(reader->ios, reader->state | STATE_FAILED);
    return false;
}

static struct stream *finish(struct reader *reader, struct stream *stream, bool has_succeeded) {
    add_state(reader->ios, reader->state | (has_succeeded ? 0 : STATE_FAILED));
    return stream;
}

static void keep(struct reader *reader) {
    reader->text[reader->length++] = take(reader);
    reader->text[reader->length] = '\0';
}

static bool accept(struct reader *reader, const char *characters) {
    const int c = peek(reader);
    const bool is_accepted = c > 0 && reader->length < LONGEST_NUMBER && strchr(characters, c);
    if (is_accepted)
        keep(reader);
    return is_accepted;
}

static void accept_digits(struct reader *reader, int base) {
    while (reader->length < LONGEST_NUMBER && digit_value(peek(reader)) < base)
        keep(reader);
}

// A value beyond the type's range gives the nearer limit, and fails.
static bool read_integer(struct reader *reader, long least, unsigned long most, uint64_t *value) {
    const int flags = reader->ios->flags & FORMAT_BASE;
    int base = flags == FORMAT_HEX ? 16 : flags == FORMAT_OCTAL ? 8 : flags ? 10 : 0;
    accept(reader, "+-");
    if ((!base || base == 16) && accept(reader, "0"))
        base = accept(reader, "xX") || base ? 16 : 8;
    accept_digits(reader, base ? base : 10);
    struct parsed_integer parsed;
    const char *end;
    parse_integer(reader->text, &end, base, &parsed);
    const bool is_below = parsed.is_negative && least;
    const bool fits = !parsed.overflows && parsed.magnitude <= (is_below ? -(uint64_t)least : most);
    const uint64_t limit = is_below ? (uint64_t)least : most;
    *value = !fits ? limit : parsed.is_negative ? -parsed.magnitude : parsed.magnitude;
    return fits && reader->length && !*end;
}

#define EXTRACT_INTEGER(name, type, least, most, symbols)                                          \
    static struct stream *name(struct stream *stream, type *to) {                                  \
        struct reader reader;                                                                      \
        uint64_t value;                                                                            \
        if (!begin(&reader, stream, true))                                                         \
            return stream;                                                                         \
        const bool has_succeeded = read_integer(&reader, least, most, &value);                     \
        *to = (type)value;                                                                         \
        return finish(&reader, stream, has_succeeded);                                             \
    }                                                                                              \
    EXPORT(name, symbols)

EXTRACT_INTEGER(extract_short, short, SHRT_MIN, SHRT_MAX, "_ZNSirsERs");
EXTRACT_INTEGER(extract_int, int, INT_MIN, INT_MAX, "_ZNSirsERi");
EXTRACT_INTEGER(extract_long, long, LONG_MIN, LONG_MAX, EXTRACT("l") " " EXTRACT("x"));
EXTRACT_INTEGER(extract_unsigned_short, unsigned short, 0, USHRT_MAX, EXTRACT("t"));
EXTRACT_INTEGER(extract_unsigned, unsigned, 0, UINT_MAX, EXTRACT("j"));
EXTRACT_INTEGER(extract_unsigned_long, unsigned long, 0, ULONG_MAX, EXTRACT("m") " " EXTRACT("y"));

static struct stream *extract_bool(struct stream *stream, bool *to) {
    struct reader reader;
    if (!begin(&reader, stream, true))
        return stream;
    if (!(reader.ios->flags & FORMAT_BOOL_AS_WORD)) {
        uint64_t value;
        const bool has_succeeded = read_integer(&reader, LONG_MIN, LONG_MAX, &value);
        *to = value;
        return finish(&reader, stream, has_succeeded && value <= 1);
    }
    const bool is_true = is_at(&reader, 't');
    const char *rest = is_true ? "true" : "false";
    for (; *rest && is_at(&reader, *rest); rest++)
        take(&reader);
    *to = is_true && !*rest;
    return finish(&reader, stream, !*rest);
}
EXPORT(extract_bool, EXTRACT("b"));

static bool read_real(struct reader *reader, quad most, quad *value) {
    accept(reader, "+-");
    accept_digits(reader, 10);
    if (accept(reader, "."))
        accept_digits(reader, 10);
    if (reader->text[strcspn(reader->text, "0123456789")] && accept(reader, "eE")) {
        accept(reader, "+-");
        accept_digits(reader, 10);
    }
    const char *end;
    const quad read = parse_real(reader->text, &end);
    *value = *end ? 0 : read > most ? most : read < -most ? -most : read;
    return reader->length && !*end && *value == read;
}

#define EXTRACT_REAL(name, type, most, symbol)                                                     \
    static struct stream *name(struct stream *stream, type *to) {                                  \
        struct reader reader;                                                                      \
        quad value;                                                                                \
        if (!begin(&reader, stream, true))                                                         \
            return stream;                                                                         \
        const bool has_succeeded = read_real(&reader, most, &value);                               \
        *to = (type)value;                                                                         \
        return finish(&reader, stream, has_succeeded);                                             \
    }                                                                                              \
    EXPORT(name, symbol)

EXTRACT_REAL(extract_float, float, FLT_MAX, EXTRACT("f"));
EXTRACT_REAL(extract_double, double, DBL_MAX, EXTRACT("d"));
EXTRACT_REAL(extract_long_double, long double, LDBL_MAX, EXTRACT("e"));

// The stream's width, where it sets a lower limit. It counts for one read.
static long take_width(struct ios *ios, long limit) {
    const long width = ios->width;
    ios->width = 0;
    return width > 0 && width < limit ? width : limit;
}

static bool is_in_word(struct reader *reader) {
    return !is_at(reader, END_OF_FILE) && !is_space(peek(reader));
}

static struct stream *extract_string(struct stream *stream, struct string *word) {
    struct reader reader;
    if (!begin(&reader, stream, true))
        return stream;
    string_clear(word);
    for (long room = take_width(reader.ios, LONG_MAX); room && is_in_word(&reader); room--)
        string_push(word, take(&reader));
    return finish(&reader, stream, word->length);
}
EXPORT(extract_string, "_ZStrs" INTO_STRING);

static void extract_characters(struct stream *stream, char *word, long size) {
    struct reader reader;
    if (!begin(&reader, stream, true))
        return;
    long length = 0;
    for (size = take_width(reader.ios, size); length < size - 1 && is_in_word(&reader); length++)
        word[length] = take(&reader);
    word[length] = '\0';
    finish(&reader, stream, length);
}
EXPORT(extract_characters, "_ZSt17__istream_extractRSiPcl");

static bool is_in_line(struct reader *reader, int delimiter) {
    return !is_at(reader, END_OF_FILE) && !is_at(reader, delimiter);
}

static bool take_delimiter(struct reader *reader, int delimiter) {
    const bool is_there = !is_at(reader, END_OF_FILE) && is_at(reader, delimiter);
    if (is_there)
        take(reader);
    return is_there;
}

static struct stream *read_line_into_string(struct stream *stream, struct string *line,
                                            char delimiter) {
    struct reader reader;
    if (!begin(&reader, stream, false))
        return stream;
    string_clear(line);
    while (is_in_line(&reader, (uint8_t)delimiter))
        string_push(line, take(&reader));
    const bool has_ended = take_delimiter(&reader, (uint8_t)delimiter);
    return finish(&reader, stream, has_ended || line->length);
}
EXPORT(read_line_into_string, "_ZSt7getline" INTO_STRING "S4_");

static struct stream *read_line_into_array(struct stream *stream, char *line, long size,
                                           char delimiter) {
    struct reader reader;
    long length = stream->last_count = 0;
    if (size > 0)
        *line = '\0';
    if (!begin(&reader, stream, false))
        return stream;
    while (length < size - 1 && is_in_line(&reader, (uint8_t)delimiter)) {
        line[length++] = take(&reader);
        line[length] = '\0';
    }
    const bool has_ended = take_delimiter(&reader, (uint8_t)delimiter);
    stream->last_count = length + has_ended;
    return finish(&reader, stream, has_ended || (length && reader.state));
}
EXPORT(read_line_into_array, "_ZNSi7getlineEPclc");

static struct stream *skip_through(struct stream *stream, long count, int delimiter) {
    struct reader reader;
    stream->last_count = 0;
    if (!begin(&reader, stream, false))
        return stream;
    for (; stream->last_count < count && is_in_line(&reader, delimiter); stream->last_count++)
        take(&reader);
    if (stream->last_count < count)
        stream->last_count += take_delimiter(&reader, delimiter);
    return finish(&reader, stream, true);
}
EXPORT(skip_through, "_ZNSi6ignoreEli");

static struct stream *skip_characters(struct stream *stream, long count) {
    return skip_through(stream, count, END_OF_FILE);
}
EXPORT(skip_characters, "_ZNSi6ignoreEl");

static long copy_buffer(struct buffer *from, struct buffer *to, bool *has_reached_end) {
    struct ios ios = {.buffer = from};
    struct reader reader = {.ios = &ios};
    long count = 0;
    for (; !is_at(&reader, END_OF_FILE); count++) {
        const char c = (char)peek(&reader);
        if (to->table->write(to, &c, 1) != 1)
            break;
        take(&reader);
    }
    *has_reached_end = reader.state;
    return count;
}
EXPORT(copy_buffer, "_ZSt21__copy_streambufs_eof" TRAITS "lPSt15basic_streambufIT_T0_ES6_Rb");
