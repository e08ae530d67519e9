// What std::wstring needs of <wchar.h>.
#include "library/runtime.h"

static size_t wide_length(const wchar_t *text) {
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}
EXPORT(wide_length, "wcslen");

static wchar_t *move_wide(wchar_t *to, const wchar_t *from, size_t count) {
    return memmove(to, from, count * sizeof *to);
}
EXPORT(move_wide, "wmemcpy wmemmove");

static wchar_t *fill_wide(wchar_t *to, wchar_t c, size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] = c;
    return to;
}
EXPORT(fill_wide, "wmemset");

static int compare_wide(const wchar_t *first, const wchar_t *second, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (first[i] != second[i])
            return first[i] < second[i] ? -1 : 1;
    }
    return 0;
}
EXPORT(compare_wide, "wmemcmp");

static const wchar_t *find_wide(const wchar_t *text, wchar_t c, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (text[i] == c)
            return text + i;
    }
    return NULL;
}
EXPORT(find_wide, "wmemchr");
