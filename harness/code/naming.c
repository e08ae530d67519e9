#include "harness/code/naming.h"

#include "harness/code/elf_file.h"
#include "harness/code/sources.h"
#include "harness/code/x86.h"
#include "ir/libllvm/demangle.h"
#include "ir/libllvm/library.h"
#include "support/files.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

// Those of the other targets are most of the bytes.
#define OTHER_TARGETS                                                                              \
    "AArch64|AMDGPU|ARC|ARM|AVR|BPF|CSKY|DirectX|Hexagon|Lanai|LoongArch|M68k|Mips|MSP430|NVPTX|"  \
    "PowerPC|RISCV|Sparc|SPIRV|SystemZ|VE|WebAssembly|XCore|Xtensa"

struct site {
    uintptr_t address, function; // In the object's file.
    const uint8_t *code;         // Of the function.
    size_t size;
    struct code_name *name;
};

static void set_name(const struct site *site, const char *symbol, const char *place) {
    site->name->function = short_name(symbol);
    g_autofree char *file = g_utf8_make_valid(place, -1);
    site->name->place = *file ? g_path_get_basename(file) : g_strdup("");
}

// The lines after an address name a function and its place, for each function that was inlined
// there, innermost first. The first that is not from a header says most.
static void take_frames(const struct site *site, char **line) {
    for (; line[0] && line[1] && !g_str_has_prefix(line[0], "0x"); line += 2) {
        g_autofree char *place = g_strndup(line[1], strcspn(line[1], "("));
        if (!g_str_has_prefix(line[0], "??") &&
            g_regex_match_simple("\\.(c|cc|cpp|cxx|inc):[1-9]\\d*$", g_strchomp(place), G_REGEX_RAW,
                                 0)) {
            set_name(site, line[0], place);
            return;
        }
    }
}

static void name_by_debug_info(const elf_file *file, const GArray *sites) {
    if (!elf_section_named(file, ".debug_line") && !elf_section_named(file, ".zdebug_line"))
        return;
    g_autofree char *tool = llvm_companion_tool("llvm-addr2line");
    g_autoptr(GPtrArray) command = g_ptr_array_new_with_free_func(g_free);
    const char *const words[] = {tool ? tool : "addr2line", "-a", "-f", "-i", "-e", file->path};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        g_ptr_array_add(command, g_strdup(words[i]));
    for (unsigned i = 0; i < sites->len; i++)
        g_ptr_array_add(command,
                        g_strdup_printf("%#zx", g_array_index(sites, struct site, i).address));
    g_ptr_array_add(command, NULL);
    g_autofree char *output = NULL;
    if (!g_spawn_sync(NULL, (char **)command->pdata, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &output, NULL,
                      NULL, NULL))
        return;
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    unsigned index = 0;
    for (char **line = lines; *line && index < sites->len; line++) {
        if (g_str_has_prefix(*line, "0x"))
            take_frames(&g_array_index(sites, struct site, index++), line + 1);
    }
}

static bool is_function(const Elf64_Sym *symbol) {
    return ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx;
}

static void name_by_symbols(const struct elf_symbols *symbols, const struct site *site) {
    const char *source = ""; // Local symbols follow the name of their file.
    for (size_t i = 0; i < symbols->count; i++) {
        const Elf64_Sym *symbol = &symbols->table[i];
        const unsigned binding = ELF64_ST_BIND(symbol->st_info);
        if (ELF64_ST_TYPE(symbol->st_info) == STT_FILE)
            source = elf_symbol_name(symbols, symbol);
        if (is_function(symbol) && symbol->st_value == site->function) {
            set_name(site, elf_symbol_name(symbols, symbol), binding == STB_LOCAL ? source : "");
            site->name->is_inline = binding == STB_WEAK;
            return;
        }
    }
}

static bool add_libraries(sources *known, const char *folder) {
    g_autoptr(GPtrArray) paths = list_folder(folder);
    g_autoptr(GRegex) wanted =
        g_regex_new("/libLLVM(?!" OTHER_TARGETS ")\\w+\\.a$", G_REGEX_RAW, 0, NULL);
    bool has_any = false;
    for (unsigned i = 0; i < paths->len; i++) {
        if (g_regex_match(wanted, paths->pdata[i], 0, NULL))
            has_any |= sources_add_library(known, paths->pdata[i], NULL);
    }
    return has_any;
}

// Functions are found by their code, so the installed libraries also serve a copy or a near build.
static const sources *static_libraries(void) {
    static sources *known;
    static bool has_any;
    if (!known) {
        known = sources_new();
        g_autofree char *beside = g_path_get_dirname(llvm_loaded()->file);
        g_autofree char *tool = llvm_companion_tool("opt");
        g_autofree char *real = tool ? realpath(tool, NULL) : NULL;
        g_autofree char *installed = real ? g_canonicalize_filename("../../lib", real) : NULL;
        has_any = add_libraries(known, beside) || (installed && add_libraries(known, installed));
    }
    return has_any ? known : NULL;
}

static void name_by_libraries(const struct site *site) {
    const struct source_place *found =
        static_libraries() ? sources_find(static_libraries(), site->code, site->size) : NULL;
    if (!found)
        return;
    if (site->name->function) {
        g_free(site->name->place);
        site->name->place = g_utf8_make_valid(found->file, -1);
    } else {
        set_name(site, found->function, found->file);
    }
}

static void name_by_neighbour(const struct elf_symbols *symbols, const struct site *site) {
    const Elf64_Sym *before = NULL;
    for (size_t i = 0; i < symbols->count; i++) {
        const Elf64_Sym *symbol = &symbols->table[i];
        if (is_function(symbol) && ELF64_ST_BIND(symbol->st_info) == STB_GLOBAL &&
            symbol->st_value < site->function && (!before || symbol->st_value > before->st_value))
            before = symbol;
    }
    g_autofree char *other = before ? short_name(elf_symbol_name(symbols, before)) : NULL;
    site->name->function = g_strdup_printf("a static function at %#zx%s%s", site->function,
                                           other ? ", after " : "", other ? other : "");
    site->name->place = g_strdup("");
}

static void name_in_object(const struct llvm_object *object, const GArray *sites) {
    g_autoptr(elf_file) file = elf_open(object->path, NULL);
    const struct elf_symbols symbols = file ? elf_best_symbols(file) : (struct elf_symbols){0};
    const bool is_stripped = !file || !elf_symbols(file, SHT_SYMTAB).count;
    if (file)
        name_by_debug_info(file, sites);
    for (unsigned i = 0; i < sites->len; i++) {
        const struct site *site = &g_array_index(sites, struct site, i);
        if (!site->name->function)
            name_by_symbols(&symbols, site);
        if (is_stripped && !object->is_plugin)
            name_by_libraries(site);
        if (site->name->function)
            continue;
        name_by_neighbour(&symbols, site);
        site->name->is_inline = is_stripped && !object->is_plugin && static_libraries();
    }
}

static void code_name_clear(void *element) {
    g_free(((struct code_name *)element)->function);
    g_free(((struct code_name *)element)->place);
}

// What LLVM calls unreachable may run into the padding after its function.
static struct code_range function_around(const struct image *image, uint32_t offset) {
    enum { LONGEST_PADDING = 16 };
    const struct code_range *function = NULL;
    for (uint32_t back = 0; !function && back <= MIN(offset, LONGEST_PADDING); back++)
        function = image_function_at(image, offset - back);
    return function ? *function : (struct code_range){offset, offset};
}

GArray *name_code(const struct image *image, const GArray *offsets) {
    GArray *names = g_array_new(false, true, sizeof(struct code_name));
    g_array_set_clear_func(names, code_name_clear);
    g_array_set_size(names, offsets->len);
    for (unsigned i = 0; i < image->segments->len; i++) {
        const struct code_segment *segment =
            &g_array_index(image->segments, struct code_segment, i);
        g_autoptr(GArray) sites = g_array_new(false, false, sizeof(struct site));
        for (unsigned j = 0; j < offsets->len; j++) {
            const uint32_t offset = g_array_index(offsets, uint32_t, j);
            if (offset < segment->range.start || offset >= segment->range.end)
                continue;
            const struct code_range function = function_around(image, offset);
            const uint8_t *code = image_code(image, function.start);
            const uintptr_t start = (uintptr_t)code - segment->object->base;
            const struct site site = {start + offset - function.start, start, code,
                                      function.end - function.start,
                                      &g_array_index(names, struct code_name, j)};
            g_array_append_val(sites, site);
        }
        if (sites->len)
            name_in_object(segment->object, sites);
    }
    return names;
}

// Operands are left out, since addresses and the line numbers in assertions move with any change.
uint64_t code_fingerprint(const struct image *image, uint32_t offset) {
    const struct code_range function = function_around(image, offset);
    uint64_t hash = 0;
    struct x86_instruction x86;
    for (uint32_t at = function.start;
         at < function.end && x86_decode(image_code(image, at), function.end - at, &x86);
         at += x86.length) {
        const uint16_t facts[] = {x86.opcode, offset - at < x86.length};
        if (x86.flow != X86_PADDING)
            hash = XXH3_64bits_withSeed(facts, sizeof facts, hash);
    }
    return hash;
}
