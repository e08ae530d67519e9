#include "harness/import/driver/observe.h"

#include <string.h>

#include "harness/import/driver/printing.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "oracles/interpreter/trace.h"

enum {
    LEAF_LIMIT = 160,        // A site's candidates.
    POINTER_LIMIT = 8,       // The stored pointers that a site follows.
    DIRTY_WORD_LIMIT = 32,   // The words of a region that are looked at byte by byte.
    LANES_PRINTED_ALONE = 4, // Wider vectors go through memory.
    WORD = 8,
};

struct leaf {
    char *label;
    LLVMValueRef value; // An i64.
};

// A load that stands for `size` bytes.
struct piece {
    uint64_t offset;
    unsigned size;
    LLVMValueRef load;
};

struct region {
    char *label;
    LLVMValueRef base;
    uint64_t size;
    bool pointers;
    bool is_target;     // Pointers are shown relative to it.
    LLVMValueRef probe; // Tells how much is alive.
    GArray *pieces;     // struct piece, by offset.
};

struct site {
    LLVMValueRef position;
    LLVMValueRef anchor; // The last instruction that was there before, if any.
    char *title;
    GArray *leaves, *regions;
    LLVMValueRef row; // Where there is no title.
};

struct observer {
    driver_context *ctx;
    GArray *sites;
};

static void leaf_clear(void *leaf) {
    g_free(((struct leaf *)leaf)->label);
}

static void region_clear(void *data) {
    struct region *region = data;
    g_free(region->label);
    g_array_unref(region->pieces);
}

static void site_clear(void *data) {
    struct site *site = data;
    g_free(site->title);
    g_array_unref(site->leaves);
    g_array_unref(site->regions);
}

static GArray *list_of(size_t size, GDestroyNotify clear) {
    GArray *list = g_array_new(false, false, size);
    g_array_set_clear_func(list, clear);
    return list;
}

observer *observer_new(driver_context *ctx) {
    observer *watcher = g_new(observer, 1);
    *watcher = (observer){ctx, list_of(sizeof(struct site), site_clear)};
    return watcher;
}

void watch_at(observer *watcher, LLVMValueRef position, const char *title) {
    struct site site = {position,
                        LLVMGetPreviousInstruction(position),
                        g_strdup(title),
                        list_of(sizeof(struct leaf), leaf_clear),
                        list_of(sizeof(struct region), region_clear),
                        NULL};
    g_array_append_val(watcher->sites, site);
    LLVMPositionBuilderBefore(watcher->ctx->builder, position);
}

static struct site *last_site(const observer *watcher) {
    return &g_array_index(watcher->sites, struct site, watcher->sites->len - 1);
}

void watch_row_at(observer *watcher, LLVMValueRef position, LLVMValueRef row) {
    watch_at(watcher, position, NULL);
    last_site(watcher)->row = row;
}

static void add_region(const driver_context *ctx, struct site *site, struct region region) {
    LLVMValueRef zero = word_constant(ctx, 0);
    if (!LLVMIsAConstant(region.base))
        region.probe = LLVMBuildGEP2(ctx->builder, ctx->i8, region.base, &zero, 1, "");
    region.pieces = g_array_new(false, false, sizeof(struct piece));
    g_array_append_val(site->regions, region);
}

void watch_memory(observer *watcher, const char *label, LLVMValueRef base, uint64_t size,
                  bool pointers) {
    add_region(watcher->ctx, last_site(watcher),
               (struct region){g_strdup(label), base, size, pointers,
                               .is_target = LLVMTypeOf(base) == watcher->ctx->pointer &&
                                            !LLVMIsAArgument(base)});
}

static void add_integer(const driver_context *ctx, struct site *site, const char *label,
                        LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    for (unsigned shift = 0; shift < LLVMGetIntTypeWidth(type) && site->leaves->len < LEAF_LIMIT;
         shift += 64) {
        LLVMValueRef part =
            shift ? LLVMBuildLShr(ctx->builder, value, LLVMConstInt(type, shift, false), "")
                  : value;
        struct leaf leaf = {shift ? g_strdup_printf("%s >> %u", label, shift) : g_strdup(label),
                            LLVMBuildIntCast2(ctx->builder, part, ctx->i64, false, "")};
        g_array_append_val(site->leaves, leaf);
    }
}

// Every NaN shows as all ones.
static void add_real(const driver_context *ctx, struct site *site, const char *label,
                     LLVMValueRef value) {
    LLVMTypeRef type = LLVMIntTypeInContext(ctx->context, ir_scalar_bits(LLVMTypeOf(value)));
    LLVMValueRef is_nan = LLVMBuildFCmp(ctx->builder, LLVMRealUNO, value, value, "");
    LLVMValueRef bits = LLVMBuildBitCast(ctx->builder, value, type, "");
    add_integer(ctx, site, label,
                LLVMBuildSelect(ctx->builder, is_nan, LLVMConstAllOnes(type), bits, ""));
}

// Of the offsets from each region, only that from the object it points into can be fixed.
static void add_pointer(const driver_context *ctx, struct site *site, const char *label,
                        LLVMValueRef value) {
    g_autofree char *null_label = g_strconcat(label, " is null", NULL);
    add_integer(ctx, site, null_label, LLVMBuildIsNull(ctx->builder, value, ""));
    for (unsigned i = 0; LLVMTypeOf(value) == ctx->pointer && i < site->regions->len; i++) {
        const struct region *region = &g_array_index(site->regions, struct region, i);
        if (!region->is_target || region->base == value)
            continue;
        g_autofree char *offset_label = g_strconcat(label, " - ", region->label, NULL);
        LLVMValueRef address = LLVMBuildPtrToInt(ctx->builder, value, ctx->i64, "");
        LLVMValueRef base = LLVMBuildPtrToInt(ctx->builder, region->base, ctx->i64, "");
        add_integer(ctx, site, offset_label, LLVMBuildSub(ctx->builder, address, base, ""));
    }
}

static bool goes_through_memory(LLVMTypeRef type) {
    LLVMTypeRef lane = ir_scalar_type(type);
    unsigned bits = ir_scalar_bits(lane);
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind && !is_pointer(lane) &&
           ir_element_count(type) > LANES_PRINTED_ALONE &&
           (bits == 8 || bits == 16 || bits == 32 || bits == 64);
}

static void add_wide_vector(const driver_context *ctx, struct site *site, const char *label,
                            LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value), lane = ir_scalar_type(type);
    if (ir_is_float(lane)) {
        LLVMValueRef is_nan = LLVMBuildFCmp(ctx->builder, LLVMRealUNO, value, value, "");
        value = LLVMBuildSelect(ctx->builder, is_nan,
                                ir_constant_splat(type, LLVMConstReal(lane, -123.0)), value, "");
    }
    LLVMValueRef copy = add_driver_global(ctx, "vector", LLVMConstNull(type));
    LLVMBuildStore(ctx->builder, value, copy);
    add_region(
        ctx, site,
        (struct region){g_strdup(label), copy, .size = LLVMStoreSizeOfType(ctx->layout, type)});
}

static void add_value(const driver_context *ctx, struct site *site, const char *label,
                      LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (is_pointer(type)) {
        add_pointer(ctx, site, label, value);
    } else if (ir_is_float(type)) {
        add_real(ctx, site, label, value);
    } else if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind) {
        add_integer(ctx, site, label, value);
    } else if (goes_through_memory(type)) {
        add_wide_vector(ctx, site, label, value);
    } else {
        for (unsigned i = 0;
             i < MIN(ir_element_count(type), LEAF_LIMIT) && site->leaves->len < LEAF_LIMIT; i++) {
            g_autofree char *element_label = g_strdup_printf("%s[%u]", label, i);
            add_value(ctx, site, element_label,
                      LLVMGetTypeKind(type) == LLVMVectorTypeKind
                          ? LLVMBuildExtractElement(ctx->builder, value, word_constant(ctx, i), "")
                          : LLVMBuildExtractValue(ctx->builder, value, i, ""));
        }
    }
}

void watch_value(observer *watcher, const char *label, LLVMValueRef value) {
    add_value(watcher->ctx, last_site(watcher), label, value);
}

static bool is_clean(const struct trace *trace, LLVMValueRef value) {
    const struct value_facts *facts = trace_facts(trace, value);
    return facts && facts->count && !facts->ever_poison && !facts->ever_unfixed;
}

static LLVMValueRef load_at(const driver_context *ctx, const struct region *region, uint64_t offset,
                            LLVMTypeRef type) {
    LLVMValueRef load =
        LLVMBuildLoad2(ctx->builder, type, build_offset(ctx, region->base, offset), "");
    LLVMSetAlignment(load, 1);
    return load;
}

static void add_piece(const driver_context *ctx, struct region *region, uint64_t offset,
                      unsigned size) {
    struct piece piece = {offset, size,
                          load_at(ctx, region, offset, size == WORD ? ctx->i64 : ctx->i8)};
    g_array_append_val(region->pieces, piece);
}

static void probe_words(const driver_context *ctx, struct site *site, const struct trace *trace) {
    for (unsigned i = 0; i < site->regions->len; i++) {
        struct region *region = &g_array_index(site->regions, struct region, i);
        if (region->probe) {
            const struct value_facts *facts = trace_facts(trace, region->probe);
            bool usable = is_clean(trace, region->probe) && !facts->ever_null;
            region->size = usable ? MIN(region->size, facts->bytes_after) : 0;
            region->is_target &= region->size > 0;
        }
        for (uint64_t offset = 0; offset < region->size;) {
            unsigned size = region->size - offset >= WORD ? WORD : 1;
            add_piece(ctx, region, offset, size);
            offset += size;
        }
    }
}

// A word that is not clean may still hold clean bytes, or a pointer.
static void probe_dirty_words(const driver_context *ctx, struct site *site,
                              const struct trace *trace) {
    unsigned pointers = 0;
    for (unsigned i = 0; i < site->regions->len; i++) {
        struct region *region = &g_array_index(site->regions, struct region, i);
        g_autoptr(GArray) words = region->pieces;
        region->pieces = g_array_new(false, false, sizeof(struct piece));
        for (unsigned j = 0, dirty = 0; j < words->len; j++) {
            const struct piece *word = &g_array_index(words, struct piece, j);
            if (word->size != WORD || is_clean(trace, word->load) || dirty++ >= DIRTY_WORD_LIMIT) {
                g_array_append_vals(region->pieces, word, 1);
                continue;
            }
            for (unsigned byte = 0; byte < WORD; byte++)
                add_piece(ctx, region, word->offset + byte, 1);
            if (region->pointers && pointers++ < POINTER_LIMIT) {
                g_autofree char *label =
                    g_strdup_printf("%s[%" G_GUINT64_FORMAT "]", region->label, word->offset);
                add_pointer(ctx, site, label, load_at(ctx, region, word->offset, ctx->pointer));
            }
        }
    }
}

static void print_region(const driver_context *ctx, LLVMValueRef row, const struct region *region,
                         const struct trace *trace) {
    const struct piece *pieces = (const struct piece *)region->pieces->data;
    for (unsigned start = 0, end; start < region->pieces->len; start = MAX(end, start + 1)) {
        for (end = start; end < region->pieces->len && pieces[end].size == pieces[start].size &&
                          is_clean(trace, pieces[end].load);)
            end++;
        if (end == start)
            continue;
        g_autofree char *label =
            g_strdup_printf("%s[%" G_GUINT64_FORMAT "..%" G_GUINT64_FORMAT "]", region->label,
                            pieces[start].offset, pieces[end - 1].offset + pieces[start].size - 1);
        print_memory(ctx, row, label, build_offset(ctx, region->base, pieces[start].offset),
                     LLVMTypeOf(pieces[start].load), end - start);
    }
}

static void print_site(const driver_context *ctx, struct site *site, const struct trace *trace) {
    if (!trace_block_count(trace, LLVMGetInstructionParent(site->position)))
        return;
    if (site->title)
        print_line(ctx, site->title);
    for (unsigned i = 0; i < site->leaves->len; i++) {
        const struct leaf *leaf = &g_array_index(site->leaves, struct leaf, i);
        if (is_clean(trace, leaf->value))
            print_word(ctx, site->row, leaf->label, leaf->value);
    }
    for (unsigned i = 0; i < site->regions->len; i++)
        print_region(ctx, site->row, &g_array_index(site->regions, struct region, i), trace);
}

// Erases what was added at a site: all of it, or what does not lead to output.
static void erase_added_code(const struct site *site, bool everything) {
    LLVMValueRef instruction = LLVMGetPreviousInstruction(site->position);
    while (instruction != site->anchor) {
        LLVMValueRef previous = LLVMGetPreviousInstruction(instruction);
        bool has_effect = LLVMIsACallInst(instruction) || LLVMIsAStoreInst(instruction);
        if (everything || (!has_effect && !LLVMGetFirstUse(instruction)))
            LLVMInstructionEraseFromParent(instruction);
        instruction = previous;
    }
}

typedef void site_step(const driver_context *ctx, struct site *site, const struct trace *trace);

static bool take_step(const observer *watcher, site_step *step) {
    g_autoptr(execution) run = driver_context_run(watcher->ctx);
    if (run->verdict != VERDICT_AGREE)
        return false;
    for (unsigned i = 0; step && i < watcher->sites->len; i++) {
        struct site *site = &g_array_index(watcher->sites, struct site, i);
        LLVMPositionBuilderBefore(watcher->ctx->builder, site->position);
        step(watcher->ctx, site, run->trace);
    }
    return true;
}

bool observer_finish(observer *watcher) {
    bool any_memory = false;
    for (unsigned i = 0; i < watcher->sites->len; i++)
        any_memory |= g_array_index(watcher->sites, struct site, i).regions->len > 0;
    bool defined = !watcher->sites->len ||
                   ((!any_memory ||
                     (take_step(watcher, probe_words) && take_step(watcher, probe_dirty_words))) &&
                    take_step(watcher, print_site) && take_step(watcher, NULL));
    for (unsigned i = 0; i < watcher->sites->len; i++)
        erase_added_code(&g_array_index(watcher->sites, struct site, i), !defined);
    g_array_unref(watcher->sites);
    g_free(watcher);
    return defined;
}
