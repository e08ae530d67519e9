// What the interpreter does not model of <string.h> and <strings.h>.
#include "library/c/strings.h"

#include "library/c/characters.h"

int compare_prefixes_in_any_case(const char *first, const char *second, size_t limit) {
    for (size_t i = 0; i < limit; i++) {
        const int order = to_lower((uint8_t)first[i]) - to_lower((uint8_t)second[i]);
        if (order || !first[i])
            return order;
    }
    return 0;
}
EXPORT(compare_prefixes_in_any_case, "strncasecmp");

static int compare_in_any_case(const char *first, const char *second) {
    return compare_prefixes_in_any_case(first, second, SIZE_MAX);
}
EXPORT(compare_in_any_case, "strcasecmp");

static int collate(const char *first, const char *second) {
    return strcmp(first, second);
}
EXPORT(collate, "strcoll");

const char *find_bytes(const char *bytes, size_t size, const char *wanted, size_t wanted_size) {
    for (size_t i = 0; wanted_size <= size - i; i++) {
        if (memcmp(bytes + i, wanted, wanted_size) == 0)
            return bytes + i;
    }
    return NULL;
}
EXPORT(find_bytes, "memmem");

static const char *find_in_any_case(const char *text, const char *wanted) {
    for (const size_t length = strlen(wanted); compare_prefixes_in_any_case(text, wanted, length);
         text++) {
        if (!*text)
            return NULL;
    }
    return text;
}
EXPORT(find_in_any_case, "strcasestr");

static const char *find_byte_or_end(const char *text, int byte) {
    const char *found = strchr(text, byte);
    return found ? found : text + strlen(text);
}
EXPORT(find_byte_or_end, "strchrnul");

static char *copy_through_byte(char *to, const char *from, int byte, size_t size) {
    for (size_t i = 0; i < size; i++) {
        to[i] = from[i];
        if (to[i] == (char)byte)
            return to + i + 1;
    }
    return NULL;
}
EXPORT(copy_through_byte, "memccpy");

static char *next_field(char **rest, const char *separators) {
    char *field = *rest;
    if (!field)
        return NULL;
    char *end = field + strcspn(field, separators);
    *rest = *end ? end + 1 : NULL;
    if (*end)
        *end = '\0';
    return field;
}
EXPORT(next_field, "strsep");

static char *next_token_from(char *text, const char *separators, char **rest) {
    char *start = text ? text : *rest;
    start = start ? start + strspn(start, separators) : NULL;
    *rest = start && *start ? start : NULL;
    return next_field(rest, separators);
}
EXPORT(next_token_from, "strtok_r");

static char *next_token(char *text, const char *separators) {
    static char *rest;
    return next_token_from(text, separators, &rest);
}
EXPORT(next_token, "strtok");
