#include "harness/triage/marking/disassembly.h"

#include "harness/code/x86.h"
#include "ir/case/case.h"

#include <elf.h>

enum { LONGEST_TEXT = 160 };

struct object {
    const uint8_t *bytes;
    size_t size;
    const Elf64_Shdr *sections;
    unsigned section_count;
    const Elf64_Sym *symbols;
    size_t symbol_count;
    const Elf64_Shdr *names; // LLVM has one table for symbols and sections.
    LLVMDisasmContextRef disassembler;
    GArray *lines;
};

static bool holds(const struct object *object, uint64_t offset, uint64_t size) {
    return offset <= object->size && size <= object->size - offset;
}

static bool open_object(struct object *object) {
    const Elf64_Ehdr *header = (const void *)object->bytes;
    if (!holds(object, 0, sizeof *header) ||
        !holds(object, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr)))
        return false;
    object->sections = (const void *)(object->bytes + header->e_shoff);
    object->section_count = header->e_shnum;
    for (unsigned i = 0; i < object->section_count; i++) {
        const Elf64_Shdr *section = &object->sections[i];
        if (section->sh_type != SHT_NOBITS && !holds(object, section->sh_offset, section->sh_size))
            return false;
        if (section->sh_type == SHT_SYMTAB && section->sh_link < object->section_count) {
            object->symbols = (const void *)(object->bytes + section->sh_offset);
            object->symbol_count = section->sh_size / sizeof(Elf64_Sym);
            object->names = &object->sections[section->sh_link];
        }
    }
    return object->symbols;
}

static char *symbol_name(const struct object *object, const Elf64_Sym *symbol) {
    const bool is_section =
        ELF64_ST_TYPE(symbol->st_info) == STT_SECTION && symbol->st_shndx < object->section_count;
    const size_t at = is_section ? object->sections[symbol->st_shndx].sh_name : symbol->st_name;
    if (at >= object->names->sh_size)
        return g_strdup("?");
    char *name = g_strndup((const char *)object->bytes + object->names->sh_offset + at,
                           MIN(object->names->sh_size - at, LONGEST_TEXT));
    return g_strdelimit(name, "\n\r", ' ');
}

static bool is_function(const struct object *object, const Elf64_Sym *symbol) {
    if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || symbol->st_shndx >= object->section_count)
        return false;
    const Elf64_Shdr *section = &object->sections[symbol->st_shndx];
    return section->sh_type == SHT_PROGBITS && symbol->st_value <= section->sh_size &&
           symbol->st_size <= section->sh_size - symbol->st_value;
}

// The names of the symbols that relocations put into that section, by offset in it.
static GHashTable *relocated_places(const struct object *object, unsigned section) {
    GHashTable *places = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (unsigned i = 0; i < object->section_count; i++) {
        const Elf64_Shdr *table = &object->sections[i];
        if (table->sh_type != SHT_RELA || table->sh_info != section)
            continue;
        const Elf64_Rela *entries = (const void *)(object->bytes + table->sh_offset);
        for (size_t j = 0; j < table->sh_size / sizeof *entries; j++) {
            if (ELF64_R_SYM(entries[j].r_info) < object->symbol_count)
                g_hash_table_insert(
                    places, GSIZE_TO_POINTER(entries[j].r_offset),
                    symbol_name(object, &object->symbols[ELF64_R_SYM(entries[j].r_info)]));
        }
    }
    return places;
}

static char *function_at(const struct object *object, unsigned section, uint64_t address) {
    for (size_t i = 0; i < object->symbol_count; i++) {
        const Elf64_Sym *symbol = &object->symbols[i];
        if (is_function(object, symbol) && symbol->st_shndx == section &&
            symbol->st_value == address)
            return symbol_name(object, symbol);
    }
    return NULL;
}

struct function {
    const Elf64_Sym *symbol;
    size_t section_offset;
    GHashTable *relocations;
    GHashTable *labels; // Their numbers, by address.
};

static const char *relocation_in(const struct function *function, uint64_t at, unsigned length) {
    const char *name = NULL;
    for (unsigned i = 0; i < length && !name; i++)
        name = g_hash_table_lookup(function->relocations, GSIZE_TO_POINTER(at + i));
    return name;
}

static bool decode_at(const struct object *object, const struct function *function, uint64_t at,
                      struct x86_instruction *x86) {
    const uint64_t end = function->symbol->st_value + function->symbol->st_size;
    return at < end && x86_decode(object->bytes + function->section_offset + at, end - at, x86);
}

static void number_labels(const struct object *object, const struct function *function) {
    struct x86_instruction x86;
    for (uint64_t at = function->symbol->st_value; decode_at(object, function, at, &x86);
         at += x86.length) {
        const uint64_t target = at + x86.length + (int64_t)x86.displacement;
        if (x86.flow == X86_JUMPS && !relocation_in(function, at, x86.length) &&
            target - function->symbol->st_value < function->symbol->st_size &&
            !g_hash_table_contains(function->labels, GSIZE_TO_POINTER(target)))
            g_hash_table_insert(function->labels, GSIZE_TO_POINTER(target),
                                GUINT_TO_POINTER(g_hash_table_size(function->labels) + 1));
    }
}

static unsigned label_at(const struct function *function, uint64_t address) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(function->labels, GSIZE_TO_POINTER(address)));
}

// LLVM may take a prefix for an instruction of its own.
static GString *plain_text(const struct object *object, const uint8_t *code, unsigned length) {
    GString *text = g_string_new("   ");
    for (size_t done = 0, step = 1; done < length && step; done += step) {
        char part[LONGEST_TEXT];
        step = LLVMDisasmInstruction(object->disassembler, (uint8_t *)code + done, length - done, 0,
                                     part, sizeof part);
        g_string_append(text, step ? g_strdelimit(part, "\t\n", ' ') : " (bad)");
    }
    return text;
}

static void add_instruction(const struct object *object, const struct function *function,
                            uint64_t at, const struct x86_instruction *x86) {
    enum { CALL = 0xe8, INDIRECT = 0xff, CALL_EXTENSION = 2 };
    const size_t offset = function->section_offset + at;
    GString *text = plain_text(object, object->bytes + offset, x86->length);
    const char *relocation = relocation_in(function, at, x86->length);
    const uint64_t target = at + x86->length + (int64_t)x86->displacement;
    const bool is_direct = x86->flow == X86_JUMPS || x86->opcode == CALL;
    g_autofree char *name = relocation                  ? g_strdup(relocation)
                            : x86->base != X86_FROM_END ? NULL
                            : label_at(function, target)
                                ? g_strdup_printf(".L%u", label_at(function, target))
                                : function_at(object, function->symbol->st_shndx, target);
    if (name && is_direct)
        g_string_truncate(text, strrchr(text->str, ' ') + 1 - text->str);
    if (name)
        g_string_append_printf(text, "%s%s", is_direct ? "" : "  # ", name);
    const bool calls = x86->opcode == INDIRECT && x86->extension == CALL_EXTENSION;
    const struct assembly_line line = {g_string_free(text, false), offset, x86->length,
                                       x86->flow == X86_CONTINUES && !is_direct && !calls &&
                                           !relocation};
    g_array_append_val(object->lines, line);
}

static void add_label(const struct object *object, char *text) {
    const struct assembly_line line = {.text = text};
    g_array_append_val(object->lines, line);
}

static void add_function(const struct object *object, const Elf64_Sym *symbol) {
    g_autoptr(GHashTable) relocations = relocated_places(object, symbol->st_shndx);
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    const struct function function = {symbol, object->sections[symbol->st_shndx].sh_offset,
                                      relocations, labels};
    number_labels(object, &function);
    g_autofree char *name = symbol_name(object, symbol);
    add_label(object, g_strconcat(name, ":", NULL));
    struct x86_instruction x86;
    for (uint64_t at = symbol->st_value; decode_at(object, &function, at, &x86); at += x86.length) {
        if (label_at(&function, at))
            add_label(object, g_strdup_printf(".L%u:", label_at(&function, at)));
        if (x86.flow != X86_PADDING)
            add_instruction(object, &function, at, &x86);
    }
}

static void clear_line(void *line) {
    g_free(((struct assembly_line *)line)->text);
}

GArray *disassemble(GBytes *bytes) {
    struct object object = {.lines = g_array_new(false, false, sizeof(struct assembly_line))};
    g_array_set_clear_func(object.lines, clear_line);
    object.bytes = g_bytes_get_data(bytes, &object.size);
    LLVMInitializeX86Disassembler();
    object.disassembler =
        open_object(&object) ? LLVMCreateDisasm(TARGET_TRIPLE, NULL, 0, NULL, NULL) : NULL;
    if (!object.disassembler)
        return object.lines;
    for (size_t i = 0; i < object.symbol_count; i++) {
        if (is_function(&object, &object.symbols[i]))
            add_function(&object, &object.symbols[i]);
    }
    LLVMDisasmDispose(object.disassembler);
    return object.lines;
}
