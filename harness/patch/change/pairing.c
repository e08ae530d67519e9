#include "harness/patch/change/pairing.h"

#include "harness/patch/change/text.h"

#include <string.h>
#include <xxhash.h>

// Stronger evidence is used up first.
enum evidence { SAME_SHAPE, ANY_SHAPE };

struct search {
    struct pairing *pairs;
    GArray *found; // The new build's nodes (uint32_t), as they were paired.
    unsigned followed;
};

void pairing_init(struct pairing *pairs, program *new, program *old) {
    *pairs = (struct pairing){.builds = {new, old}};
    for (enum side side = NEW; side < SIDE_COUNT; side++) {
        const size_t size = (pairs->builds[side]->nodes->len + 1) * sizeof(uint32_t);
        pairs->partners[side] = memset(g_malloc(size), 0xff, size);
    }
}

void pairing_clear(struct pairing *pairs) {
    g_clear_pointer(&pairs->partners[NEW], g_free);
    g_clear_pointer(&pairs->partners[OLD], g_free);
}

void pair_in_place(struct pairing *pairs) {
    for (uint32_t i = 0; i < pairs->builds[NEW]->nodes->len; i++)
        pairs->partners[NEW][i] = pairs->partners[OLD][i] = i;
}

bool are_paired(const struct pairing *pairs, uint32_t new, uint32_t old) {
    return pairs->partners[NEW][new] == old || pairs->partners[OLD][old] == new;
}

uint64_t target_key(const struct pairing *pairs, enum side side, uint32_t target) {
    const program *build = pairs->builds[side];
    const uint32_t index = program_node_at(build, target);
    if (index == NO_NODE)
        return target & EXTERNAL ? target : 0;
    const struct node *node = node_of(build, index);
    if (node->kind != NODE_FUNCTION)
        return text_key(node, target - node->address);
    const uint32_t partner = pairs->partners[side][index];
    if (partner == NO_NODE)
        return node->shape;
    return key_mix(0, side == OLD ? partner : pairs->partners[OLD][partner]);
}

static void join(struct search *search, uint32_t new, uint32_t old) {
    uint32_t **partners = search->pairs->partners;
    if (partners[NEW][new] == NO_NODE) {
        partners[NEW][new] = old;
        g_array_append_val(search->found, new);
    }
    if (partners[OLD][old] == NO_NODE)
        partners[OLD][old] = new;
}

static bool join_if_free(struct search *search, uint32_t new, uint32_t old,
                         enum evidence evidence) {
    const struct pairing *pairs = search->pairs;
    if (new == NO_NODE || old == NO_NODE || pairs->partners[NEW][new] != NO_NODE ||
        pairs->partners[OLD][old] != NO_NODE)
        return false;
    const struct node *a = node_of(pairs->builds[NEW], new), *b = node_of(pairs->builds[OLD], old);
    if (a->kind != b->kind || (evidence == SAME_SHAPE && a->shape != b->shape))
        return false;
    join(search, new, old);
    return true;
}

static void join_unique(struct search *search, const key_table *table) {
    for (const struct key_slot *it = table->slots; it <= table->slots + table->mask; it++) {
        if (key_is_unique(it) && node_of(search->pairs->builds[NEW], it->item[NEW])->kind ==
                                     node_of(search->pairs->builds[OLD], it->item[OLD])->kind)
            join(search, it->item[NEW], it->item[OLD]);
    }
}

static void pair_by_name(struct search *search) {
    program **builds = search->pairs->builds;
    g_auto(key_table) table = key_table_new(builds[NEW]->names->len + builds[OLD]->names->len);
    for (enum side side = NEW; side < SIDE_COUNT; side++) {
        for (unsigned i = 0; i < builds[side]->names->len; i++) {
            const struct named_node *it = &g_array_index(builds[side]->names, struct named_node, i);
            // Compilers number their own tables, as in CSWTCH.12.
            if (it->node < builds[side]->function_count || !strchr(it->name, '.'))
                key_add(&table, XXH3_64bits(it->name, strlen(it->name)), side, it->node);
        }
    }
    join_unique(search, &table);
}

static uint64_t shape_key(const struct pairing *pairs, enum side side, uint32_t function) {
    return node_of(pairs->builds[side], function)->shape;
}

static uint64_t content_key(const struct pairing *pairs, enum side side, uint32_t function) {
    const struct node *node = node_of(pairs->builds[side], function);
    const struct reference *references = references_of(pairs->builds[side], node);
    uint64_t key = node->shape;
    for (uint32_t i = 0; i < node->reference_count; i++)
        key = key_mix(key, target_key(pairs, side, references[i].target));
    return key;
}

static void pair_by_key(struct search *search,
                        uint64_t (*key_of)(const struct pairing *, enum side, uint32_t)) {
    const struct pairing *pairs = search->pairs;
    size_t count = 0;
    for (enum side side = NEW; side < SIDE_COUNT; side++) {
        for (uint32_t i = 0; i < pairs->builds[side]->function_count; i++)
            count += pairs->partners[side][i] == NO_NODE;
    }
    g_auto(key_table) table = key_table_new(count);
    for (enum side side = NEW; side < SIDE_COUNT; side++) {
        for (uint32_t i = 0; i < pairs->builds[side]->function_count; i++) {
            if (pairs->partners[side][i] == NO_NODE)
                key_add(&table, key_of(pairs, side, i), side, i);
        }
    }
    join_unique(search, &table);
}

// Where a pair has the same shape, what one refers to goes with what the other does.
static void follow_references(struct search *search, enum evidence evidence) {
    const program *new = search->pairs->builds[NEW], *old = search->pairs->builds[OLD];
    while (search->followed < search->found->len) {
        const uint32_t index = g_array_index(search->found, uint32_t, search->followed++);
        const struct node *a = node_of(new, index);
        const struct node *b = node_of(old, search->pairs->partners[NEW][index]);
        if (a->shape != b->shape || a->reference_count != b->reference_count)
            continue;
        for (uint32_t i = 0; i < a->reference_count; i++) {
            const uint32_t target = program_node_at(new, references_of(new, a)[i].target);
            if (target != NO_NODE && search->pairs->partners[NEW][target] == NO_NODE)
                join_if_free(search, target, program_node_at(old, references_of(old, b)[i].target),
                             evidence);
        }
    }
}

static void pair_next(struct search *search, uint32_t new, int direction, enum evidence evidence) {
    const struct pairing *pairs = search->pairs;
    const uint32_t old = pairs->partners[NEW][new];
    if (old == NO_NODE || new + direction >= pairs->builds[NEW]->function_count ||
        old + direction >= pairs->builds[OLD]->function_count)
        return;
    const struct node *a = node_of(pairs->builds[NEW], new + direction);
    const struct node *b = node_of(pairs->builds[OLD], old + direction);
    // Order alone is no reason to pair two names, or very different sizes.
    if (evidence == SAME_SHAPE ||
        (!(a->name && b->name) && a->size / 2 <= b->size && b->size / 2 <= a->size))
        join_if_free(search, new + direction, old + direction, evidence);
}

static void pair_by_order(struct search *search, enum evidence evidence) {
    const uint32_t count = search->pairs->builds[NEW]->function_count;
    for (uint32_t i = 0; i < count; i++)
        pair_next(search, i, 1, evidence);
    for (uint32_t i = count; i-- > 0;)
        pair_next(search, i, -1, evidence);
}

void pair_moved(struct pairing *pairs) {
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(uint32_t));
    struct search search = {pairs, found, 0};
    pair_by_name(&search);
    pair_by_key(&search, shape_key);
    follow_references(&search, SAME_SHAPE);
    pair_by_key(&search, content_key);
    follow_references(&search, SAME_SHAPE);
    pair_by_order(&search, SAME_SHAPE);

    search.followed = 0;
    follow_references(&search, ANY_SHAPE);
    pair_by_order(&search, ANY_SHAPE);
    follow_references(&search, ANY_SHAPE);
}
