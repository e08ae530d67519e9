// Finds the keys that occur just once in each of two lists.
#pragma once

#include <glib.h>
#include <stdint.h>

enum side { NEW, OLD, SIDE_COUNT };

struct key_slot {
    uint64_t key;
    uint32_t count[SIDE_COUNT];
    uint32_t item[SIDE_COUNT]; // The last that was added.
};

typedef struct key_table {
    struct key_slot *slots;
    size_t mask;
} key_table;

// For at most that many keys, which are hashes.
static inline key_table key_table_new(size_t count) {
    const size_t size = (size_t)1 << g_bit_storage(count + count / 4 + 1);
    return (key_table){g_new0(struct key_slot, size), size - 1};
}

static inline void key_table_clear(key_table *table) {
    g_free(table->slots);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(key_table, key_table_clear)

// Its counts are 0 for a key that was never added.
static inline struct key_slot *key_slot(const key_table *table, uint64_t key) {
    size_t at = (key >> 1) & table->mask;
    while (table->slots[at].key && table->slots[at].key != (key | 1))
        at = (at + 1) & table->mask;
    return &table->slots[at];
}

static inline struct key_slot *key_add(key_table *table, uint64_t key, enum side side,
                                       uint32_t item) {
    struct key_slot *slot = key_slot(table, key);
    slot->key = key | 1;
    slot->count[side]++;
    slot->item[side] = item;
    return slot;
}

static inline gboolean key_is_unique(const struct key_slot *slot) {
    return slot->count[NEW] == 1 && slot->count[OLD] == 1;
}

static inline uint64_t key_mix(uint64_t key, uint64_t value) {
    key = (key ^ value) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    return key ^ key >> 32;
}
