// Streams of `char`, as libstdc++ lays them out. There is no locale but "C".
#pragma once

#include "library/runtime.h"

#define TRAITS "IcSt11char_traitsIcEE"

enum format_flag {
    FORMAT_BOOL_AS_WORD = 1 << 0,
    FORMAT_DECIMAL = 1 << 1,
    FORMAT_FIXED = 1 << 2,
    FORMAT_HEX = 1 << 3,
    FORMAT_INTERNAL = 1 << 4,
    FORMAT_LEFT = 1 << 5,
    FORMAT_OCTAL = 1 << 6,
    FORMAT_RIGHT = 1 << 7,
    FORMAT_SCIENTIFIC = 1 << 8,
    FORMAT_SHOW_BASE = 1 << 9,
    FORMAT_SHOW_POINT = 1 << 10,
    FORMAT_SHOW_PLUS = 1 << 11,
    FORMAT_SKIP_SPACE = 1 << 12,
    FORMAT_UPPER_CASE = 1 << 14,
    FORMAT_BASE = FORMAT_DECIMAL | FORMAT_HEX | FORMAT_OCTAL,
    FORMAT_ADJUSTMENT = FORMAT_INTERNAL | FORMAT_LEFT | FORMAT_RIGHT,
};

enum stream_state { STATE_BAD = 1, STATE_AT_END = 2, STATE_FAILED = 4 };

struct position {
    long offset, shift_state;
};

// std::streambuf
struct buffer {
    const struct buffer_table *table;
    char *read_start, *read_next, *read_end;
    char *write_start, *write_next, *write_end;
    void *locale;
};

struct buffer_table {
    void *destroy, *destroy_and_delete, *imbue, *set_storage;
    struct position (*seek)(struct buffer *, long offset, int origin, int mode);
    void *seek_to;
    int (*flush)(struct buffer *);
    void *count_available, *read;
    int (*peek)(struct buffer *), (*take)(struct buffer *);
    void *put_back;
    long (*write)(struct buffer *, const char *bytes, long count);
    int (*overflow)(struct buffer *, int c);
};

// std::ios, which starts with std::ios_base.
struct ios {
    const void *table;
    long precision, width;
    int flags, throwing_states, state;
    void *user_data[21];
    void *locale;

    void *tie;
    char fill;
    bool has_fill;
    struct buffer *buffer;
    const void *characters, *number_writer, *number_reader;
};

// std::istream and std::ostream, of which std::ios is a virtual base.
struct stream {
    const long *table;
    long last_count; // In an istream only.
};

struct ios *ios_of(struct stream *stream);
void add_state(struct ios *ios, int state);
