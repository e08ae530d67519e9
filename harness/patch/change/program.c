#include "harness/patch/change/program.h"

#include "harness/code/image.h"
#include "support/words.h"

#include <emmintrin.h>
#include <string.h>
#include <xxhash.h>

enum { BUCKET_BITS = 10, FILE_ALIGNMENT = 4096, STEPS_TO_REPORT = 12 };

enum opcode {
    MOV_TO_EDX = 0xba,
    CALL = 0xe8,
    JMP = 0xe9,
    JMP_SHORT = 0xeb,
    INDIRECT = 0xff,
};

// For each bucket of addresses, the first node that ends after its start.
struct node_index {
    uint32_t *firsts, bucket_count;
};

struct program_tables {
    uint32_t span;
    linkage *links;
    struct node_index functions, data;
    uint32_t assert_fail, unreachable; // Targets; 0 in a build without assertions.
    GByteArray *scratch;
};

static const struct placed_file *file_of(const program *build, unsigned index) {
    return &g_array_index(build->files, struct placed_file, index);
}

const struct placed_file *program_file_at(const program *build, uint32_t address) {
    unsigned index = build->files->len - 1;
    while (file_of(build, index)->base > address)
        index--;
    return file_of(build, index);
}

static struct node_index index_nodes(const program *build, uint32_t first) {
    const uint32_t count = (build->tables->span >> BUCKET_BITS) + 1;
    struct node_index index = {g_new(uint32_t, count + 1), count};
    for (uint32_t bucket = 0, node = first; bucket <= count; bucket++) {
        while (node < build->nodes->len &&
               node_of(build, node)->address + node_of(build, node)->size <= bucket << BUCKET_BITS)
            node++;
        index.firsts[bucket] = node;
    }
    return index;
}

static uint32_t find_node(const program *build, const struct node_index *index, uint32_t address) {
    const uint32_t bucket = address >> BUCKET_BITS;
    if (bucket >= index->bucket_count)
        return NO_NODE;
    uint32_t low = index->firsts[bucket];
    uint32_t high = MIN(index->firsts[bucket + 1] + 1, index->firsts[index->bucket_count]);
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const struct node *node = node_of(build, middle);
        if (address - node->address < node->size)
            return middle;
        if (address < node->address)
            high = middle;
        else
            low = middle + 1;
    }
    return NO_NODE;
}

uint32_t program_function_at(const program *build, uint32_t address) {
    return find_node(build, &build->tables->functions, address);
}

uint32_t program_node_at(const program *build, uint32_t address) {
    const uint32_t function = program_function_at(build, address);
    return function != NO_NODE ? function : find_node(build, &build->tables->data, address);
}

bool program_is_between_functions(const program *build, uint32_t address) {
    enum { WIDEST_GAP = 64 };
    for (uint32_t back = 0; back <= WIDEST_GAP; back++) {
        if (program_function_at(build, address - back) != NO_NODE)
            return back > 0;
    }
    return false;
}

static void add_node(program *build, const struct placed_file *placed, const Elf64_Shdr *section,
                     enum node_kind kind, struct code_range range) {
    const uint32_t offset = range.start - section->sh_addr;
    const struct node node = {
        .kind = kind,
        .address = placed->base + range.start,
        .size = range.end - range.start,
        .room = section->sh_size - offset,
        .bytes = kind == NODE_VARIABLE ? NULL : placed->file->bytes + section->sh_offset + offset,
    };
    g_array_append_val(build->nodes, node);
}

static void add_functions(program *build, const struct placed_file *placed) {
    const elf_file *file = placed->file;
    const Elf64_Shdr *index = elf_section_named(file, ".eh_frame_hdr");
    g_autoptr(GArray) ranges = unwound_functions(index ? file->bytes + index->sh_offset : NULL,
                                                 index ? index->sh_addr : 0);
    FOR_EACH_SECTION(it, file) {
        if (!(it->sh_flags & SHF_EXECINSTR) || it->sh_type != SHT_PROGBITS || is_plt(file, it))
            continue;
        for (unsigned i = 0; i < ranges->len; i++) {
            const struct code_range range = g_array_index(ranges, struct code_range, i);
            if (range.start >= it->sh_addr && range.start < range.end &&
                range.end <= it->sh_addr + it->sh_size)
                add_node(build, placed, it, NODE_FUNCTION, range);
        }
    }
}

static bool defines(const Elf64_Sym *symbol, unsigned type) {
    return ELF64_ST_TYPE(symbol->st_info) == type && symbol->st_shndx;
}

static void name_nodes(program *build, unsigned type) {
    for (unsigned i = 0; i < build->files->len; i++) {
        const struct elf_symbols symbols = elf_best_symbols(file_of(build, i)->file);
        for (const Elf64_Sym *it = symbols.table; it < symbols.table + symbols.count; it++) {
            const uint32_t address = file_of(build, i)->base + it->st_value;
            const uint32_t node = defines(it, type) ? program_node_at(build, address) : NO_NODE;
            if (node == NO_NODE || node_of(build, node)->address != address)
                continue;
            const struct named_node named = {elf_symbol_name(&symbols, it), node};
            g_array_append_val(build->names, named);
            node_of(build, node)->name = named.name;
            node_of(build, node)->is_weak = ELF64_ST_BIND(it->st_info) == STB_WEAK;
        }
    }
}

static void find_reporters(program *build) {
    static const char unreachable[] = "_ZN4llvm25llvm_unreachable_internalEPKcS1_j";
    struct program_tables *tables = build->tables;
    if (!linkage_uses(tables->links, external_target("__assert_fail")))
        return;
    tables->assert_fail = external_target("__assert_fail");
    tables->unreachable = external_target(unreachable);
    for (unsigned i = 0; i < build->files->len; i++) {
        const struct elf_symbols symbols = elf_best_symbols(file_of(build, i)->file);
        const Elf64_Sym *symbol = elf_find_definition(&symbols, unreachable);
        if (symbol)
            tables->unreachable = file_of(build, i)->base + symbol->st_value;
    }
}

program *program_new(const GPtrArray *files, bool with_data) {
    program *build = g_new(program, 1);
    *build = (program){.files = g_array_new(false, false, sizeof(struct placed_file)),
                       .nodes = g_array_new(false, false, sizeof(struct node)),
                       .references = g_array_sized_new(false, false, sizeof(struct reference), 1),
                       .names = g_array_new(false, false, sizeof(struct named_node)),
                       .tables = g_new0(struct program_tables, 1)};
    struct program_tables *tables = build->tables;
    for (unsigned i = 0; i < files->len; i++) {
        const struct placed_file placed = {files->pdata[i], tables->span};
        tables->span += (placed.file->span + FILE_ALIGNMENT) & -FILE_ALIGNMENT;
        g_array_append_val(build->files, placed);
        add_functions(build, &placed);
    }
    build->function_count = build->nodes->len;
    tables->functions = index_nodes(build, 0);
    tables->links = linkage_new(build->files, with_data);
    tables->scratch = g_byte_array_new();
    name_nodes(build, STT_FUNC);
    find_reporters(build);
    return build;
}

void program_free(program *build) {
    linkage_free(build->tables->links);
    g_free(build->tables->functions.firsts);
    g_free(build->tables->data.firsts);
    g_byte_array_unref(build->tables->scratch);
    g_free(build->tables);
    g_array_unref(build->files);
    g_array_unref(build->nodes);
    g_array_unref(build->references);
    g_array_unref(build->names);
    g_free(build);
}

// Both reporters take the line in EDX. Compilers let several assertions jump to one call.
static bool leads_to_report(const program *build, const struct node *function, uint32_t at) {
    const struct program_tables *tables = build->tables;
    struct x86_instruction x86;
    for (unsigned count = 0; count < STEPS_TO_REPORT && at < function->size; count++) {
        if (!x86_decode(function->bytes + at, function->size - at, &x86))
            return false;
        at += x86.length;
        if (x86.opcode == JMP || x86.opcode == JMP_SHORT) {
            at += x86.displacement;
        } else if (x86.opcode == CALL || (x86.opcode == INDIRECT && x86.base == X86_FROM_END)) {
            const uint32_t callee =
                linkage_target(tables->links, function->address + at + x86.displacement);
            return callee == tables->assert_fail || callee == tables->unreachable;
        } else if (x86.flow == X86_JUMPS || x86.flow == X86_LEAVES) {
            return false;
        }
    }
    return false;
}

bool program_step(const program *build, const struct node *function, uint32_t at,
                  struct step *step) {
    const struct x86_instruction *x86 = &step->x86;
    if (!x86_decode(function->bytes + at, function->size - at, &step->x86))
        return false;
    step->target = step->incidental_at = step->incidental_size = 0;
    const uint32_t end = at + x86->length;
    if (x86->base == X86_FROM_END && end + x86->displacement >= function->size) {
        step->target =
            linkage_target(build->tables->links, function->address + end + x86->displacement);
        step->incidental_size = x86->displacement_size;
        step->incidental_at = x86->length - x86->immediate_size - x86->displacement_size;
    } else if (function->bytes[at] == MOV_TO_EDX && build->tables->assert_fail &&
               leads_to_report(build, function, end)) {
        step->incidental_at = 1;
        step->incidental_size = x86->immediate_size;
    }
    return true;
}

void program_read_function(program *build, uint32_t function) {
    struct node *node = node_of(build, function);
    if (node->shape)
        return;
    uint8_t *masked = g_byte_array_set_size(build->tables->scratch, node->size)->data;
    memcpy(masked, node->bytes, node->size);
    node->first_reference = build->references->len;
    struct step step;
    for (uint32_t at = 0; at < node->size && program_step(build, node, at, &step);
         at += step.x86.length) {
        if (step.incidental_size)
            memset(masked + at + step.incidental_at, 0, step.incidental_size);
        if (step.target) {
            const struct reference reference = {node->address + at, step.target};
            g_array_append_val(build->references, reference);
        }
    }
    node->reference_count = build->references->len - node->first_reference;
    node->shape = XXH3_64bits(masked, node->size) | 1;
}

// Takes every byte that looks like a call or a jump for one, which is far quicker than decoding.
static bool may_call(const struct node *function, const GArray *entries) {
    enum { LENGTH = 5, LANES = sizeof(__m128i) };
    const uint32_t *wanted = (const uint32_t *)entries->data;
    for (uint32_t start = 0; start < function->size; start += LANES) {
        // Section headers follow the code, so this stays within the file.
        const __m128i bytes = _mm_loadu_si128((const __m128i *)(function->bytes + start));
        unsigned found = _mm_movemask_epi8(
            _mm_cmpeq_epi8(_mm_or_si128(bytes, _mm_set1_epi8(1)), _mm_set1_epi8((char)JMP)));
        for (; found; found &= found - 1) {
            const uint32_t at = start + __builtin_ctz(found);
            uint32_t displacement;
            memcpy(&displacement, function->bytes + at + 1, sizeof displacement);
            for (unsigned i = 0; i < entries->len; i++) {
                if (function->address + at + LENGTH + displacement == wanted[i])
                    return true;
            }
        }
    }
    return false;
}

void program_read_callers(program *build, const GArray *callees) {
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(uint32_t));
    for (unsigned i = 0; i < callees->len; i++)
        linkage_append_entries(build->tables->links, entries,
                               node_of(build, g_array_index(callees, uint32_t, i))->address);
    for (uint32_t i = 0; i < build->function_count; i++) {
        if (!node_of(build, i)->shape && may_call(node_of(build, i), entries))
            program_read_function(build, i);
    }
}

static bool holds_data(const elf_file *file, const Elf64_Shdr *section) {
    return section->sh_flags & SHF_ALLOC && !(section->sh_flags & SHF_EXECINSTR) &&
           (section->sh_type == SHT_PROGBITS ||
            (section->sh_type == SHT_NOBITS && !(section->sh_flags & SHF_TLS))) &&
           !word_is_among(elf_section_name(file, section),
                          ".eh_frame* .gcc_except_table* .sframe .got* .relro_padding");
}

// One bit for each address.
static void set_cut(uint64_t *cuts, uint32_t address, bool value) {
    const uint64_t bit = UINT64_C(1) << address % 64;
    cuts[address / 64] = value ? cuts[address / 64] | bit : cuts[address / 64] & ~bit;
}

// The first after `address`, or else `end`.
static uint32_t next_cut(const uint64_t *cuts, uint32_t address, uint32_t end) {
    for (address++; address < end; address = (address | 63) + 1) {
        const uint64_t rest = cuts[address / 64] >> address % 64;
        if (rest)
            return MIN(address + __builtin_ctzll(rest), end);
    }
    return end;
}

static void cut_at_targets(const program *build, uint64_t *cuts, const GArray *references) {
    for (unsigned i = 0; i < references->len; i++) {
        const uint32_t target = g_array_index(references, struct reference, i).target;
        if (target < build->tables->span)
            set_cut(cuts, target, true);
    }
}

static void cut_at_symbols(const struct placed_file *placed, uint64_t *cuts, unsigned type) {
    const struct elf_symbols symbols = elf_symbols(placed->file, type);
    for (const Elf64_Sym *it = symbols.table; it < symbols.table + symbols.count; it++) {
        if (!defines(it, STT_OBJECT) || it->st_value > placed->file->span ||
            it->st_size > placed->file->span - it->st_value)
            continue;
        const uint32_t start = placed->base + it->st_value, end = start + it->st_size;
        for (uint32_t at = start; (at = next_cut(cuts, at, end)) < end;)
            set_cut(cuts, at, false);
        set_cut(cuts, start, true);
        set_cut(cuts, end, true);
    }
}

static void add_data(program *build, const struct placed_file *placed, const uint64_t *cuts) {
    FOR_EACH_SECTION(it, placed->file) {
        if (!holds_data(placed->file, it))
            continue;
        const uint32_t end = it->sh_addr + it->sh_size;
        for (struct code_range range = {it->sh_addr, 0}; range.start < end;
             range.start = range.end) {
            range.end =
                next_cut(cuts, placed->base + range.start, placed->base + end) - placed->base;
            add_node(build, placed, it, it->sh_type == SHT_NOBITS ? NODE_VARIABLE : NODE_DATA,
                     range);
        }
    }
}

static void add_pointers(program *build, const GArray *pointers) {
    for (unsigned i = 0; i < pointers->len; i++) {
        const struct reference pointer = g_array_index(pointers, struct reference, i);
        const uint32_t holder = find_node(build, &build->tables->data, pointer.from);
        if (holder == NO_NODE)
            continue;
        struct node *node = node_of(build, holder);
        if (node->reference_count++ == 0)
            node->first_reference = build->references->len;
        g_array_append_val(build->references, pointer);
    }
}

void program_read_all(program *build, unsigned symbol_type) {
    for (uint32_t i = 0; i < build->function_count; i++)
        program_read_function(build, i);
    const GArray *pointers = linkage_pointers(build->tables->links);
    g_autofree uint64_t *cuts = g_new0(uint64_t, build->tables->span / 64 + 1);
    cut_at_targets(build, cuts, build->references);
    cut_at_targets(build, cuts, pointers);
    for (unsigned i = 0; i < build->files->len; i++) {
        cut_at_symbols(file_of(build, i), cuts, symbol_type);
        add_data(build, file_of(build, i), cuts);
    }
    build->tables->data = index_nodes(build, build->function_count);
    add_pointers(build, pointers);
    name_nodes(build, STT_OBJECT);
}
