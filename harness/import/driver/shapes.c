#include "harness/import/driver/shapes.h"

#include <stdlib.h>
#include <string.h>

#include "harness/import/driver/passing.h"
#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"
#include "support/words.h"

enum {
    CALL_DEPTH_LIMIT = 8,
    INSTRUCTION_BUDGET = 20000,
    OFFSET_LIMIT = 1 << 16,
    FIELD_LIMIT = 128,
};

struct shapes {
    GPtrArray *all;
    GHashTable *roots;          // Value to struct shape, for shape_of.
    GHashTable *indirect_calls; // Declaration to call.
    unsigned budget;
};

// One visit of a function. Callees are visited anew at each call, with that call's arguments.
struct frame {
    driver_context *ctx;
    const struct frame *caller;
    LLVMValueRef function;
    GHashTable *places; // Value to struct place.
    struct place result;
    unsigned depth;
};

static const struct place nowhere;

static void shape_free(void *data) {
    struct shape *shape = data;
    g_array_unref(shape->fields);
    g_hash_table_unref(shape->stored);
    g_free(shape);
}

static struct shape *new_shape(driver_context *ctx) {
    struct shape *shape = g_new0(struct shape, 1);
    shape->fields = g_array_new(false, false, sizeof(struct field));
    shape->stored = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_ptr_array_add(ctx->shapes->all, shape);
    return shape;
}

static struct place root_place(driver_context *ctx, LLVMValueRef value) {
    if (!shape_of(ctx, value))
        g_hash_table_insert(ctx->shapes->roots, value, new_shape(ctx));
    return (struct place){shape_of(ctx, value), 0};
}

static void set_place(GHashTable *places, void *key, struct place place) {
    if (place.shape)
        g_hash_table_insert(places, key, g_memdup2(&place, sizeof place));
}

static bool holds_pointer(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return ir_element_count(type) ? holds_pointer(ir_element_type(type, 0)) : is_pointer(type);
    for (unsigned i = 0; i < ir_element_count(type); i++) {
        if (holds_pointer(ir_element_type(type, i)))
            return true;
    }
    return false;
}

static uint64_t size_of(const struct frame *frame, LLVMTypeRef type) {
    return ir_fixed_size(frame->ctx->layout, type);
}

static bool small_constant(LLVMValueRef value, int64_t *result) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(type) > 64 ||
        !LLVMIsAConstantInt(value))
        return false;
    *result = LLVMConstIntGetSExtValue(value);
    return *result > -OFFSET_LIMIT && *result < OFFSET_LIMIT;
}

static void note_stride(struct shape *shape, uint64_t stride) {
    if (shape && shape->stride <= 1 && stride < OFFSET_LIMIT)
        shape->stride = MAX(stride, shape->stride);
}

static struct place place_of(struct frame *frame, LLVMValueRef value);

static struct place offset_place(struct frame *frame, LLVMValueRef gep) {
    struct place place = place_of(frame, LLVMGetOperand(gep, 0));
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (int i = 1; place.shape && i < LLVMGetNumOperands(gep); i++) {
        int64_t index;
        bool known = small_constant(LLVMGetOperand(gep, i), &index);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            if (!known)
                return nowhere;
            place.offset += LLVMOffsetOfElement(frame->ctx->layout, type, index);
            type = ir_element_type(type, index);
        } else {
            type = i > 1 ? LLVMGetElementType(type) : type;
            uint64_t size = MIN(size_of(frame, type), OFFSET_LIMIT);
            if (known)
                place.offset += index * (int64_t)size;
            else
                note_stride(place.shape, size);
        }
        if (llabs(place.offset) >= OFFSET_LIMIT)
            return nowhere;
    }
    return place;
}

static struct place place_of(struct frame *frame, LLVMValueRef value) {
    const struct place *known = g_hash_table_lookup(frame->places, value);
    if (known)
        return *known;
    if (LLVMIsAGlobalVariable(value))
        return root_place(frame->ctx, value);
    if (LLVMIsAConstantExpr(value) && ir_opcode(value) == LLVMGetElementPtr)
        return offset_place(frame, value);
    return nowhere;
}

static void note_access(struct place place, uint64_t size, bool writes) {
    if (!place.shape)
        return;
    place.shape->low = MIN(place.shape->low, place.offset);
    place.shape->high = MAX(place.shape->high, place.offset + (int64_t)MIN(size, OFFSET_LIMIT));
    place.shape->written |= writes;
}

// Both places reach one use, and the analysis went on with `followed`.
static void note_alike(struct place followed, struct place other) {
    if (!followed.shape || !other.shape)
        return;
    if (followed.shape == other.shape)
        note_stride(other.shape, llabs(other.offset - followed.offset));
    else if (!other.shape->like)
        other.shape->like = followed.shape;
}

static struct field *field_at(const struct shape *shape, int64_t offset) {
    for (unsigned i = 0; i < shape->fields->len; i++) {
        if (g_array_index(shape->fields, struct field, i).offset == offset)
            return &g_array_index(shape->fields, struct field, i);
    }
    return NULL;
}

static struct place visit_load(struct frame *frame, LLVMValueRef load) {
    struct place from = place_of(frame, LLVMGetOperand(load, 0));
    LLVMTypeRef type = LLVMTypeOf(load);
    if (!from.shape)
        return nowhere;
    note_access(from, size_of(frame, type), false);
    from.shape->alignment = MAX(from.shape->alignment, LLVMGetAlignment(load));
    const struct place *stored =
        g_hash_table_lookup(from.shape->stored, GINT_TO_POINTER(from.offset));
    struct field *field = field_at(from.shape, from.offset);
    if (stored && !(field && field->pointee))
        return *stored;
    if (!field) {
        if (from.shape->fields->len == FIELD_LIMIT)
            return nowhere;
        g_array_append_vals(from.shape->fields,
                            &(struct field){.offset = from.offset, .type = type}, 1);
        field = field_at(from.shape, from.offset);
    }
    if (holds_pointer(type) && !field->pointee) {
        field->type = type;
        field->pointee = new_shape(frame->ctx);
    }
    add_metadata_promises(&field->promises, load);
    return (struct place){field->pointee, 0};
}

static void visit_store(struct frame *frame, LLVMValueRef store) {
    LLVMValueRef value = LLVMGetOperand(store, 0);
    struct place to = place_of(frame, LLVMGetOperand(store, 1));
    if (!to.shape)
        return;
    note_access(to, size_of(frame, LLVMTypeOf(value)), true);
    to.shape->alignment = MAX(to.shape->alignment, LLVMGetAlignment(store));
    const struct place *earlier = g_hash_table_lookup(to.shape->stored, GINT_TO_POINTER(to.offset));
    if (earlier)
        note_alike(*earlier, place_of(frame, value));
    else
        set_place(to.shape->stored, GINT_TO_POINTER(to.offset), place_of(frame, value));
}

static struct place argument_place(struct frame *frame, LLVMValueRef site, unsigned i) {
    return i < site_argument_count(site) ? place_of(frame, site_argument(site, i)) : nowhere;
}

static void visit_function(struct frame *frame);

static struct place visit_callee(struct frame *frame, LLVMValueRef site) {
    bool recursive = false;
    for (const struct frame *above = frame; above; above = above->caller)
        recursive |= above->function == site_target(site);
    struct frame inner = {frame->ctx, frame, site_target(site),
                          g_hash_table_new_full(NULL, NULL, NULL, g_free),
                          .depth = frame->depth + 1};
    for (unsigned i = 0; i < LLVMCountParams(site_target(site)); i++) {
        LLVMValueRef parameter = LLVMGetParam(site_target(site), i);
        note_alike(place_of(frame, parameter), argument_place(frame, site, i));
        set_place(inner.places, parameter, argument_place(frame, site, i));
    }
    if (!recursive && frame->depth < CALL_DEPTH_LIMIT)
        visit_function(&inner);
    g_hash_table_unref(inner.places);
    return inner.result;
}

// NULL for a function that frees nothing.
static const char *allocator_behind(const char *name) {
    if (word_is_among(name, "free realloc"))
        return "malloc";
    if (word_is_among(name, "_ZdlPv _ZdlPvm"))
        return "_Znwm";
    return word_is_among(name, "_ZdaPv _ZdaPvm") ? "_Znam" : NULL;
}

// The runtime's functions and the intrinsics may read or write their arguments as arrays.
static struct place visit_provided(struct frame *frame, LLVMValueRef site) {
    const char *name = ir_name(site_target(site));
    if (ir_is_gc_result(site))
        return place_of(frame, LLVMGetOperand(site, 0));
    if (ir_is_relocate(site) && statepoint_of(site)) {
        g_autoptr(GPtrArray) live = ir_bundle(statepoint_of(site), "gc-live");
        return live ? place_of(frame, live->pdata[relocate_derived_index(site)]) : nowhere;
    }
    if (g_str_has_prefix(name, "llvm.lifetime."))
        return nowhere;
    struct place first = argument_place(frame, site, 0);
    if (first.shape && allocator_behind(name))
        first.shape->allocator = allocator_behind(name);
    int64_t length = 0;
    if (strstr(name, "mem") && site_argument_count(site) > 2)
        small_constant(site_argument(site, 2), &length);
    for (unsigned i = 0; i < site_argument_count(site); i++) {
        struct place place = argument_place(frame, site, i);
        note_access(place, MAX(length, 0), true);
        note_stride(place.shape, length <= 0);
    }
    struct place second = argument_place(frame, site, 1);
    if (length > 0 && first.offset == second.offset)
        note_alike(first, second);
    return first.shape ? first : (struct place){new_shape(frame->ctx), 0};
}

static struct place visit_call(struct frame *frame, LLVMValueRef site) {
    driver_context *ctx = frame->ctx;
    LLVMValueRef callee = site_target(site);
    if (!LLVMIsAFunction(callee)) {
        struct shape *target = place_of(frame, callee).shape;
        if (!target)
            return nowhere;
        if (!target->call) {
            target->call = site;
            target->callee = declare_callee_for(site, "callback.stub");
            g_hash_table_insert(ctx->shapes->indirect_calls, target->callee, target->call);
        }
        callee = target->callee;
    } else if (!LLVMIsDeclaration(callee)) {
        return visit_callee(frame, site);
    } else if (LLVMGetIntrinsicID(callee) || interpreter_models(ir_name(callee))) {
        return visit_provided(frame, site);
    }
    for (unsigned i = 0; i < LLVMCountParams(callee); i++) {
        struct place place = argument_place(frame, site, i);
        if (place.shape && !place.offset && !shape_of(ctx, LLVMGetParam(callee, i)))
            g_hash_table_insert(ctx->shapes->roots, LLVMGetParam(callee, i), place.shape);
    }
    return root_place(ctx, callee);
}

static void note_compared(struct frame *frame, LLVMValueRef instruction) {
    struct shape *left = place_of(frame, LLVMGetOperand(instruction, 0)).shape;
    struct shape *right = place_of(frame, LLVMGetOperand(instruction, 1)).shape;
    if (left && right && left != right) {
        left->peer = right;
        right->peer = left;
    }
}

static struct place first_known_operand(struct frame *frame, LLVMValueRef instruction) {
    struct place place = nowhere;
    for (int i = 0; !place.shape && i < LLVMGetNumOperands(instruction); i++)
        place = place_of(frame, LLVMGetOperand(instruction, i));
    return place;
}

static struct place visit_instruction(struct frame *frame, LLVMValueRef instruction) {
    if (ir_is_call(instruction))
        return visit_call(frame, instruction);
    switch (ir_opcode(instruction)) {
    case LLVMAlloca:
        return (struct place){new_shape(frame->ctx), 0};
    case LLVMGetElementPtr:
        return offset_place(frame, instruction);
    case LLVMLoad:
        return visit_load(frame, instruction);
    case LLVMStore:
        visit_store(frame, instruction);
        return nowhere;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        note_access(place_of(frame, LLVMGetOperand(instruction, 0)),
                    size_of(frame, LLVMTypeOf(instruction)), true);
        return nowhere;
    case LLVMICmp:
    case LLVMSub:
        note_compared(frame, instruction);
        return nowhere;
    case LLVMRet:
        if (!frame->result.shape)
            frame->result = first_known_operand(frame, instruction);
        return nowhere;
    default:
        return holds_pointer(LLVMTypeOf(instruction)) || ir_opcode(instruction) == LLVMPtrToInt
                   ? first_known_operand(frame, instruction)
                   : nowhere;
    }
}

static void visit_function(struct frame *frame) {
    g_autoptr(GPtrArray) joins = g_ptr_array_new();
    FOR_EACH_BLOCK(block, frame->function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (!frame->ctx->shapes->budget)
                return;
            frame->ctx->shapes->budget--;
            set_place(frame->places, instruction, visit_instruction(frame, instruction));
            if (LLVMIsAPHINode(instruction) || LLVMIsASelectInst(instruction))
                g_ptr_array_add(joins, instruction);
        }
    }
    // Only now are the values on back edges known.
    for (unsigned i = 0; i < joins->len; i++) {
        LLVMValueRef join = joins->pdata[i];
        for (int j = 0; j < LLVMGetNumOperands(join); j++)
            note_alike(place_of(frame, join), place_of(frame, LLVMGetOperand(join, j)));
    }
}

static void inherit(struct shape *shape, const struct shape *model) {
    for (unsigned i = 0; i < model->fields->len; i++) {
        const struct field *field = &g_array_index(model->fields, struct field, i);
        if (!field_at(shape, field->offset))
            g_array_append_vals(shape->fields, field, 1);
    }
    shape->low = MIN(shape->low, model->low);
    shape->high = MAX(shape->high, model->high);
    shape->alignment = MAX(shape->alignment, model->alignment);
    note_stride(shape, model->stride);
    shape->written |= model->written;
    if (!shape->allocator)
        shape->allocator = model->allocator;
    if (!shape->callee)
        shape->callee = model->callee;
}

void find_shapes(driver_context *ctx) {
    ctx->shapes = g_new(struct shapes, 1);
    *ctx->shapes =
        (struct shapes){g_ptr_array_new_with_free_func(shape_free), g_hash_table_new(NULL, NULL),
                        g_hash_table_new(NULL, NULL), INSTRUCTION_BUDGET};
    g_autoptr(GHashTable) places = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (unsigned i = 0; i < LLVMCountParams(ctx->subject); i++) {
        LLVMValueRef parameter = LLVMGetParam(ctx->subject, i);
        if (holds_pointer(LLVMTypeOf(parameter)))
            set_place(places, parameter, root_place(ctx, parameter));
    }
    visit_function(&(struct frame){.ctx = ctx, .function = ctx->subject, .places = places});
    for (unsigned i = 0; i < ctx->shapes->all->len; i++) {
        struct shape *shape = ctx->shapes->all->pdata[i];
        if (shape->like)
            inherit(shape, shape->like);
    }
}

void shapes_free(struct shapes *shapes) {
    if (!shapes)
        return;
    g_ptr_array_unref(shapes->all);
    g_hash_table_unref(shapes->roots);
    g_hash_table_unref(shapes->indirect_calls);
    g_free(shapes);
}

struct shape *shape_of(const driver_context *ctx, LLVMValueRef value) {
    return g_hash_table_lookup(ctx->shapes->roots, value);
}

LLVMValueRef indirect_call_of(const driver_context *ctx, LLVMValueRef declaration) {
    return g_hash_table_lookup(ctx->shapes->indirect_calls, declaration);
}

void move_shape(driver_context *ctx, LLVMValueRef from, LLVMValueRef to) {
    g_hash_table_insert(ctx->shapes->roots, to, shape_of(ctx, from));
    g_hash_table_remove(ctx->shapes->roots, from);
}
