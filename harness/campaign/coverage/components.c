#include "harness/campaign/coverage/components.h"

#include "harness/campaign/coverage/bitmap.h"
#include "harness/campaign/coverage/image.h"

#include <stdlib.h>
#include <string.h>

#define OTHER "Other targets and tools"

// The linker lays out LLVM's libraries one after another, and each one's files in alphabetical
// order. So a component runs from the first export of its first file to the next landmark. In a
// library whose functions were reordered by profile, the result is only rough.
static const struct landmark {
    const char *symbol, *component;
} landmarks[] = {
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

struct cutter {
    const coverage *probes;
    json_t *layout;
    const char *name;
    uint32_t block;
};

// Ends the current stretch at `address`.
static void cut(struct cutter *cutter, uintptr_t address, const char *next_name) {
    uint32_t start = cutter->block, count = coverage_block_count(cutter->probes);
    while (cutter->block < count && coverage_block_address(cutter->probes, cutter->block) < address)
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

json_t *component_layout(const coverage *probes) {
    struct cutter cutter = {probes, json_array(), "Support", 0};
    g_autoptr(GHashTable) unseen = all_landmarks();
    g_autoptr(GArray) symbols = image_symbols();
    for (unsigned i = 0; i < symbols->len; i++) {
        struct image_symbol symbol = g_array_index(symbols, struct image_symbol, i);
        const char *component = component_started_by(symbol.name, unseen);
        if (component)
            cut(&cutter, symbol.address, component);
    }
    cut(&cutter, UINTPTR_MAX, NULL);
    return cutter.layout;
}

json_t *symbol_layout(const coverage *probes) {
    struct cutter cutter = {probes, json_array(), NULL, 0};
    g_autoptr(GHashTable) unseen = all_landmarks();
    g_autoptr(GArray) symbols = image_symbols();
    bool in_use = true;
    for (unsigned i = 0; i < symbols->len; i++) {
        struct image_symbol symbol = g_array_index(symbols, struct image_symbol, i);
        const char *component = component_started_by(symbol.name, unseen);
        if (component)
            in_use = !g_str_equal(component, OTHER);
        cut(&cutter, symbol.address, in_use ? symbol.name : NULL);
    }
    cut(&cutter, UINTPTR_MAX, NULL);
    return cutter.layout;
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

static json_int_t cold_blocks(const json_t *row) {
    return json_integer_value(json_object_get(row, "total")) -
           json_integer_value(json_object_get(row, "reached"));
}

static int coldest_first(const void *left, const void *right) {
    json_int_t a = cold_blocks(*(json_t *const *)left), b = cold_blocks(*(json_t *const *)right);
    return (a < b) - (a > b);
}

json_t *coldest_rows(const json_t *rows, unsigned count) {
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(rows); i++)
        g_ptr_array_add(sorted, json_array_get(rows, i));
    g_ptr_array_sort(sorted, coldest_first);
    json_t *coldest = json_array();
    for (unsigned i = 0; i < MIN(count, sorted->len); i++)
        json_array_append(coldest, sorted->pdata[i]);
    return coldest;
}
