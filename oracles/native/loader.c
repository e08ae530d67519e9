#include "oracles/native/loader.h"

#include "oracles/native/relocations.h"
#include "oracles/native/symbols.h"
#include "support/error.h"

#include <elf.h>
#include <sys/mman.h>

void __register_frame(void *frames);

enum segment { SEGMENT_CODE, SEGMENT_CONSTANTS, SEGMENT_DATA, SEGMENT_THREAD, SEGMENT_COUNT };

enum {
    PAGE = 4096,
    IMAGE_LIMIT = 0x1f000000, // Code that is not position-independent must lie below 2 GiB.
    THREAD_DATA_LIMIT = 32 << 10,
    STUB_SIZE = 16,
    BREAKPOINT = 0xcc,
    FRAMES_TERMINATOR = 4,
    LAST_PRIORITY = 65535,
};

// The first is nearly always free, which keeps addresses the same from run to run.
static const uintptr_t image_addresses[] = {0x60000000, 0x40000000, 0x20000000};

// Code reaches this at a fixed distance from the thread pointer.
static _Thread_local char thread_data[THREAD_DATA_LIMIT + PAGE];

struct loader {
    const uint8_t *object;
    const Elf64_Shdr *sections;
    unsigned section_count;
    const char *section_names;
    const Elf64_Sym *symbols;
    unsigned symbol_count;
    const char *symbol_names;

    // The image is laid out twice: first from address 0 to measure it, then in its place.
    uintptr_t starts[SEGMENT_COUNT], ends[SEGMENT_COUNT];
    uintptr_t *section_addresses;
    uintptr_t *symbol_slots; // Room for a stub, a copy or a common symbol.
    struct got_entry *table; // An entry a symbol, then one for the thread-local data.
};

static uintptr_t round_up(uintptr_t value, uint64_t alignment) {
    return alignment ? (value + alignment - 1) & -alignment : value;
}

static uintptr_t take(struct loader *loader, enum segment segment, uint64_t size,
                      uint64_t alignment) {
    const uintptr_t address = round_up(loader->ends[segment], alignment);
    loader->ends[segment] = address + MIN(size, IMAGE_LIMIT);
    return address;
}

static const char *section_name(const struct loader *loader, unsigned index) {
    return loader->section_names + loader->sections[index].sh_name;
}

static enum segment segment_of(const struct loader *loader, unsigned index) {
    const uint64_t flags = loader->sections[index].sh_flags;
    if (flags & SHF_TLS)
        return SEGMENT_THREAD;
    if (flags & SHF_EXECINSTR)
        return SEGMENT_CODE;
    const bool relocated_constant = g_str_has_prefix(section_name(loader, index), ".data.rel.ro");
    return (flags & SHF_WRITE) && !relocated_constant ? SEGMENT_DATA : SEGMENT_CONSTANTS;
}

static void lay_out(struct loader *loader) {
    memcpy(loader->ends, loader->starts, sizeof loader->ends);
    for (unsigned i = 0; i < loader->section_count; i++) {
        const Elf64_Shdr *section = &loader->sections[i];
        const bool holds_frames = strcmp(section_name(loader, i), ".eh_frame") == 0;
        if (section->sh_flags & SHF_ALLOC)
            loader->section_addresses[i] = take(
                loader, segment_of(loader, i),
                section->sh_size + (holds_frames ? FRAMES_TERMINATOR : 0), section->sh_addralign);
    }
    for (unsigned i = 1; i < loader->symbol_count; i++) {
        const Elf64_Sym *symbol = &loader->symbols[i];
        if (symbol->st_shndx == SHN_COMMON)
            loader->symbol_slots[i] = take(loader, SEGMENT_DATA, symbol->st_size, symbol->st_value);
        else if (symbol->st_shndx == SHN_UNDEF)
            loader->symbol_slots[i] = take(loader, SEGMENT_CODE, RUNTIME_DATA_SIZE, STUB_SIZE);
    }
    loader->table = (void *)take(loader, SEGMENT_CONSTANTS,
                                 (loader->symbol_count + 1) * sizeof *loader->table, 16);
}

static bool map_image(struct loader *loader, GError **error) {
    lay_out(loader);
    uint64_t alignment = PAGE;
    for (unsigned i = 0; i < loader->section_count; i++)
        alignment = MAX(alignment, loader->sections[i].sh_addralign);
    uintptr_t size = 0;
    for (enum segment segment = 0; segment < SEGMENT_THREAD; segment++) {
        loader->starts[segment] = size;
        size = round_up(size + loader->ends[segment], alignment);
    }
    if (size >= IMAGE_LIMIT || loader->ends[SEGMENT_THREAD] > THREAD_DATA_LIMIT)
        return fail_with(error, "the program's variables are too large to load");

    for (size_t i = 0; i < G_N_ELEMENTS(image_addresses); i++) {
        void *wanted = (void *)image_addresses[i];
        if (mmap(wanted, size, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != wanted)
            continue;
        for (enum segment segment = 0; segment < SEGMENT_THREAD; segment++)
            loader->starts[segment] += image_addresses[i];
        loader->starts[SEGMENT_THREAD] = round_up((uintptr_t)thread_data, PAGE);
        lay_out(loader);
        const bool thread_data_fits =
            loader->ends[SEGMENT_THREAD] <= loader->starts[SEGMENT_THREAD] + THREAD_DATA_LIMIT;
        return thread_data_fits || fail_with(error, "thread-local data is too strictly aligned");
    }
    return fail_with(error, "there is no room to load the program");
}

// The program sees only the stub or the copy, which is in reach of any code model.
static void import_symbol(struct loader *loader, unsigned index, struct image *image) {
    static const uint8_t jump_through_next_word[] = {0xff, 0x25, 0, 0, 0, 0};
    const char *name = loader->symbol_names + loader->symbols[index].st_name;
    char *slot = (char *)loader->symbol_slots[index];
    const void *found;
    if (strcmp(name, "_GLOBAL_OFFSET_TABLE_") == 0) {
        slot = (char *)loader->table;
    } else if ((found = runtime_data(name))) {
        memcpy(slot, found, RUNTIME_DATA_SIZE);
    } else if ((found = runtime_function(name))) {
        memcpy(mempcpy(slot, jump_through_next_word, sizeof jump_through_next_word), &found,
               sizeof found);
    } else if (ELF64_ST_BIND(loader->symbols[index].st_info) == STB_WEAK) {
        slot = NULL;
    } else {
        memset(slot, BREAKPOINT, RUNTIME_DATA_SIZE);
        g_ptr_array_add(image->missing, (char *)name);
    }
    loader->table[index].address = (uint64_t)slot;
}

static bool resolve_symbols(struct loader *loader, struct image *image, GError **error) {
    for (unsigned i = 1; i < loader->symbol_count; i++) {
        const Elf64_Sym *symbol = &loader->symbols[i];
        const char *name = loader->symbol_names + symbol->st_name;
        struct got_entry *entry = &loader->table[i];
        if (ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC)
            return fail_with(error, "'%s' is an ifunc", name);
        if (symbol->st_shndx == SHN_UNDEF) {
            import_symbol(loader, i, image);
        } else if (symbol->st_shndx == SHN_COMMON) {
            entry->address = loader->symbol_slots[i];
        } else if (symbol->st_shndx == SHN_ABS) {
            entry->address = symbol->st_value;
        } else {
            entry->address = loader->section_addresses[symbol->st_shndx] + symbol->st_value;
            if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC)
                g_hash_table_insert(image->functions, (char *)name, (void *)entry->address);
            if (strcmp(name, "main") == 0 && ELF64_ST_BIND(symbol->st_info) != STB_LOCAL)
                image->main = (void *)entry->address;
        }
        entry->thread_offset = (int64_t)(entry->address - (uint64_t)__builtin_thread_pointer());
    }
    loader->table[loader->symbol_count].address = loader->starts[SEGMENT_THREAD];
    return image->main || fail_with(error, "the compiled code exports no main");
}

static bool apply_relocations(const struct loader *loader, const Elf64_Shdr *list, GError **error) {
    char *target = (char *)loader->section_addresses[list->sh_info];
    const Elf64_Rela *entries = (const void *)(loader->object + list->sh_offset);
    for (size_t i = 0; target && i < list->sh_size / sizeof *entries; i++) {
        const unsigned symbol = ELF64_R_SYM(entries[i].r_info);
        const struct relocation relocation = {
            .type = ELF64_R_TYPE(entries[i].r_info),
            .place = target + entries[i].r_offset,
            .addend = entries[i].r_addend,
            .symbol_size = loader->symbols[symbol].st_size,
            .entry = &loader->table[symbol],
            .table = loader->table,
            .thread_data = &loader->table[loader->symbol_count],
        };
        if (!relocate(&relocation, error))
            return false;
    }
    return true;
}

struct ranked_function {
    unsigned priority;
    void *function;
};

static int compare_priorities(const void *left, const void *right) {
    return (int)((const struct ranked_function *)left)->priority -
           (int)((const struct ranked_function *)right)->priority;
}

// In the order that a linker gives `array`. The `legacy` sections count backwards, both in their
// contents and in the priority that ends their names.
static GPtrArray *listed_functions(const struct loader *loader, const char *array,
                                   const char *legacy, bool reverse) {
    g_autoptr(GArray) ranked = g_array_new(false, false, sizeof(struct ranked_function));
    for (unsigned i = 0; i < loader->section_count; i++) {
        const char *name = section_name(loader, i);
        const bool backwards = g_str_has_prefix(name, legacy);
        void *const *functions = (void *const *)loader->section_addresses[i];
        if (!functions || !(backwards || g_str_has_prefix(name, array)))
            continue;
        const char *suffix = name + strlen(backwards ? legacy : array);
        const unsigned number = *suffix ? strtoul(suffix + 1, NULL, 10) : 0;
        const unsigned priority = backwards || !*suffix ? LAST_PRIORITY - number : number;
        const size_t count = loader->sections[i].sh_size / sizeof *functions;
        for (size_t j = 0; j < count; j++) {
            const struct ranked_function item = {priority,
                                                 functions[backwards ? count - 1 - j : j]};
            g_array_append_val(ranked, item);
        }
    }
    g_array_sort(ranked, compare_priorities);
    GPtrArray *ordered = g_ptr_array_new();
    for (unsigned i = 0; i < ranked->len; i++)
        g_ptr_array_insert(ordered, reverse ? 0 : -1,
                           g_array_index(ranked, struct ranked_function, i).function);
    return ordered;
}

// A function that is only `unreachable` has no code, and so the address of the next one. libgcc's
// binary search can then miss the next one's entry. It skips entries whose start is stored as 0.
static void hide_empty_frames(uint32_t *words, size_t size) {
    enum { LENGTH, OWNER, START };
    for (const uint32_t *end = words + size / sizeof *words; words < end && words[LENGTH];
         words += 1 + words[LENGTH] / sizeof *words) {
        // Start and size have one word each, or two. Code lies lower, so a wide start is negative.
        uint32_t *fields = words + START;
        if (words[OWNER] && !fields[1])
            fields[0] = 0;
        else if (words[OWNER] && fields[1] == UINT32_MAX && !fields[2] && !fields[3])
            fields[0] = fields[1] = 0;
    }
}

static void publish_sections(const struct loader *loader, struct image *image) {
    for (unsigned i = 0; i < loader->section_count; i++) {
        void *address = (void *)loader->section_addresses[i];
        if (strcmp(section_name(loader, i), ".eh_frame") == 0) {
            __register_frame(address);
        } else if (address && g_str_has_prefix(section_name(loader, i), ".llvm_")) {
            g_hash_table_insert(image->sections, (char *)section_name(loader, i),
                                g_bytes_new_static(address, loader->sections[i].sh_size));
        }
    }
    image->constructors = listed_functions(loader, ".init_array", ".ctors", false);
    image->destructors = listed_functions(loader, ".fini_array", ".dtors", true);
}

static bool protect(const struct loader *loader, enum segment segment, int protection) {
    return mprotect((void *)loader->starts[segment],
                    loader->starts[segment + 1] - loader->starts[segment], protection) == 0;
}

static bool read_headers(struct loader *loader, GError **error) {
    const Elf64_Ehdr *header = (const void *)loader->object;
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_ident[EI_CLASS] != ELFCLASS64 ||
        header->e_shnum == 0)
        return fail_with(error, "the object is not plain 64-bit ELF");
    loader->sections = (const void *)(loader->object + header->e_shoff);
    loader->section_count = header->e_shnum;
    loader->section_names =
        (const char *)loader->object + loader->sections[header->e_shstrndx].sh_offset;
    for (unsigned i = 0; i < loader->section_count; i++) {
        const Elf64_Shdr *section = &loader->sections[i];
        if (section->sh_type != SHT_SYMTAB)
            continue;
        loader->symbols = (const void *)(loader->object + section->sh_offset);
        loader->symbol_count = section->sh_size / sizeof(Elf64_Sym);
        loader->symbol_names =
            (const char *)loader->object + loader->sections[section->sh_link].sh_offset;
    }
    return true;
}

bool image_load(const uint8_t *object, struct image *image, GError **error) {
    struct loader loader = {.object = object};
    if (!read_headers(&loader, error))
        return false;
    g_autofree uintptr_t *addresses = g_new0(uintptr_t, loader.section_count + loader.symbol_count);
    image->sections = g_hash_table_new(g_str_hash, g_str_equal);
    image->functions = g_hash_table_new(g_str_hash, g_str_equal);
    loader.section_addresses = addresses;
    image->missing = g_ptr_array_new();
    loader.symbol_slots = addresses + loader.section_count;
    if (!map_image(&loader, error) || !resolve_symbols(&loader, image, error))
        return false;

    for (unsigned i = 0; i < loader.section_count; i++) {
        const Elf64_Shdr *section = &loader.sections[i];
        if (addresses[i] && section->sh_type != SHT_NOBITS)
            memcpy((void *)addresses[i], object + section->sh_offset, section->sh_size);
    }
    for (unsigned i = 0; i < loader.section_count; i++) {
        const Elf64_Shdr *section = &loader.sections[i];
        if (section->sh_type == SHT_RELA && !apply_relocations(&loader, section, error))
            return false;
    }
    for (unsigned i = 0; i < loader.section_count; i++) {
        if (strcmp(section_name(&loader, i), ".eh_frame") == 0)
            hide_empty_frames((uint32_t *)addresses[i], loader.sections[i].sh_size);
    }
    if (!protect(&loader, SEGMENT_CODE, PROT_READ | PROT_EXEC) ||
        !protect(&loader, SEGMENT_CONSTANTS, PROT_READ))
        return fail_with(error, "this system does not let diverge run the code that it loads");
    publish_sections(&loader, image);
    return true;
}
