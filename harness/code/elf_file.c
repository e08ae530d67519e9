#include "harness/code/elf_file.h"

#include "support/error.h"
#include "support/files.h"

#include <string.h>

static bool fits(uint64_t offset, uint64_t length, size_t size) {
    return offset <= size && length <= size - offset;
}

static bool read_sections(elf_file *file) {
    const size_t size = g_mapped_file_get_length(file->mapping);
    const Elf64_Ehdr *header = (const void *)file->bytes;
    if (size < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != EM_X86_64 ||
        header->e_type != ET_DYN || header->e_shstrndx >= header->e_shnum ||
        header->e_shoff % sizeof(uint64_t) ||
        !fits(header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr), size))
        return false;
    file->sections = (const void *)(file->bytes + header->e_shoff);
    file->section_count = header->e_shnum;
    FOR_EACH_SECTION(it, file) {
        if (it->sh_link >= file->section_count ||
            (it->sh_type != SHT_NOBITS && !fits(it->sh_offset, it->sh_size, size)))
            return false;
        if (!(it->sh_flags & SHF_ALLOC))
            continue;
        if (!fits(it->sh_addr, it->sh_size, INT32_MAX))
            return false;
        file->span = MAX(file->span, it->sh_addr + it->sh_size);
    }
    return true;
}

elf_file *elf_open(const char *path, GError **error) {
    GMappedFile *mapping = g_mapped_file_new(path, false, error);
    if (!mapping)
        return NULL;
    g_autoptr(elf_file) file = g_new(elf_file, 1);
    *file = (elf_file){.path = g_strdup(path),
                       .mapping = mapping,
                       .bytes = (const uint8_t *)g_mapped_file_get_contents(mapping)};
    if (read_sections(file))
        return g_steal_pointer(&file);
    fail_with(error, "%s is not a whole shared library for x86-64", path);
    return NULL;
}

void elf_close(elf_file *file) {
    if (!file)
        return;
    g_mapped_file_unref(file->mapping);
    g_free(file->path);
    g_free(file);
}

GPtrArray *elf_list_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)elf_close);
}

static const char *string_in(const elf_file *file, unsigned table, size_t offset) {
    const Elf64_Shdr *strings = &file->sections[table];
    return offset < strings->sh_size ? (const char *)file->bytes + strings->sh_offset + offset : "";
}

const char *elf_section_name(const elf_file *file, const Elf64_Shdr *section) {
    return string_in(file, ((const Elf64_Ehdr *)file->bytes)->e_shstrndx, section->sh_name);
}

const Elf64_Shdr *elf_section_named(const elf_file *file, const char *name) {
    FOR_EACH_SECTION(it, file) {
        if (it->sh_type != SHT_NOBITS && g_str_equal(elf_section_name(file, it), name))
            return it;
    }
    return NULL;
}

struct elf_symbols elf_symbols(const elf_file *file, unsigned type) {
    FOR_EACH_SECTION(it, file) {
        if (it->sh_type == type)
            return (struct elf_symbols){
                (const void *)(file->bytes + it->sh_offset), it->sh_size / sizeof(Elf64_Sym),
                string_in(file, it->sh_link, 0), file->sections[it->sh_link].sh_size};
    }
    return (struct elf_symbols){0};
}

struct elf_symbols elf_best_symbols(const elf_file *file) {
    const struct elf_symbols all = elf_symbols(file, SHT_SYMTAB);
    return all.count ? all : elf_symbols(file, SHT_DYNSYM);
}

const char *elf_symbol_name(const struct elf_symbols *symbols, const Elf64_Sym *symbol) {
    return symbol->st_name < symbols->names_size ? symbols->names + symbol->st_name : "";
}

const Elf64_Sym *elf_find_definition(const struct elf_symbols *symbols, const char *name) {
    for (size_t i = 0; i < symbols->count; i++) {
        const Elf64_Sym *symbol = &symbols->table[i];
        if (symbol->st_shndx && g_str_equal(elf_symbol_name(symbols, symbol), name))
            return symbol;
    }
    return NULL;
}

GPtrArray *elf_dynamic_strings(const elf_file *file, Elf64_Sxword tag) {
    GPtrArray *strings = g_ptr_array_new();
    const Elf64_Shdr *section = elf_section_named(file, ".dynamic");
    for (size_t i = 0; section && i < section->sh_size / sizeof(Elf64_Dyn); i++) {
        const Elf64_Dyn *entry = (const Elf64_Dyn *)(file->bytes + section->sh_offset) + i;
        if (entry->d_tag == tag)
            g_ptr_array_add(strings, (void *)string_in(file, section->sh_link, entry->d_un.d_val));
    }
    return strings;
}

// NULL after the last.
static const Elf64_Shdr *next_loaded(const elf_file *file, const Elf64_Shdr *section) {
    while (++section < file->sections + file->section_count) {
        if (section->sh_flags & SHF_ALLOC && section->sh_type != SHT_NOTE)
            return section;
    }
    return NULL;
}

static bool same_sections(const elf_file *one, const elf_file *other, bool with_code) {
    const Elf64_Shdr *a = next_loaded(one, one->sections), *b = next_loaded(other, other->sections);
    for (; a && b; a = next_loaded(one, a), b = next_loaded(other, b)) {
        if (a->sh_type != b->sh_type || a->sh_addr != b->sh_addr || a->sh_size != b->sh_size)
            return false;
        if (a->sh_type != SHT_NOBITS && !!(a->sh_flags & SHF_EXECINSTR) == with_code &&
            memcmp(one->bytes + a->sh_offset, other->bytes + b->sh_offset, a->sh_size) != 0)
            return false;
    }
    return !a && !b;
}

enum elf_likeness elf_compare(const elf_file *one, const elf_file *other) {
    if (is_same_file(one->path, other->path))
        return ELF_SAME;
    if (!same_sections(one, other, false))
        return ELF_UNLIKE;
    return same_sections(one, other, true) ? ELF_SAME : ELF_SAME_BUT_CODE;
}
