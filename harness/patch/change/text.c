#include "harness/patch/change/text.h"

#include <string.h>
#include <xxhash.h>

enum { SHORTEST_KEYED = 4, LONGEST = 4096 };

static bool is_printable(uint8_t byte) {
    return (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\t' || byte == '\r';
}

const char *text_in(const struct node *data, uint32_t offset) {
    if (data->kind != NODE_DATA || data->reference_count)
        return NULL;
    const uint32_t limit = MIN(data->room, offset + LONGEST);
    uint32_t end = offset;
    while (end < limit && is_printable(data->bytes[end]))
        end++;
    return end < limit && data->bytes[end] == 0 ? (const char *)data->bytes + offset : NULL;
}

bool holds_strings(const struct node *data) {
    uint32_t count = 0, length = 0, longest = 0;
    for (uint32_t i = 0; i < data->size; i++) {
        if (data->bytes[i] && !is_printable(data->bytes[i]))
            return false;
        length = data->bytes[i] ? length + 1 : 0;
        count += length == 1;
        longest = MAX(longest, length);
    }
    return longest >= SHORTEST_KEYED || count <= (data->bytes[0] != 0);
}

static const char *without_folders(const char *text) {
    static const char *const suffixes[] = {".cpp", ".c", ".h", ".inc", ".def"};
    const char *slash = strrchr(text, '/');
    for (size_t i = 0; slash && i < G_N_ELEMENTS(suffixes); i++) {
        if (g_str_has_suffix(slash, suffixes[i]))
            return slash + 1;
    }
    return text;
}

bool same_text(const char *one, const char *other) {
    return g_str_equal(without_folders(one), without_folders(other));
}

uint64_t text_key(const struct node *data, uint32_t offset) {
    const char *text = text_in(data, offset);
    if (!text || strlen(text) < SHORTEST_KEYED)
        return 0;
    text = without_folders(text);
    return XXH3_64bits(text, strlen(text));
}
