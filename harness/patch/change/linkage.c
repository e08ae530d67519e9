#include "harness/patch/change/linkage.h"

#include "harness/code/image.h"
#include "harness/code/x86.h"

#include <string.h>
#include <xxhash.h>

enum { PACKED_RELOCATIONS = 19, ENDBR64 = 0x011e, PLT_ALIGNMENT = 8 };

struct linkage {
    GArray *pointers;        // struct reference
    GArray *indirect;        // struct code_range: each PLT and GOT, in order.
    GHashTable *targets;     // From an address in those.
    GHashTable *definitions; // From a name to its address, where there are several files.
    bool with_data;
};

uint32_t external_target(const char *name) {
    return (uint32_t)XXH3_64bits(name, strlen(name)) | EXTERNAL;
}

bool is_plt(const elf_file *file, const Elf64_Shdr *section) {
    return section->sh_type == SHT_PROGBITS &&
           g_str_has_prefix(elf_section_name(file, section), ".plt");
}

static bool is_indirect(const linkage *links, uint32_t address) {
    const struct code_range *ranges = (const void *)links->indirect->data;
    unsigned low = 0, high = links->indirect->len;
    while (low < high) {
        const unsigned middle = (low + high) / 2;
        if (address < ranges[middle].start)
            high = middle;
        else if (address >= ranges[middle].end)
            low = middle + 1;
        else
            return true;
    }
    return false;
}

uint32_t linkage_target(const linkage *links, uint32_t address) {
    if (!is_indirect(links, address))
        return address;
    const void *target = g_hash_table_lookup(links->targets, GUINT_TO_POINTER(address));
    return target ? GPOINTER_TO_UINT(target) : EXTERNAL;
}

static void add_pointer(linkage *links, uint32_t from, uint32_t target) {
    const struct reference pointer = {from, target};
    if (is_indirect(links, from))
        g_hash_table_insert(links->targets, GUINT_TO_POINTER(from), GUINT_TO_POINTER(target));
    else if (links->with_data)
        g_array_append_val(links->pointers, pointer);
}

static uint32_t relocation_target(const linkage *links, const struct placed_file *placed,
                                  const struct elf_symbols *symbols, const Elf64_Rela *relocation) {
    const unsigned type = ELF64_R_TYPE(relocation->r_info), index = ELF64_R_SYM(relocation->r_info);
    if (type == R_X86_64_RELATIVE || type == R_X86_64_IRELATIVE)
        return placed->base + relocation->r_addend;
    if (index == 0 || index >= symbols->count)
        return EXTERNAL;
    const Elf64_Sym *symbol = &symbols->table[index];
    if (symbol->st_shndx && ELF64_ST_TYPE(symbol->st_info) != STT_TLS)
        return placed->base + symbol->st_value + relocation->r_addend;
    const char *name = elf_symbol_name(symbols, symbol);
    const void *address = g_hash_table_lookup(links->definitions, name);
    return address ? GPOINTER_TO_UINT(address) + relocation->r_addend : external_target(name);
}

// A packed relocation has its addend in place.
static void add_packed_pointer(linkage *links, const struct placed_file *placed, uint64_t address) {
    FOR_EACH_SECTION(it, placed->file) {
        uint64_t target;
        if (!(it->sh_flags & SHF_WRITE) || it->sh_type == SHT_NOBITS || address < it->sh_addr ||
            address + sizeof target > it->sh_addr + it->sh_size)
            continue;
        memcpy(&target, placed->file->bytes + it->sh_offset + address - it->sh_addr, sizeof target);
        add_pointer(links, placed->base + address, placed->base + target);
    }
}

// SHT_RELR: an even word is an address, and an odd one has a bit for each of the next 63 words.
static void add_packed(linkage *links, const struct placed_file *placed, const uint64_t *words,
                       size_t count) {
    uint64_t next = 0;
    for (size_t i = 0; i < count; i++) {
        const bool is_bitmap = words[i] & 1;
        const uint64_t first = is_bitmap ? next : words[i];
        for (uint64_t bits = is_bitmap ? words[i] >> 1 : 1; bits; bits &= bits - 1)
            add_packed_pointer(links, placed, first + __builtin_ctzll(bits) * sizeof *words);
        next = first + (is_bitmap ? 63 : 1) * sizeof *words;
    }
}

static void add_relocations(linkage *links, const struct placed_file *placed) {
    const struct elf_symbols symbols = elf_symbols(placed->file, SHT_DYNSYM);
    FOR_EACH_SECTION(it, placed->file) {
        const void *table = placed->file->bytes + it->sh_offset;
        if (it->sh_type == PACKED_RELOCATIONS)
            add_packed(links, placed, table, it->sh_size / sizeof(uint64_t));
        if (it->sh_type != SHT_RELA || !(it->sh_flags & SHF_ALLOC))
            continue;
        for (size_t i = 0; i < it->sh_size / sizeof(Elf64_Rela); i++) {
            const Elf64_Rela *relocation = (const Elf64_Rela *)table + i;
            const uint32_t from = placed->base + relocation->r_offset;
            if (links->with_data || is_indirect(links, from))
                add_pointer(links, from, relocation_target(links, placed, &symbols, relocation));
        }
    }
}

static void add_plt(linkage *links, const struct placed_file *placed, const Elf64_Shdr *section) {
    const uint8_t *code = placed->file->bytes + section->sh_offset;
    const uint32_t address = placed->base + section->sh_addr;
    struct x86_instruction x86;
    for (uint32_t at = 0, entry = 0;
         at < section->sh_size && x86_decode(code + at, section->sh_size - at, &x86);) {
        at += x86.length;
        if (x86.flow == X86_LEAVES && x86.base == X86_FROM_END)
            add_pointer(links, address + entry,
                        linkage_target(links, address + at + x86.displacement));
        if (x86.opcode != ENDBR64)
            entry = at & -PLT_ALIGNMENT;
    }
}

static void add_indirect(linkage *links, const struct placed_file *placed) {
    FOR_EACH_SECTION(it, placed->file) {
        const uint32_t start = placed->base + it->sh_addr;
        const struct code_range range = {start, start + it->sh_size};
        if (is_plt(placed->file, it) ||
            g_str_has_prefix(elf_section_name(placed->file, it), ".got"))
            g_array_append_val(links->indirect, range);
    }
}

static void add_definitions(linkage *links, const struct placed_file *placed) {
    const struct elf_symbols symbols = elf_symbols(placed->file, SHT_DYNSYM);
    for (const Elf64_Sym *it = symbols.table; it < symbols.table + symbols.count; it++) {
        if (it->st_shndx && ELF64_ST_TYPE(it->st_info) != STT_TLS)
            g_hash_table_insert(links->definitions, (void *)elf_symbol_name(&symbols, it),
                                GUINT_TO_POINTER(placed->base + it->st_value));
    }
}

static int by_place(const void *left, const void *right) {
    const struct reference *a = left, *b = right;
    return (a->from > b->from) - (a->from < b->from);
}

linkage *linkage_new(const GArray *files, bool with_data) {
    linkage *links = g_new(linkage, 1);
    *links = (linkage){g_array_new(false, false, sizeof(struct reference)),
                       g_array_new(false, false, sizeof(struct code_range)),
                       g_hash_table_new(NULL, NULL), g_hash_table_new(g_str_hash, g_str_equal),
                       with_data};
    const struct placed_file *placed = (const void *)files->data;
    for (unsigned i = 0; i < files->len; i++) {
        add_indirect(links, &placed[i]);
        if (files->len > 1)
            add_definitions(links, &placed[i]);
    }
    for (unsigned i = 0; i < files->len; i++) {
        add_relocations(links, &placed[i]);
        FOR_EACH_SECTION(it, placed[i].file) {
            if (is_plt(placed[i].file, it))
                add_plt(links, &placed[i], it);
        }
    }
    g_array_sort(links->pointers, by_place);
    return links;
}

void linkage_free(linkage *links) {
    g_array_unref(links->pointers);
    g_array_unref(links->indirect);
    g_hash_table_unref(links->targets);
    g_hash_table_unref(links->definitions);
    g_free(links);
}

const GArray *linkage_pointers(const linkage *links) {
    return links->pointers;
}

static gboolean has_target(G_GNUC_UNUSED void *address, void *target, void *wanted) {
    return target == wanted;
}

bool linkage_uses(const linkage *links, uint32_t target) {
    return g_hash_table_find(links->targets, has_target, GUINT_TO_POINTER(target));
}

void linkage_append_entries(const linkage *links, GArray *entries, uint32_t function) {
    g_array_append_val(entries, function);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, links->targets);
    for (void *address, *target; g_hash_table_iter_next(&iterator, &address, &target);) {
        const uint32_t entry = GPOINTER_TO_UINT(address);
        if (GPOINTER_TO_UINT(target) == function)
            g_array_append_val(entries, entry);
    }
}
