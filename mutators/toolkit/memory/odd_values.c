// Values whose types do not fill their bytes. Each passes through bytes of the memory model, beside
// and across other accesses, and is read back as it was written.
#include "mutators/toolkit/memory/layouts.h"
#include "mutators/toolkit/memory/statements.h"

#include <string.h>

static void mark_unreadable(const struct span *span) {
    memset(span->view->written + span->offset, false, span->size);
}

static bool pick_own_span(struct memory_model *s, unsigned size, struct span *span) {
    return pick_span(s, size, WRITABLE, span) && !span->varies;
}

static void read_back(struct memory_model *s, const struct span *span, LLVMTypeRef type) {
    mutation *m = s->m;
    LLVMValueRef whole = rng_percent(m->rng, 30) ? load_span(s, span, type) : NULL;
    unsigned offset = 0;
    while (ir_is_aggregate(type)) {
        unsigned index = rng_below(m->rng, ir_element_count(type));
        offset += element_offset(m, type, index);
        type = ir_element_type(type, index);
        whole = whole ? LLVMBuildExtractValue(m->builder, whole, index, "") : NULL;
    }
    struct span part = part_of(s, span, offset, 1);
    LLVMValueRef value = offer(m, whole ? whole : load_span(s, &part, type));
    take(s, ir_is_vector(type) && rng_percent(m->rng, 50) ? part_of_value(s, value) : value);
}

bool odd_value_statement(struct memory_model *s) {
    mutation *m = s->m;
    LLVMTypeRef type = odd_type(m);
    unsigned size = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(m->module), type);
    struct span spans[2];
    if (s->never_runs || !pick_own_span(s, size, &spans[0]))
        return false;
    store_span(s, &spans[0], value_to_store(s, type));
    mark_unreadable(&spans[0]);
    unsigned count = 1;
    if (rng_percent(m->rng, 45) && pick_own_span(s, size, &spans[1])) {
        if (rng_percent(m->rng, 50))
            LLVMBuildMemMove(m->builder, spans[1].pointer, 1, spans[0].pointer, 1,
                             int_constant(int_type(m, 64), size));
        else
            store_span(s, &spans[1], load_span(s, &spans[0], type));
        mark_unreadable(&spans[count++]);
    }
    if (rng_percent(m->rng, 40))
        load_statement(s);
    read_back(s, &spans[count - 1], type);
    // Other pointers may lead here, and take the bytes to be written.
    for (unsigned i = 0; i < count; i++)
        fill_span(s, &spans[i]);
    return true;
}
