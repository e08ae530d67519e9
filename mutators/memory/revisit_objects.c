// More statements on the objects that earlier rewrites made, wherever those can be reached.
#include "mutators/toolkit/memory/objects.h"
#include "mutators/toolkit/memory/statements.h"

#include <string.h>

enum { MOST_FOUND = 4 };

static bool is_object_pointer(LLVMValueRef value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind &&
           g_str_has_prefix(ir_name(value), OBJECT_NAME);
}

static bool applies(mutation *m, LLVMValueRef site) {
    if (!can_insert_before(site) || LLVMGetGC(ir_function_of(site)))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(site); i++) {
        LLVMValueRef operand = LLVMGetOperand(site, i);
        if (LLVMIsAGetElementPtrInst(operand) || ir_opcode(operand) == LLVMGetElementPtr)
            operand = LLVMGetOperand(operand, 0);
        if (is_object_pointer(operand))
            return has_room(m, site) || LLVMIsAStoreInst(site);
    }
    return false;
}

// The bytes are taken to be written. Where one that matters is not, the engine undoes the rewrite.
static bool view_pointer(const mutation *m, LLVMValueRef pointer, struct view *view) {
    const struct value_facts *facts = facts_of(m, pointer);
    if (!is_object_pointer(pointer) || !facts || facts->ever_null || facts->bytes_after == 0)
        return false;
    *view = (struct view){.start = pointer,
                          .size = MIN(facts->bytes_after, MAX_OBJECT_SIZE),
                          .alignment = CLAMP(facts->alignment, 1, 64),
                          .is_constant = !facts->always_writable};
    memset(view->written, true, view->size);
    return true;
}

static void consider(struct memory_model *s, struct view *view, unsigned *seen) {
    bool is_whole = LLVMIsAAllocaInst(view->start) || LLVMIsAGlobalVariable(view->start);
    view->objects = is_whole ? 1U << s->objects_made++ % 32 : UINT_MAX;
    unsigned slot = rng_below(s->m->rng, ++*seen);
    if (s->count < MOST_FOUND)
        add_view(s, view);
    else if (slot < MOST_FOUND)
        s->views[slot] = *view;
}

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    struct memory_model s = memory_model_new(m, rng_between(m->rng, 1, 2));
    struct view view;
    unsigned seen = 0;
    for (unsigned i = 0; i < m->live->len; i++) {
        if (view_pointer(m, m->live->pdata[i], &view))
            consider(&s, &view, &seen);
    }
    FOR_EACH_GLOBAL(global, m->module) {
        if (!LLVMIsThreadLocal(global) && view_global(m, global, &view))
            consider(&s, &view, &seen);
    }
    if (s.count == 0)
        return false;
    build_statements(&s, s.budget);
    flush_sum(&s);
    return true;
}

const struct mutator revisit_objects_mutator = {applies, rewrite};
