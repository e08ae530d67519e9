// New pointers into a memory model's objects, which alias analysis must trace back.
#include "mutators/toolkit/memory/statements.h"

LLVMValueRef compare_pointers(struct memory_model *s) {
    struct span first, second;
    if (!pick_span(s, 1, 0, &first) || !pick_span(s, 1, 0, &second) ||
        first.pointer == second.pointer)
        return NULL;
    bool has_order = first.view == second.view && rng_percent(s->m->rng, 50);
    LLVMIntPredicate predicate =
        rng_between(s->m->rng, LLVMIntEQ, has_order ? LLVMIntULE : LLVMIntNE);
    return offer(s->m, LLVMBuildICmp(s->m->builder, predicate, first.pointer, second.pointer, ""));
}

bool choose_pointer_statement(struct memory_model *s) {
    struct span first, second;
    unsigned needs = rng_percent(s->m->rng, 70) ? READABLE | WRITABLE : 0;
    if (s->count == MAX_VIEWS || !pick_span(s, pick_size(s), needs, &first) ||
        !pick_span(s, first.size, needs, &second) || first.pointer == second.pointer)
        return false;
    struct view one = view_of(&first), other = view_of(&second), view = either_view(&one, &other);
    view.start =
        LLVMBuildSelect(s->m->builder, any_condition(s->m), first.pointer, second.pointer, "");
    add_view(s, &view);
    s->budget++;
    return true;
}

static LLVMValueRef through_integer(mutation *m, LLVMValueRef start, unsigned offset) {
    LLVMTypeRef i64 = int_type(m, 64);
    LLVMValueRef address = LLVMBuildPtrToInt(m->builder, start, i64, "");
    address = LLVMBuildAdd(m->builder, address, int_constant(i64, offset), "");
    return LLVMBuildIntToPtr(m->builder, address, pointer_type(m), "");
}

// In a slot of its own, or in a lane or a field of one that is copied first.
static LLVMValueRef through_stack(struct memory_model *s, LLVMValueRef pointer) {
    mutation *m = s->m;
    LLVMTypeRef type = pointer_type(m), i64 = int_type(m, 64);
    LLVMTypeRef pair = rng_percent(m->rng, 70) ? LLVMArrayType2(type, 2) : LLVMVectorType(type, 2);
    LLVMValueRef slot = new_stack_slot(m, pair), which = int_constant(i64, rng_below(m->rng, 2));
    LLVMBuildStore(m->builder, pointer, LLVMBuildGEP2(m->builder, type, slot, &which, 1, ""));
    if (rng_percent(m->rng, 50)) {
        LLVMValueRef copy = new_stack_slot(m, pair);
        if (rng_percent(m->rng, 50))
            LLVMBuildMemCpy(m->builder, copy, 8, slot, 8, int_constant(i64, 16));
        else
            LLVMBuildStore(m->builder, LLVMBuildLoad2(m->builder, pair, slot, ""), copy);
        slot = copy;
    }
    return LLVMBuildLoad2(m->builder, type, LLVMBuildGEP2(m->builder, type, slot, &which, 1, ""),
                          "");
}

// The object escapes, and helpers may reach it without being passed it.
static LLVMValueRef through_global(struct memory_model *s, struct view *view) {
    mutation *m = s->m;
    if (!view->holder) {
        view->holder = new_global(m, "holder", LLVMConstNull(pointer_type(m)));
        if (rng_percent(m->rng, 50))
            LLVMSetLinkage(view->holder, LLVMInternalLinkage);
        LLVMBuildStore(m->builder, view->start, view->holder);
        if (s->budget > 0 && rng_percent(m->rng, 60))
            build_statements(s, 1);
    }
    return LLVMBuildLoad2(m->builder, pointer_type(m), view->holder, "");
}

static LLVMValueRef aligned_down(mutation *m, LLVMValueRef pointer, unsigned alignment) {
    LLVMTypeRef overloads[] = {pointer_type(m), int_type(m, 64)};
    return ir_build_call(m->builder, ir_intrinsic(m->module, "llvm.ptrmask", overloads, 2),
                         (LLVMValueRef[]){pointer, int_constant(overloads[1], -(int64_t)alignment)},
                         2);
}

bool reroute_pointer_statement(struct memory_model *s) {
    mutation *m = s->m;
    struct span span;
    if (s->never_runs || !pick_span(s, pick_size(s), 0, &span))
        return false;
    struct view view = view_of(&span);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 40) {
        LLVMValueRef loaded = through_global(s, span.view);
        view = *span.view;
        view.start = loaded;
        view.is_fresh = false;
    } else if (roll < 65) {
        view.start = through_stack(s, span.pointer);
    } else if (roll < 78 && !span.varies) {
        view.start = through_integer(m, span.view->start, span.offset);
    } else if (roll < 88) {
        struct span inside =
            part_of(s, &span, rng_below(m->rng, MIN(span.alignment, span.size)), 1);
        view.start = aligned_down(m, inside.pointer, span.alignment);
    }
    return add_view(s, &view);
}
