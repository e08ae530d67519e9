// The members of std::string that are not inline. Source code gets them from the headers, but IR
// that was compiled elsewhere calls them.
#include "library/cxx/string.h"

#include "library/c/strings.h"
#include "library/cxx/memory.h"

#define MEMBER(name) "_ZN" STRING name
#define CONST_MEMBER(name) "_ZNK" STRING name
#define NO_POSITION SIZE_MAX

// The header orders pointers into different objects, which has no fixed answer.
#define LIES_OUTSIDE(name, type, letters)                                                          \
    static bool name(const struct string *string, const void *text) {                              \
        return (uintptr_t)text - (uintptr_t)string->bytes > string->length * sizeof(type);         \
    }                                                                                              \
    EXPORT(name, "_ZNKSt7__cxx1112basic_stringI" letters "St11char_traitsI" letters "ESaI" letters \
                 "EE11_M_disjunctEPK" letters)

LIES_OUTSIDE(lies_outside, char, "c");
LIES_OUTSIDE(lies_outside_utf8, char, "Du");
LIES_OUTSIDE(lies_outside_utf16, uint16_t, "Ds");
LIES_OUTSIDE(lies_outside_utf32, uint32_t, "Di");
LIES_OUTSIDE(lies_outside_wide, wchar_t, "w");

static bool is_local(const struct string *string) {
    return string->bytes == string->local;
}

static size_t capacity_of(const struct string *string) {
    return is_local(string) ? sizeof string->local - 1 : string->capacity;
}

static void set_length(struct string *string, size_t length) {
    string->length = length;
    string->bytes[length] = '\0';
}

static char *allocate_text(UNUSED struct string *string, size_t *capacity, size_t old_capacity) {
    if (*capacity > old_capacity && *capacity < 2 * old_capacity)
        *capacity = 2 * old_capacity;
    return operator_new(*capacity + 1);
}
EXPORT_IN(compiled, allocate_text, MEMBER("9_M_createERmm"));

static void adopt_text(struct string *string, char *bytes, size_t capacity) {
    if (!is_local(string))
        operator_delete(string->bytes);
    string->bytes = bytes;
    string->capacity = capacity;
}

// Moves to a larger block, with `added` bytes of `text`, if any, in place of `removed`.
static void regrow(struct string *string, size_t at, size_t removed, const char *text,
                   size_t added) {
    size_t capacity = string->length - removed + added;
    char *bytes = allocate_text(string, &capacity, capacity_of(string));
    memcpy(bytes, string->bytes, at);
    if (text)
        memcpy(bytes + at, text, added);
    memcpy(bytes + at + added, string->bytes + at + removed, string->length - at - removed);
    adopt_text(string, bytes, capacity);
}
EXPORT_IN(compiled, regrow, MEMBER("9_M_mutateEmmPKcm"));

// Returns the gap, for the caller to fill.
static char *open_gap(struct string *string, size_t at, size_t removed, size_t added) {
    const size_t length = string->length - removed + added;
    if (length > capacity_of(string))
        regrow(string, at, removed, NULL, added);
    else
        memmove(string->bytes + at + added, string->bytes + at + removed, length - at - added);
    set_length(string, length);
    return string->bytes + at;
}

static struct string *replace_text(struct string *string, size_t at, size_t removed,
                                   const char *text, size_t added) {
    char *copy = added && !lies_outside(string, text) ? memcpy(malloc(added), text, added) : NULL;
    char *gap = open_gap(string, at, removed, added);
    if (added)
        memcpy(gap, copy ? copy : text, added);
    free(copy);
    return string;
}
EXPORT_IN(compiled, replace_text, MEMBER("10_M_replaceEmmPKcm"));

static struct string *replace_by_run(struct string *string, size_t at, size_t removed, size_t count,
                                     char c) {
    memset(open_gap(string, at, removed, count), c, count);
    return string;
}
EXPORT_IN(compiled, replace_by_run, MEMBER("14_M_replace_auxEmmmc"));

static struct string *append_text(struct string *string, const char *text, size_t length) {
    return replace_text(string, string->length, 0, text, length);
}
EXPORT_IN(compiled, append_text, MEMBER("9_M_appendEPKcm"));

static void assign_string(struct string *string, const struct string *other) {
    replace_text(string, 0, string->length, other->bytes, other->length);
}
EXPORT_IN(compiled, assign_string, MEMBER("9_M_assignERKS4_"));

static void erase_text(struct string *string, size_t at, size_t count) {
    open_gap(string, at, count, 0);
}
EXPORT_IN(compiled, erase_text, MEMBER("8_M_eraseEmm"));

static void reserve_text(struct string *string, size_t capacity) {
    if (capacity <= capacity_of(string))
        return;
    char *bytes = allocate_text(string, &capacity, capacity_of(string));
    adopt_text(string, memcpy(bytes, string->bytes, string->length + 1), capacity);
}
EXPORT_IN(compiled, reserve_text, MEMBER("7reserveEm"));

static void resize_string(struct string *string, size_t length, char c) {
    if (length > string->length)
        replace_by_run(string, string->length, 0, length - string->length, c);
    set_length(string, length);
}
EXPORT_IN(compiled, resize_string, MEMBER("6resizeEmc"));

static void construct_run(struct string *string, size_t count, char c) {
    if (count > capacity_of(string))
        adopt_text(string, operator_new(count + 1), count);
    memset(string->bytes, c, count);
    set_length(string, count);
}
EXPORT_IN(compiled, construct_run, MEMBER("12_M_constructEmc"));

static void move_string(struct string *to, const struct string *from) {
    *to = *from;
    to->bytes = is_local(from) ? to->local : from->bytes;
}

static void swap_strings(struct string *first, struct string *second) {
    struct string spare;
    move_string(&spare, first);
    move_string(first, second);
    move_string(second, &spare);
}
EXPORT_IN(compiled, swap_strings, MEMBER("4swapERS4_"));

static size_t find_text(const struct string *string, const char *text, size_t from, size_t length) {
    const char *found = from <= string->length
                            ? find_bytes(string->bytes + from, string->length - from, text, length)
                            : NULL;
    return found ? (size_t)(found - string->bytes) : NO_POSITION;
}
EXPORT_IN(compiled, find_text, CONST_MEMBER("4findEPKcmm"));

static size_t find_character(const struct string *string, char c, size_t from) {
    return find_text(string, &c, from, 1);
}
EXPORT_IN(compiled, find_character, CONST_MEMBER("4findEcm"));

static size_t find_last_text(const struct string *string, const char *text, size_t from,
                             size_t length) {
    if (length > string->length)
        return NO_POSITION;
    size_t at = from < string->length - length ? from : string->length - length;
    while (at != NO_POSITION && memcmp(string->bytes + at, text, length) != 0)
        at--;
    return at;
}
EXPORT_IN(compiled, find_last_text, CONST_MEMBER("5rfindEPKcmm"));

static size_t find_last_character(const struct string *string, char c, size_t from) {
    return find_last_text(string, &c, from, 1);
}
EXPORT_IN(compiled, find_last_character, CONST_MEMBER("5rfindEcm"));

static bool is_among(char c, const char *set, size_t count) {
    return find_bytes(set, count, &c, 1) != NULL;
}

#define FIND_IN_SET(name, step, is_wanted, symbol)                                                 \
    static size_t name(const struct string *string, const char *set, size_t at, size_t count) {    \
        if ((step) < 0 && at >= string->length)                                                    \
            at = string->length - 1;                                                               \
        while (at < string->length && is_among(string->bytes[at], set, count) != is_wanted)        \
            at += (step);                                                                          \
        return at < string->length ? at : NO_POSITION;                                             \
    }                                                                                              \
    EXPORT_IN(compiled, name, CONST_MEMBER(symbol "EPKcmm"))

FIND_IN_SET(find_first_of, 1, true, "13find_first_of");
FIND_IN_SET(find_first_not_of, 1, false, "17find_first_not_of");
FIND_IN_SET(find_last_of, -1, true, "12find_last_of");
FIND_IN_SET(find_last_not_of, -1, false, "16find_last_not_of");

static int compare_with_text(const struct string *string, const char *text) {
    const size_t length = strlen(text);
    const int order =
        memcmp(string->bytes, text, length < string->length ? length : string->length);
    return order ? order : (int)(string->length - length);
}
EXPORT_IN(compiled, compare_with_text, CONST_MEMBER("7compareEPKc"));

void string_clear(struct string *string) {
    set_length(string, 0);
}

void string_push(struct string *string, char c) {
    *open_gap(string, string->length, 0, 1) = c;
}
