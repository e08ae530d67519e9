#include "mutators/toolkit/memory/objects.h"

#include "mutators/toolkit/memory/layouts.h"
#include "mutators/toolkit/memory/libc.h"
#include "mutators/toolkit/memory/statements.h"

#include <string.h>

enum { FIELDWISE_SIZE = 24, MAX_REVEALING_LOADS = 3 };

enum storage random_storage(mutation *m) {
    static const enum storage storages[] = {
        STACK, STACK,  STACK,  STACK,  STACK,    MARKED_STACK, MARKED_STACK,  MARKED_STACK,
        HEAP,  HEAP,   GLOBAL, GLOBAL, GLOBAL,   CONSTANT,     CONSTANT,      MARKED_STACK,
        STACK, GLOBAL, GLOBAL, STACK,  CONSTANT, THREAD_LOCAL, DYNAMIC_STACK,
    };
    return RNG_PICK(m->rng, storages);
}

bool view_global(const mutation *m, LLVMValueRef global, struct view *view) {
    LLVMTypeRef layout = LLVMGlobalGetValueType(global);
    if (!g_str_has_prefix(ir_name(global), OBJECT_NAME) || !LLVMGetInitializer(global) ||
        !is_plain_data(layout) || allocation_size(m, layout) > MAX_OBJECT_SIZE)
        return false;
    *view = (struct view){.start = global,
                          .layout = layout,
                          .size = allocation_size(m, layout),
                          .alignment = MAX(LLVMGetAlignment(global), 1),
                          .is_constant = LLVMIsGlobalConstant(global)};
    mark_data(m, layout, view->written);
    return true;
}

static void place_in_global(mutation *m, enum storage storage, struct view *view) {
    LLVMValueRef global = new_global(m, OBJECT_NAME,
                                     rng_percent(m->rng, 20) ? LLVMConstNull(view->layout)
                                                             : random_constant(m, view->layout));
    if (rng_percent(m->rng, 60))
        LLVMSetLinkage(global, LLVMInternalLinkage);
    LLVMSetAlignment(global, view->alignment);
    LLVMSetGlobalConstant(global, storage == CONSTANT);
    if (rng_percent(m->rng, 25))
        LLVMSetUnnamedAddress(global, LLVMGlobalUnnamedAddr);
    LLVMSetThreadLocal(global, storage == THREAD_LOCAL);
    view->is_constant = storage == CONSTANT;
    if (storage != THREAD_LOCAL && rng_percent(m->rng, 8)) {
        global = LLVMAddAlias2(m->module, view->layout, 0, global, "alias");
        LLVMSetLinkage(global, rng_percent(m->rng, 50) ? LLVMInternalLinkage : LLVMExternalLinkage);
    }
    view->start = storage == THREAD_LOCAL
                      ? call_overloaded(m, "llvm.threadlocal.address", &global, 1)
                      : global;
    mark_data(m, view->layout, view->written);
}

static void place_on_stack(mutation *m, struct object *object, struct view *view) {
    if (object->storage == DYNAMIC_STACK) {
        if (rng_percent(m->rng, 60))
            object->saved_stack = call_on_stack(m, "llvm.stacksave", NULL);
        LLVMValueRef count = opaque_constant(m, int_constant(int_type(m, 32), 1));
        view->start = LLVMBuildArrayAlloca(m->builder, view->layout, count, "");
    } else {
        bool is_typed = rng_percent(m->rng, 75);
        view->start =
            new_stack_slot(m, is_typed ? view->layout : LLVMArrayType2(int_type(m, 8), view->size));
    }
    LLVMSetAlignment(view->start, view->alignment);
    if (object->storage == MARKED_STACK)
        mark_lifetime(m, "llvm.lifetime.start", view->start, view->size);
}

static void place_on_heap(mutation *m, struct view *view) {
    bool is_zeroed = rng_percent(m->rng, 35), grows = rng_percent(m->rng, 15);
    unsigned first_size = grows ? rng_between(m->rng, 1, 2 * view->size) : view->size;
    view->alignment = view->size >= 8 ? 8 : 1;
    view->start = allocate(m, first_size, is_zeroed);
    memset(view->written, is_zeroed, MIN(first_size, view->size));
    if (grows)
        view->start = reallocate(m, view->start, view->size);
}

static void store_fields(struct memory_model *s, struct view *view, LLVMTypeRef type,
                         unsigned offset) {
    if (!ir_is_aggregate(type)) {
        struct span span = span_at(s, view, offset, total_bits(type) / 8);
        store_span(s, &span, value_to_store(s, type));
        return;
    }
    for (unsigned i = 0; i < MIN(ir_element_count(type), 4); i++)
        store_fields(s, view, ir_element_type(type, i), offset + element_offset(s->m, type, i));
}

static void initialize(struct memory_model *s, struct view *view) {
    mutation *m = s->m;
    unsigned size = rng_percent(m->rng, 85) ? view->size : rng_between(m->rng, 1, view->size);
    struct span span = span_at(s, view, rng_percent(m->rng, 70) ? 0 : view->size - size, size),
                from;
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 50 && pick_span(s, size, roll < 40 ? READABLE : 0, &from) && from.view != view) {
        copy_span(s, &span, &from);
    } else if (roll < 62 && s->depth < 2) {
        call_on(s, &span);
    } else if (roll < 80 && view->size <= FIELDWISE_SIZE) {
        store_fields(s, view, view->layout, 0);
    } else {
        fill_span(s, &span);
    }
}

struct object open_object(struct memory_model *s, enum storage storage) {
    mutation *m = s->m;
    struct object object = {.storage = storage};
    struct view view = {.layout = rng_percent(m->rng, 70) ? s->layout : random_layout(m),
                        .objects = 1U << s->objects_made++ % 32,
                        .is_fresh = true};
    view.size = allocation_size(m, view.layout);
    view.alignment = rng_percent(m->rng, 60)
                         ? LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(m->module), view.layout)
                         : 1U << rng_below(m->rng, 7);
    if (storage >= GLOBAL)
        place_in_global(m, storage, &view);
    else if (storage == HEAP)
        place_on_heap(m, &view);
    else
        place_on_stack(m, &object, &view);
    object.view = add_view(s, &view);
    if (!view.written[0] && (s->count == 1 || rng_percent(m->rng, 90)))
        initialize(s, object.view);
    return object;
}

// The longest run of written bytes from a random place on.
static struct span written_span(struct memory_model *s, struct view *view, unsigned most) {
    unsigned offset = most >= view->size ? 0 : rng_below(s->m->rng, view->size), size = 0;
    if (most < view->size && rng_percent(s->m->rng, 60))
        offset = view->last_offset;
    offset = MIN(offset, view->size - MIN(most, view->size));
    while (offset < view->size && !view->written[offset])
        offset++;
    while (size < most && is_written(view, offset + size, 1))
        size++;
    return size > 0 ? span_at(s, view, offset, size) : (struct span){0};
}

void reveal(struct memory_model *s, struct view *view) {
    mutation *m = s->m;
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 50 || view->size < 8 || s->depth > 0) {
        for (unsigned i = rng_between(m->rng, 1, MAX_REVEALING_LOADS - (s->depth > 0)); i > 0;
             i--) {
            struct span span = written_span(s, view, 2U << rng_below(m->rng, 4));
            if (span.size > 0)
                take(s, load_span(s, &span, type_of_size(m, span.size)));
        }
        return;
    }
    struct span span = written_span(s, view, view->size);
    if (span.size == 0)
        return;
    if (roll < 70 && span.size % 8 == 0) {
        observe_memory(m, span.pointer, span.size / 8);
        return;
    }
    // A copy shows the bytes without letting the object escape.
    unsigned words = (span.size + 7) / 8;
    LLVMValueRef shown =
        new_global(m, "shown", LLVMConstNull(LLVMArrayType2(int_type(m, 64), words)));
    LLVMBuildMemCpy(m->builder, shown, 8, span.pointer, span.alignment,
                    int_constant(int_type(m, 64), span.size));
    observe_memory(m, shown, words);
}

void close_object(struct memory_model *s, const struct object *object) {
    if (object->storage == MARKED_STACK)
        mark_lifetime(s->m, "llvm.lifetime.end", object->view->start, object->view->size);
    else if (object->storage == HEAP)
        deallocate(s->m, object->view->start);
    else if (object->saved_stack)
        call_on_stack(s->m, "llvm.stackrestore", object->saved_stack);
}

// A temporary, which may share its stack slot with the next.
bool scope_statement(struct memory_model *s) {
    mutation *m = s->m;
    unsigned views = s->count;
    if (views == MAX_VIEWS)
        return false;
    struct object object =
        open_object(s, rng_percent(m->rng, 50) ? MARKED_STACK : rng_below(m->rng, HEAP + 1));
    build_statements(s, rng_between(m->rng, 1, 2));
    struct span from = written_span(s, object.view, object.view->size), to;
    if (from.size > 0 && rng_percent(m->rng, 60) && pick_span(s, from.size, WRITABLE, &to) &&
        to.view != object.view)
        copy_span(s, &to, &from);
    else
        reveal(s, object.view);
    close_object(s, &object);
    s->count = views;
    return true;
}

static bool has_markers(const struct view *view) {
    if (!view->is_fresh || !LLVMIsAAllocaInst(view->start))
        return false;
    FOR_EACH_USE(use, view->start) {
        if (ir_calls(LLVMGetUser(use), "llvm.lifetime.start"))
            return true;
    }
    return false;
}

// A second life for a stack slot, in which the pointers from its first are good again.
bool renew_statement(struct memory_model *s) {
    struct view *view = pick_view(s);
    if (!has_markers(view))
        return false;
    reveal(s, view);
    mark_lifetime(s->m, "llvm.lifetime.end", view->start, view->size);
    struct memory_model between = *s;
    between.count = 0;
    if (rng_percent(s->m->rng, 60))
        scope_statement(&between);
    s->sum = between.sum;
    s->budget = between.budget;
    mark_lifetime(s->m, "llvm.lifetime.start", view->start, view->size);
    memset(view->written, false, view->size);
    struct span all = span_at(s, view, 0, view->size);
    fill_span(s, &all);
    return true;
}
