#include "harness/campaign/coverage/image.h"

#include "harness/campaign/coverage/x86.h"
#include "ir/library.h"
#include "support/error.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

// .eh_frame_hdr (LSB, "Exception Frames") in the encodings that every x86-64 linker uses.
struct frame_index {
    uint8_t version, pointer_encoding, count_encoding, table_encoding;
    int32_t frames;
    uint32_t count;
    struct {
        int32_t function, description; // From the start of the index.
    } table[];
};

struct frame_description {
    uint32_t length, common;
    int32_t function; // From this field.
    uint32_t size;
};

enum { ENCODING_UDATA4 = 0x03, ENCODING_DATAREL_SDATA4 = 0x3b };

static const struct link_map *library_map(void) {
    struct link_map *map = NULL;
    dlinfo(llvm_loaded()->handle, RTLD_DI_LINKMAP, &map);
    return map;
}

static int find_frame_index(struct dl_phdr_info *object, G_GNUC_UNUSED size_t size, void *found) {
    if (object->dlpi_addr != library_map()->l_addr)
        return 0;
    for (unsigned i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_GNU_EH_FRAME)
            *(const void **)found = (void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    return 1;
}

bool image_find(struct image *image, GError **error) {
    const struct frame_index *index = NULL;
    dl_iterate_phdr(find_frame_index, &index);
    if (!index || index->count_encoding != ENCODING_UDATA4 ||
        index->table_encoding != ENCODING_DATAREL_SDATA4 || index->count == 0)
        return fail_with(error, "%s has no unwind table, so its blocks cannot be found",
                         llvm_loaded()->path);

    uintptr_t page = sysconf(_SC_PAGESIZE), origin = (uintptr_t)index;
    uintptr_t code = (origin + index->table[0].function) & -page;
    *image = (struct image){.base = library_map()->l_addr, .code = (uint8_t *)code};
    image->functions = g_array_sized_new(false, false, sizeof(struct code_range), index->count);
    for (uint32_t i = 0; i < index->count; i++) {
        const struct frame_description *frame = (void *)(origin + index->table[i].description);
        uintptr_t start = origin + index->table[i].function;
        if ((uintptr_t)&frame->function + frame->function != start || start - code < image->size)
            continue;
        struct code_range function = {start - code, start - code + frame->size};
        g_array_append_val(image->functions, function);
        image->size = function.end;
    }
    image->size = (image->size + page - 1) & -page;
    return true;
}

void image_clear(struct image *image) {
    g_clear_pointer(&image->functions, g_array_unref);
}

enum mark { STARTS_INSTRUCTION = 1, STARTS_BLOCK = 2 };

static bool mark_function(const uint8_t *code, uint32_t size, uint8_t *marks) {
    bool block_ended = true;
    struct x86_instruction instruction;
    for (uint32_t at = 0; at < size; at += instruction.length) {
        if (!x86_decode(code + at, size - at, &instruction))
            return false;
        if (instruction.flow == X86_PADDING)
            continue;
        marks[at] |= STARTS_INSTRUCTION | (block_ended ? STARTS_BLOCK : 0);
        block_ended = instruction.flow != X86_CONTINUES;
        uint32_t target = at + instruction.length + instruction.displacement;
        if (instruction.flow == X86_JUMPS && target < size)
            marks[target] |= STARTS_BLOCK;
    }
    return true;
}

GArray *image_blocks(const struct image *image) {
    GArray *blocks = g_array_new(false, false, sizeof(uint32_t));
    for (unsigned i = 0; i < image->functions->len; i++) {
        struct code_range function = g_array_index(image->functions, struct code_range, i);
        uint32_t size = function.end - function.start;
        g_autofree uint8_t *marks = g_malloc0(size + 1);
        // A breakpoint inside an instruction would change what LLVM does, so a function that does
        // not decode exactly to its end is left alone.
        if (!mark_function(image->code + function.start, size, marks))
            continue;
        const uint8_t *mark = marks;
        while ((mark = memchr(mark, STARTS_INSTRUCTION | STARTS_BLOCK, marks + size - mark))) {
            uint32_t offset = function.start + (mark++ - marks);
            g_array_append_val(blocks, offset);
        }
    }
    return blocks;
}

static const void *dynamic_table(const struct link_map *map, Elf64_Sxword tag) {
    for (const Elf64_Dyn *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return (void *)entry->d_un.d_ptr;
    return NULL;
}

// Only the hash table tells how long the symbol table is: its last chain ends at the last symbol.
static uint32_t symbol_count(const struct link_map *map) {
    const uint32_t *table = dynamic_table(map, DT_GNU_HASH);
    if (!table)
        return ((const uint32_t *)dynamic_table(map, DT_HASH))[1];
    uint32_t bucket_count = table[0], first_hashed = table[1], last = first_hashed;
    const uint32_t *buckets = table + 4 + 2 * table[2], *chains = buckets + bucket_count;
    for (uint32_t i = 0; i < bucket_count; i++)
        last = MAX(last, buckets[i]);
    while (!(chains[last - first_hashed] & 1))
        last++;
    return last + 1;
}

static int by_address(const void *left, const void *right) {
    const struct image_symbol *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

GArray *image_symbols(void) {
    const struct link_map *map = library_map();
    const Elf64_Sym *table = dynamic_table(map, DT_SYMTAB);
    const char *names = dynamic_table(map, DT_STRTAB);
    GArray *symbols = g_array_new(false, false, sizeof(struct image_symbol));
    for (uint32_t i = 0, count = symbol_count(map); i < count; i++) {
        if (table[i].st_info != ELF64_ST_INFO(STB_GLOBAL, STT_FUNC) || !table[i].st_shndx)
            continue;
        struct image_symbol symbol = {map->l_addr + table[i].st_value, names + table[i].st_name};
        g_array_append_val(symbols, symbol);
    }
    g_array_sort(symbols, by_address);
    return symbols;
}
