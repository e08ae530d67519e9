#include "harness/code/image.h"

#include "harness/code/x86.h"
#include "ir/libllvm/library.h"
#include "support/error.h"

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

GArray *unwound_functions(const void *frame_index, uint32_t address) {
    const struct frame_index *index = frame_index;
    GArray *functions = g_array_new(false, false, sizeof(struct code_range));
    if (!index || index->count_encoding != ENCODING_UDATA4 ||
        index->table_encoding != ENCODING_DATAREL_SDATA4)
        return functions;
    const uintptr_t origin = (uintptr_t)index;
    struct code_range function = {0};
    for (uint32_t i = 0; i < index->count; i++) {
        const struct frame_description *frame = (void *)(origin + index->table[i].description);
        const uint32_t start = address + index->table[i].function;
        if ((uintptr_t)&frame->function + frame->function != origin + index->table[i].function ||
            start < function.end)
            continue;
        function = (struct code_range){start, start + frame->size};
        g_array_append_val(functions, function);
    }
    return functions;
}

static void add_object(struct image *image, const struct llvm_object *object) {
    const void *index = llvm_object_segment(object, PT_GNU_EH_FRAME);
    g_autoptr(GArray) functions = unwound_functions(index, (uintptr_t)index - object->base);
    if (functions->len == 0)
        return;
    const uintptr_t page = sysconf(_SC_PAGESIZE);
    const uint32_t first = g_array_index(functions, struct code_range, 0).start & -page;
    struct code_segment segment = {object, (uint8_t *)(object->base + first), {image->size, 0}};
    for (unsigned i = 0; i < functions->len; i++) {
        struct code_range *function = &g_array_index(functions, struct code_range, i);
        function->start += segment.range.start - first;
        function->end += segment.range.start - first;
        segment.range.end = function->end;
    }
    g_array_append_vals(image->functions, functions->data, functions->len);
    image->size = segment.range.end = (segment.range.end + page - 1) & -page;
    g_array_append_val(image->segments, segment);
}

bool image_find(struct image *image, GError **error) {
    *image = (struct image){g_array_new(false, false, sizeof(struct code_segment)),
                            g_array_new(false, false, sizeof(struct code_range)), 0};
    for (unsigned i = 0; i < llvm_objects()->len; i++)
        add_object(image, &g_array_index(llvm_objects(), struct llvm_object, i));
    if (image->size)
        return true;
    image_clear(image);
    return fail_with(error, "%s has no unwind table, so its blocks cannot be found",
                     llvm_loaded()->path);
}

void image_clear(struct image *image) {
    g_clear_pointer(&image->segments, g_array_unref);
    g_clear_pointer(&image->functions, g_array_unref);
}

uint8_t *image_code(const struct image *image, uint32_t offset) {
    const struct code_segment *segment = &g_array_index(image->segments, struct code_segment, 0);
    while (offset >= segment->range.end)
        segment++;
    return segment->code + (offset - segment->range.start);
}

static bool segment_offset(const struct code_segment *segment, uintptr_t address,
                           uint32_t *offset) {
    const uintptr_t distance = address - (uintptr_t)segment->code;
    *offset = segment->range.start + distance;
    return distance < segment->range.end - segment->range.start;
}

bool image_offset(const struct image *image, uintptr_t address, uint32_t *offset) {
    for (unsigned i = 0; i < image->segments->len; i++) {
        if (segment_offset(&g_array_index(image->segments, struct code_segment, i), address,
                           offset))
            return true;
    }
    return false;
}

unsigned image_first_function(const struct image *image, uint32_t offset) {
    unsigned low = 0, high = image->functions->len;
    while (low < high) {
        const unsigned middle = low + (high - low) / 2;
        if (g_array_index(image->functions, struct code_range, middle).end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct code_range *image_function_at(const struct image *image, uint32_t offset) {
    const unsigned index = image_first_function(image, offset);
    if (index == image->functions->len)
        return NULL;
    const struct code_range *function = &g_array_index(image->functions, struct code_range, index);
    return function->start <= offset ? function : NULL;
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

void append_blocks(GArray *blocks, const uint8_t *code, struct code_range function) {
    uint32_t size = function.end - function.start;
    g_autofree uint8_t *marks = g_malloc0(size + 1);
    // A breakpoint inside an instruction would change what LLVM does, so a function that does not
    // decode exactly to its end is left alone.
    if (size == 0 || !mark_function(code, size, marks))
        return;
    const uint8_t *mark = marks;
    while ((mark = memchr(mark, STARTS_INSTRUCTION | STARTS_BLOCK, marks + size - mark))) {
        uint32_t offset = function.start + (mark++ - marks);
        g_array_append_val(blocks, offset);
    }
}

GArray *image_blocks(const struct image *image) {
    GArray *blocks = g_array_new(false, false, sizeof(uint32_t));
    for (unsigned i = 0; i < image->functions->len; i++) {
        struct code_range function = g_array_index(image->functions, struct code_range, i);
        append_blocks(blocks, image_code(image, function.start), function);
    }
    return blocks;
}

static const void *dynamic_table(const struct llvm_object *object, Elf64_Sxword tag) {
    for (const Elf64_Dyn *entry = llvm_object_segment(object, PT_DYNAMIC); entry->d_tag != DT_NULL;
         entry++)
        if (entry->d_tag == tag)
            return (void *)entry->d_un.d_ptr;
    return NULL;
}

// Only the hash table tells how long the symbol table is: its last chain ends at the last symbol.
static uint32_t symbol_count(const struct llvm_object *object) {
    const uint32_t *table = dynamic_table(object, DT_GNU_HASH);
    if (!table)
        return ((const uint32_t *)dynamic_table(object, DT_HASH))[1];
    uint32_t bucket_count = table[0], first_hashed = table[1], last = first_hashed;
    const uint32_t *buckets = table + 4 + 2 * table[2], *chains = buckets + bucket_count;
    for (uint32_t i = 0; i < bucket_count; i++)
        last = MAX(last, buckets[i]);
    while (!(chains[last - first_hashed] & 1))
        last++;
    return last + 1;
}

static int by_offset(const void *left, const void *right) {
    const struct image_symbol *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

GArray *segment_symbols(const struct code_segment *segment) {
    const struct llvm_object *object = segment->object;
    const Elf64_Sym *table = dynamic_table(object, DT_SYMTAB);
    const char *names = dynamic_table(object, DT_STRTAB);
    GArray *symbols = g_array_new(false, false, sizeof(struct image_symbol));
    for (uint32_t i = 0, count = symbol_count(object); i < count; i++) {
        if (table[i].st_info != ELF64_ST_INFO(STB_GLOBAL, STT_FUNC) || !table[i].st_shndx)
            continue;
        struct image_symbol symbol = {.name = names + table[i].st_name};
        if (segment_offset(segment, object->base + table[i].st_value, &symbol.offset))
            g_array_append_val(symbols, symbol);
    }
    g_array_sort(symbols, by_offset);
    return symbols;
}
