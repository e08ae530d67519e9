// The arithmetic of x86-64 relocations (psABI, "Relocation Types").
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// A symbol's entry in the global offset table. For a thread-local one, the loader's
// __tls_get_addr takes the entry and returns `address`.
struct got_entry {
    uint64_t address;
    int64_t thread_offset;
};

struct relocation {
    unsigned type;
    char *place;
    int64_t addend;
    uint64_t symbol_size;
    const struct got_entry *entry;
    const struct got_entry *table;       // Its first entry.
    const struct got_entry *thread_data; // The entry for the start of all thread-local data.
};

bool relocate(const struct relocation *relocation, GError **error);
