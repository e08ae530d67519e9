// A shared object for x86-64, read from its file. Addresses are those in the file's headers.
#pragma once

#include <elf.h>
#include <glib.h>
#include <stdbool.h>

typedef struct elf_file {
    char *path;
    GMappedFile *mapping;
    const uint8_t *bytes;
    const Elf64_Shdr *sections; // Each lies within the file.
    unsigned section_count;
    uint32_t span; // Where its last section ends in memory.
} elf_file;

#define FOR_EACH_SECTION(it, file)                                                                 \
    for (const Elf64_Shdr *it = (file)->sections; it < (file)->sections + (file)->section_count;   \
         it++)

elf_file *elf_open(const char *path, GError **error);
void elf_close(elf_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(elf_file, elf_close)

// An empty list of elf_file, which closes them.
GPtrArray *elf_list_new(void);

const char *elf_section_name(const elf_file *file, const Elf64_Shdr *section);
const Elf64_Shdr *elf_section_named(const elf_file *file, const char *name);

struct elf_symbols {
    const Elf64_Sym *table;
    size_t count;
    const char *names;
    size_t names_size;
};

// `type` is SHT_SYMTAB or SHT_DYNSYM. The count is 0 where the file has no such table.
struct elf_symbols elf_symbols(const elf_file *file, unsigned type);
struct elf_symbols elf_best_symbols(const elf_file *file); // The fuller of the two.
const char *elf_symbol_name(const struct elf_symbols *symbols, const Elf64_Sym *symbol);
const Elf64_Sym *elf_find_definition(const struct elf_symbols *symbols, const char *name);

// The strings (const char *) of the dynamic entries with a tag such as DT_NEEDED.
GPtrArray *elf_dynamic_strings(const elf_file *file, Elf64_Sxword tag);

enum elf_likeness {
    ELF_UNLIKE,
    ELF_SAME_BUT_CODE, // Only the code differs: all addresses and data are the same.
    ELF_SAME,          // All that is loaded is the same, except for the build ID.
};

enum elf_likeness elf_compare(const elf_file *one, const elf_file *other);
