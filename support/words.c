#include "support/words.h"

#include <string.h>

static bool matches(const char *word, size_t length, const char *pattern, size_t size) {
    const bool any_start = pattern[0] == '*';
    const bool any_end = size > 1 && pattern[size - 1] == '*';
    pattern += any_start;
    size -= any_start + any_end;
    if (any_start && any_end)
        return memmem(word, length, pattern, size) != NULL;
    return (any_start || any_end ? length >= size : length == size) &&
           memcmp(any_start ? word + length - size : word, pattern, size) == 0;
}

bool word_is_among(const char *word, const char *patterns) {
    const size_t length = strlen(word);
    for (const char *at = patterns; *(at += strspn(at, " "));) {
        const size_t size = strcspn(at, " ");
        if (matches(word, length, at, size))
            return true;
        at += size;
    }
    return false;
}
