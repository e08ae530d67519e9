// The base classes of streams, the locale, and std::cin, cout, cerr and clog.
#include "library/cxx/streams.h"

#include "library/c/characters.h"
#include "library/cxx/exceptions.h"

#define IOS "St9basic_ios" TRAITS

enum { DEFAULT_PRECISION = 6, DEFAULT_FLAGS = FORMAT_SKIP_SPACE | FORMAT_DECIMAL };
enum { BASE_OFFSET_INDEX = -3 }; // Of the virtual base's offset, in a stream's virtual table.

// Nothing defines this, so a program that reaches it is `unsupported`.
void other_virtual_function_of_streams(void);
#define OTHER ((void *)other_virtual_function_of_streams)

struct ios *ios_of(struct stream *stream) {
    return (struct ios *)((char *)stream + stream->table[BASE_OFFSET_INDEX]);
}

static void set_state(struct ios *ios, int state) {
    ios->state = state | (ios->buffer ? 0 : STATE_BAD);
    if (ios->state & ios->throwing_states)
        throw_stream_failure("basic_ios::clear");
}
EXPORT(set_state, "_ZN" IOS "5clearESt12_Ios_Iostate");

void add_state(struct ios *ios, int state) {
    set_state(ios, ios->state | state);
}

#define ITSELF(c) (char)(c)
#define EACH_BYTE                                                                                  \
    { FOR_128(ITSELF, 0), FOR_128(ITSELF, 128) }
#define OTHER_ENTRY(position) OTHER

static void *const character_facet_table[] = {FOR_16(OTHER_ENTRY, 0)};

// std::ctype<char>. Its inline members answer from these tables.
static const struct {
    void *const *table;
    void *unused[5];
    const uint16_t *classes;
    bool has_widened;
    char widened[256], narrowed[256];
    bool has_narrowed;
} character_facet = {character_facet_table,
                     {NULL},
                     character_classes + TABLE_ORIGIN,
                     true,
                     EACH_BYTE,
                     EACH_BYTE,
                     true};

static const void *character_facet_of(UNUSED const void *locale) {
    return &character_facet;
}
EXPORT(character_facet_of, "_ZSt9use_facetISt5ctypeIcEERKT_RKSt6locale "
                           "_ZSt15__try_use_facetISt5ctypeIcEEPKT_RKSt6locale");

static void do_nothing(UNUSED void *object) {
}
EXPORT(do_nothing, DESTRUCTORS("St6locale") " " DESTRUCTORS("St8ios_base"));
EXPORT(do_nothing, CONSTRUCTORS("St8ios_base4Init", "v") " " DESTRUCTORS("St8ios_base4Init"));
EXPORT(do_nothing, "_ZNKSt5ctypeIcE13_M_widen_initEv");

static void construct_locale(void **locale) {
    *locale = NULL;
}
EXPORT(construct_locale, CONSTRUCTORS("St6locale", "v"));

static void copy_locale(void **locale, UNUSED const void *original) {
    construct_locale(locale);
}
EXPORT(copy_locale, CONSTRUCTORS("St6locale", "RKS_"));

static void *assign_locale(void *locale, UNUSED const void *original) {
    return locale;
}
EXPORT(assign_locale, "_ZNSt6localeaSERKS_");

static const void *classic_locale(void) {
    static const void *const locale;
    return &locale;
}
EXPORT(classic_locale, "_ZNSt6locale7classicEv");

static void exchange_locale(void **old_locale, UNUSED struct ios *ios, UNUSED const void *locale) {
    construct_locale(old_locale);
}
EXPORT(exchange_locale, "_ZNSt8ios_base5imbueERKSt6locale");

// None can have been registered.
static void run_callbacks(UNUSED struct ios *ios, UNUSED int event) {
}
EXPORT(run_callbacks, "_ZNSt8ios_base17_M_call_callbacksENS_5eventE");
EXPORT(do_nothing, "_ZNSt8ios_base20_M_dispose_callbacksEv");

static const struct type_info ios_base_type = CLASS_TYPE("St8ios_base");
EXPORT(ios_base_type, "_ZTISt8ios_base");

static void construct_ios_base(struct ios *ios) {
    memset(ios, 0, offsetof(struct ios, tie));
}
EXPORT(construct_ios_base, CONSTRUCTORS("St8ios_base", "v"));

static void reset_format(struct ios *ios) {
    ios->precision = DEFAULT_PRECISION;
    ios->width = 0;
    ios->flags = DEFAULT_FLAGS;
}
EXPORT(reset_format, "_ZNSt8ios_base7_M_initEv");

static void move_ios_base(struct ios *ios, const struct ios *from) {
    memcpy(&ios->precision, &from->precision, offsetof(struct ios, tie) - sizeof ios->table);
}
EXPORT(move_ios_base, "_ZNSt8ios_base7_M_moveERS_");

static void swap_ios_bases(struct ios *first, struct ios *second) {
    struct ios spare;
    move_ios_base(&spare, first);
    move_ios_base(first, second);
    move_ios_base(second, &spare);
}
EXPORT(swap_ios_bases, "_ZNSt8ios_base7_M_swapERS_");

static void find_facets(struct ios *ios, UNUSED const void *locale) {
    ios->characters = &character_facet;
    ios->number_writer = ios->number_reader = NULL;
}
EXPORT(find_facets, "_ZN" IOS "15_M_cache_localeERKSt6locale");

static bool synchronize_with_c(UNUSED bool is_wanted) {
    return true;
}
EXPORT(synchronize_with_c, "_ZNSt8ios_base15sync_with_stdioEb");

static struct position fail_to_seek(UNUSED struct buffer *buffer, UNUSED long offset,
                                    UNUSED int origin, UNUSED int mode) {
    return (struct position){-1, 0};
}

static int flush_nothing(UNUSED struct buffer *buffer) {
    return 0;
}

static int read_nothing(UNUSED struct buffer *buffer) {
    return END_OF_FILE;
}

static long write_to_output(UNUSED struct buffer *buffer, const char *bytes, long count) {
    return (long)fwrite(bytes, 1, count, stdout);
}

static long write_nowhere(UNUSED struct buffer *buffer, UNUSED const char *bytes, long count) {
    return count;
}

static int write_one(struct buffer *buffer, int c) {
    const char byte = (char)c;
    buffer->table->write(buffer, &byte, 1);
    return c;
}

#define BUFFER_TABLE(write)                                                                        \
    {                                                                                              \
        OTHER, OTHER, OTHER, OTHER, fail_to_seek, OTHER, flush_nothing, OTHER, OTHER,              \
            read_nothing, read_nothing, OTHER, write, write_one                                    \
    }

static const struct buffer_table output_table = BUFFER_TABLE(write_to_output);
static const struct buffer_table null_table = BUFFER_TABLE(write_nowhere);
static struct buffer output_buffer = {.table = &output_table}, null_buffer = {.table = &null_table};

struct standard_output {
    const long *table;
    struct ios ios;
};

struct standard_input {
    struct stream stream;
    struct ios ios;
};

static const long output_offsets[-BASE_OFFSET_INDEX] = {offsetof(struct standard_output, ios)};
static const long input_offsets[-BASE_OFFSET_INDEX] = {offsetof(struct standard_input, ios)};

#define IOS_OVER(its_buffer)                                                                       \
    {                                                                                              \
        .precision = DEFAULT_PRECISION, .flags = DEFAULT_FLAGS, .fill = ' ', .has_fill = true,     \
        .buffer = &its_buffer, .characters = &character_facet                                      \
    }

static struct standard_output output_stream = {output_offsets - BASE_OFFSET_INDEX,
                                               IOS_OVER(output_buffer)};
EXPORT(output_stream, "_ZSt4cout");

static struct standard_output error_stream = {output_offsets - BASE_OFFSET_INDEX,
                                              IOS_OVER(null_buffer)};
EXPORT(error_stream, "_ZSt4cerr _ZSt4clog");

static struct standard_input input_stream = {{input_offsets - BASE_OFFSET_INDEX, 0},
                                             IOS_OVER(null_buffer)};
EXPORT(input_stream, "_ZSt3cin");
