#include "harness/patch/change/equality.h"

#include "harness/patch/change/text.h"

#include <string.h>
#include <xxhash.h>

enum { POINTER_SIZE = 8, DEEPEST = 200 };

enum verdict { UNKNOWN, UNDER_WAY, SAME, DIFFERENT };
enum extent { UNSEEN, FIRST_STRING, WHOLE }; // How much of a piece of data has been compared.

struct last_comparison {
    uint32_t old;
    enum verdict verdict;
};

struct equality {
    const struct pairing *pairs;
    const program *new, *old;
    struct last_comparison *last; // For each node of the new build.
    uint8_t *seen[SIDE_COUNT];    // enum extent
    unsigned depth;
};

equality *equality_new(const struct pairing *pairs) {
    const program *new = pairs->builds[NEW], *old = pairs->builds[OLD];
    equality *known = g_new(equality, 1);
    *known = (equality){.pairs = pairs,
                        .new = new,
                        .old = old,
                        .last = g_new0(struct last_comparison, new->nodes->len),
                        .seen = {g_malloc0(new->nodes->len), g_malloc0(old->nodes->len)}};
    return known;
}

void equality_free(equality *known) {
    g_free(known->last);
    g_free(known->seen[NEW]);
    g_free(known->seen[OLD]);
    g_free(known);
}

bool was_compared(const equality *known, uint32_t node) {
    return known->last[node].verdict != UNKNOWN;
}

bool was_found_same(const equality *known, uint32_t node) {
    return known->last[node].verdict == SAME;
}

static bool same_references(equality *known, const struct node *a, const struct node *b) {
    if (a->reference_count != b->reference_count)
        return false;
    const struct reference *x = references_of(known->new, a), *y = references_of(known->old, b);
    for (uint32_t i = 0; i < a->reference_count; i++) {
        if (x[i].from - a->address != y[i].from - b->address ||
            !same_target(known, x[i].target, y[i].target))
            return false;
    }
    return true;
}

static uint32_t size_without_padding(const struct node *data, uint32_t from) {
    uint32_t size = data->size;
    while (size > from && data->bytes[size - 1] == 0)
        size--;
    return MAX(size, from);
}

static bool same_bytes_from(const struct node *a, const struct node *b, uint32_t from) {
    const uint32_t size = size_without_padding(a, from);
    return size == size_without_padding(b, from) &&
           memcmp(a->bytes + from, b->bytes + from, size - from) == 0;
}

// Linkers differ in what they leave in a pointer's place.
static bool same_bytes(const equality *known, const struct node *a, const struct node *b) {
    uint32_t from = 0;
    for (uint32_t i = 0; i < a->reference_count; i++) {
        const uint32_t pointer = references_of(known->new, a)[i].from - a->address;
        if (pointer > from && memcmp(a->bytes + from, b->bytes + from, pointer - from) != 0)
            return false;
        from = pointer + POINTER_SIZE;
    }
    return same_bytes_from(a, b, from);
}

static bool same_place_in_code(const equality *known, uint32_t new_address, uint32_t old_address) {
    const uint32_t new = program_function_at(known->new, new_address);
    const uint32_t old = program_function_at(known->old, old_address);
    if (new == NO_NODE || old == NO_NODE)
        return false;
    const struct node *a = node_of(known->new, new), *b = node_of(known->old, old);
    return a->shape == b->shape ? new_address - a->address == old_address - b->address
                                : are_paired(known->pairs, new, old);
}

static const char *text_at_address(const program *build, const struct node *table,
                                   uint32_t address) {
    const uint32_t index = program_node_at(build, address);
    const struct node *node = index == NO_NODE ? table : node_of(build, index);
    return node == table ? NULL : text_in(node, address - node->address);
}

// A jump table, or a table of strings, holds distances from its own start. Returns how many bytes
// at the start of both pieces are such distances, to the same things.
static uint32_t same_distances(const equality *known, const struct node *a, const struct node *b) {
    uint32_t at = 0, x, y;
    for (; at + sizeof x <= MIN(a->size, b->size); at += sizeof x) {
        memcpy(&x, a->bytes + at, sizeof x);
        memcpy(&y, b->bytes + at, sizeof y);
        x += a->address;
        y += b->address;
        // A case that cannot happen leads to the end of its function, or to an empty cold part.
        if (same_place_in_code(known, x, y) || same_place_in_code(known, x - 1, y - 1) ||
            (program_is_between_functions(known->new, x) &&
             program_is_between_functions(known->old, y)))
            continue;
        const char *one = text_at_address(known->new, a, x);
        const char *other = text_at_address(known->old, b, y);
        if (!one || !other || !same_text(one, other) || (at == 0 && !*one))
            break;
    }
    return at;
}

static bool starts_with_same_string(const struct node *a, const struct node *b) {
    const char *one = text_in(a, 0), *other = text_in(b, 0);
    if (!one || !other || !same_text(one, other))
        return false;
    // A symbol tells the true size.
    if (a->name && b->name)
        return a->size == strlen(one) + 1 && b->size == strlen(other) + 1;
    return holds_strings(a) || holds_strings(b);
}

// A reference into the middle of a table, which only one build has, cuts it in that one.
static bool same_but_for_cut(const struct node *a, const struct node *b) {
    const uint32_t size = MAX(a->size, b->size);
    return !(a->name && b->name) && size <= MIN(a->room, b->room) &&
           memcmp(a->bytes, b->bytes, size) == 0;
}

static bool same_data(equality *known, uint32_t new, uint32_t old) {
    const struct node *a = node_of(known->new, new), *b = node_of(known->old, old);
    enum extent extent = WHOLE;
    bool same;
    if (a->reference_count || b->reference_count) {
        same = same_references(known, a, b) && same_bytes(known, a, b);
    } else {
        same = same_bytes_from(a, b, 0) || same_but_for_cut(a, b) ||
               same_bytes_from(a, b, same_distances(known, a, b));
        if (!same && (same = starts_with_same_string(a, b)))
            extent = FIRST_STRING;
    }
    known->seen[NEW][new] = MAX(known->seen[NEW][new], extent);
    known->seen[OLD][old] = MAX(known->seen[OLD][old], extent);
    return same;
}

static bool same_content(equality *known, uint32_t new, uint32_t old) {
    struct last_comparison *last = &known->last[new];
    // A cycle is the same unless something else on it differs.
    if (last->verdict == UNDER_WAY || known->depth == DEEPEST)
        return true;
    if (last->verdict != UNKNOWN && last->old == old)
        return last->verdict == SAME;
    *last = (struct last_comparison){old, UNDER_WAY};
    known->depth++;
    const struct node *a = node_of(known->new, new), *b = node_of(known->old, old);
    const bool same = a->kind == NODE_DATA ? same_data(known, new, old)
                                           : a->shape == b->shape && same_references(known, a, b);
    known->depth--;
    last->verdict = same ? SAME : DIFFERENT;
    return same;
}

bool same_target(equality *known, uint32_t new_address, uint32_t old_address) {
    if ((new_address | old_address) & EXTERNAL)
        return new_address == old_address;
    const uint32_t new = program_node_at(known->new, new_address);
    const uint32_t old = program_node_at(known->old, old_address);
    if (new == NO_NODE || old == NO_NODE)
        return new == old;
    const struct node *a = node_of(known->new, new), *b = node_of(known->old, old);
    if (a->kind != b->kind)
        return false;
    // A cold part jumps back to wherever the rest of its function now is.
    if (a->kind == NODE_FUNCTION)
        return are_paired(known->pairs, new, old) || same_content(known, new, old);
    if (new_address - a->address != old_address - b->address)
        return false;
    if (a->kind == NODE_DATA)
        return same_content(known, new, old);
    return are_paired(known->pairs, new, old) || (known->pairs->partners[NEW][new] == NO_NODE &&
                                                  known->pairs->partners[OLD][old] == NO_NODE);
}

// The sum of a hash of each run of bytes that are not zero.
static uint64_t sum_runs(const uint8_t *bytes, uint32_t from, uint32_t end) {
    uint64_t sum = 0;
    for (uint32_t length; from < end; from += length + 1) {
        length = strnlen((const char *)bytes + from, end - from);
        sum += length ? XXH3_64bits(bytes + from, length) : 0;
    }
    return sum;
}

static uint64_t sum_remaining(const equality *known, enum side side) {
    const program *build = known->pairs->builds[side];
    uint64_t sum = 0;
    for (uint32_t i = build->function_count; i < build->nodes->len; i++) {
        const struct node *node = node_of(build, i);
        if (node->kind != NODE_DATA || known->seen[side][i] == WHOLE)
            continue;
        uint32_t from = known->seen[side][i] == FIRST_STRING ? strlen(text_in(node, 0)) : 0;
        for (uint32_t j = 0; j < node->reference_count; j++) {
            const struct reference pointer = references_of(build, node)[j];
            sum += sum_runs(node->bytes, from, pointer.from - node->address) +
                   target_key(known->pairs, side, pointer.target);
            from = pointer.from - node->address + POINTER_SIZE;
        }
        sum += sum_runs(node->bytes, from, node->size);
    }
    return sum;
}

bool same_remaining_data(const equality *known) {
    return sum_remaining(known, NEW) == sum_remaining(known, OLD);
}
