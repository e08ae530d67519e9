#include "harness/campaign/coverage/components.h"

#include "harness/campaign/coverage/bitmap.h"
#include "ir/libllvm/plugins.h"

#include <stdlib.h>
#include <string.h>

#define OTHER "Other targets and tools"

// The linker lays out LLVM's libraries one after another, and each one's files in alphabetical
// order. So a component runs from the first export of its first file to the next landmark. In a
// library whose functions were reordered by profile, the result is only rough.
static const struct landmark {
    const char *symbol, *component;
} landmarks[] = {
    {"demangle", "Support"},
    {"AbstractCallSite", "IR and verifier"},
    {"InstDeleterIRStrategy", OTHER},
    {"createAtomicExpandLegacyPass", "Machine passes"},
    {"refineUniformBase", "SelectionDAG and FastISel"},
    {"FastISel", "SelectionDAG and FastISel"},
    {"AccelTableBase", "Assembly printer"},
    {"PerFunctionMIParsingState", OTHER},
    {"GISelCSEInfo", "GlobalISel"},
    {"BitcodeAnalyzer", OTHER},
    {"AddDiscriminatorsPass", "Transform utilities"},
    {"AddressSanitizerPass", OTHER},
    {"AggressiveInstCombinePass", "InstCombine"},
    {"ADCEPass", "Scalar and loop passes"},
    {"AlwaysInlinerPass", "Interprocedural passes"},
    {"LoadStoreVectorizerPass", "Vectorizers"},
    {"CoroCleanupPass", OTHER},
    {"AAResults", "Analyses"},
    {"ScalarEvolution", "Scalar evolution"},
    {"SCEVAAResult", "Analyses"},
    {"computeLTOCacheKey", OTHER},
    {"ConstantPool", "Machine code emission"},
    {"AsmLexer", OTHER},
    {"LLVMInitializeX86AsmPrinter", "X86 back end"},
    {"LLVMInitializeX86TargetInfo", OTHER},
    {"LLLexer", "IR parser"},
    {"LineEditor", OTHER},
    {"PassBuilder", "Pass builder"},
    {"StandardInstrumentations", OTHER},
};

// The first name after namespace llvm: "AAResults" for llvm::AAResults::alias.
static char *outermost_name(const char *symbol) {
    if (!g_str_has_prefix(symbol, "_Z"))
        return g_strdup(symbol);
    symbol += strspn(symbol, "_ZNK");
    if (g_str_has_prefix(symbol, "4llvm"))
        symbol += strlen("4llvm");
    char *name;
    size_t length = strtoul(symbol, &name, 10);
    return g_strndup(name, length);
}

void layout_cut(struct layout_cutter *cutter, uint32_t offset, const char *next_name) {
    uint32_t start = cutter->block, count = coverage_block_count(cutter->probes);
    while (cutter->block < count && coverage_block_offset(cutter->probes, cutter->block) < offset)
        cutter->block++;
    if (cutter->block > start)
        json_array_append_new(cutter->layout, json_pack("{ss* sI}", "name", cutter->name, "end",
                                                        (json_int_t)cutter->block));
    cutter->name = next_name;
}

static GHashTable *all_landmarks(void) {
    GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < G_N_ELEMENTS(landmarks); i++)
        g_hash_table_insert(table, (void *)landmarks[i].symbol, (void *)landmarks[i].component);
    return table;
}

// NULL unless the symbol is the first of a landmark.
static const char *component_started_by(const char *symbol, GHashTable *unseen) {
    g_autofree char *name = outermost_name(symbol);
    const char *component = g_hash_table_lookup(unseen, name);
    g_hash_table_remove(unseen, name);
    return component;
}

// Where each component is a library of its own, these begin with no landmark.
static const char *component_of(const struct llvm_object *object) {
    static const struct landmark libraries[] = {
        {"/libLLVMSupport.", "Support"},
        {"/libLLVMInstCombine.", "InstCombine"},
        {"/libLLVMX86", "X86 back end"},
    };
    if (object->is_plugin)
        return strrchr(object->path, '/') + 1;
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++) {
        if (strstr(object->path, libraries[i].symbol))
            return libraries[i].component;
    }
    return llvm_objects()->len - plugins_loaded()->len == 1 ? "Support" : OTHER;
}

static json_t *cut_at_symbols(const coverage *probes, bool names_functions) {
    struct layout_cutter cutter = {probes, json_array(), NULL, 0};
    g_autoptr(GHashTable) unseen = all_landmarks();
    const GArray *segments = coverage_image(probes)->segments;
    for (unsigned i = 0; i < segments->len; i++) {
        const struct code_segment *segment = &g_array_index(segments, struct code_segment, i);
        const char *component = component_of(segment->object);
        layout_cut(&cutter, segment->range.start, names_functions ? NULL : component);
        g_autoptr(GArray) symbols = segment_symbols(segment);
        for (unsigned j = 0; j < symbols->len; j++) {
            const struct image_symbol symbol = g_array_index(symbols, struct image_symbol, j);
            const char *started =
                segment->object->is_plugin ? NULL : component_started_by(symbol.name, unseen);
            component = started ? started : component;
            if (names_functions)
                layout_cut(&cutter, symbol.offset,
                           g_str_equal(component, OTHER) ? NULL : symbol.name);
            else if (started)
                layout_cut(&cutter, symbol.offset, component);
        }
    }
    layout_cut(&cutter, UINT32_MAX, NULL);
    return cutter.layout;
}

json_t *component_layout(const coverage *probes) {
    return cut_at_symbols(probes, false);
}

json_t *symbol_layout(const coverage *probes) {
    return cut_at_symbols(probes, true);
}

static void add_to(json_t *row, const char *key, json_int_t amount) {
    json_object_set_new(row, key,
                        json_integer(json_integer_value(json_object_get(row, key)) + amount));
}

json_t *layout_tally(const json_t *layout, const uint8_t *reached, uint32_t block_count) {
    json_t *rows = json_array();
    g_autoptr(json_t) rows_by_name = json_object();
    uint32_t block = 0;
    for (size_t i = 0; i < json_array_size(layout); i++) {
        const json_t *stretch = json_array_get(layout, i);
        const char *name = json_string_value(json_object_get(stretch, "name"));
        json_int_t end = json_integer_value(json_object_get(stretch, "end"));
        if (!name) {
            block = end;
            continue;
        }
        json_t *row = json_object_get(rows_by_name, name);
        if (!row) {
            row = json_pack("{ss}", "name", name);
            json_object_set(rows_by_name, name, row);
            json_array_append_new(rows, row);
        }
        uint32_t start = block, count = 0;
        for (; block < end && block < block_count; block++)
            count += bitmap_has(reached, block);
        add_to(row, "reached", count);
        add_to(row, "total", block - start);
    }
    return rows;
}
