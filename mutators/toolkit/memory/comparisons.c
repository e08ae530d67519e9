// Compares two blocks that are mostly alike: by memcmp, or field by field.
#include "mutators/toolkit/memory/libc.h"
#include "mutators/toolkit/memory/statements.h"

enum { MAX_FIELDS = 5 };

struct field {
    unsigned left, right, size;
};

static unsigned draw_fields(mutation *m, unsigned size, struct field *fields) {
    unsigned count = 0, wanted = rng_between(m->rng, 2, MAX_FIELDS);
    for (unsigned offset = 0; offset < size && count < wanted; count++) {
        unsigned own = 1U << rng_below(m->rng, 4);
        while (offset + own > size)
            own /= 2;
        struct field field = {offset, offset, own};
        if (rng_percent(m->rng, 6))
            field.right = rng_below(m->rng, size - own + 1);
        unsigned at = rng_percent(m->rng, 75) ? count : rng_below(m->rng, count + 1);
        fields[count] = field;
        fields[count] = fields[at];
        fields[at] = field;
        offset += rng_percent(m->rng, 88) ? own : rng_below(m->rng, 2 * own + 1);
    }
    return count;
}

static LLVMValueRef compare_field(struct memory_model *s, const struct span *left,
                                  const struct span *right, const struct field *field,
                                  LLVMIntPredicate predicate) {
    LLVMTypeRef type = int_type(s->m, 8 * field->size);
    struct span one = part_of(s, left, field->left, field->size);
    LLVMValueRef first = load_span(s, &one, type);
    if (rng_percent(s->m->rng, 5))
        store_statement(s);
    struct span other = part_of(s, right, field->right, field->size);
    LLVMValueRef second = load_span(s, &other, type);
    if (rng_percent(s->m->rng, 5))
        store_statement(s);
    bool swaps = rng_percent(s->m->rng, 15);
    return LLVMBuildICmp(s->m->builder, predicate, swaps ? second : first, swaps ? first : second,
                         "");
}

// Each field has a block, which the first difference leaves.
static LLVMValueRef compare_lazily(struct memory_model *s, const struct span *left,
                                   const struct span *right, const struct field *fields,
                                   unsigned count) {
    mutation *m = s->m;
    LLVMValueRef position = current_position(m);
    LLVMBasicBlockRef join = open_gap(m, position);
    LLVMValueRef tests[MAX_FIELDS];
    LLVMBasicBlockRef blocks[MAX_FIELDS];
    struct memory_model before = *s;
    unsigned mark = m->live->len;
    for (unsigned i = 0; i < count; i++) {
        bool inverts = rng_percent(m->rng, 15);
        tests[i] = compare_field(s, left, right, &fields[i], inverts ? LLVMIntNE : LLVMIntEQ);
        blocks[i] = LLVMGetInsertBlock(m->builder);
        if (i + 1 == count) {
            LLVMBuildBr(m->builder, join);
            break;
        }
        LLVMBasicBlockRef next = new_block(m);
        LLVMBuildCondBr(m->builder, tests[i], inverts ? join : next, inverts ? next : join);
        tests[i] = int_constant(int_type(m, 1), rng_percent(m->rng, 6));
        LLVMPositionBuilderAtEnd(m->builder, next);
    }
    *s = before;
    withdraw_since(m, mark);
    LLVMPositionBuilderBefore(m->builder, position);
    LLVMValueRef phi = LLVMBuildPhi(m->builder, int_type(m, 1), "");
    LLVMAddIncoming(phi, tests, blocks, count);
    return phi;
}

static LLVMValueRef compare_fields(struct memory_model *s, const struct span *left,
                                   const struct span *right) {
    struct field fields[MAX_FIELDS];
    unsigned count = draw_fields(s->m, left->size, fields);
    if (rng_percent(s->m->rng, 80))
        return compare_lazily(s, left, right, fields, count);
    LLVMValueRef all = compare_field(s, left, right, &fields[0], LLVMIntEQ);
    for (unsigned i = 1; i < count; i++)
        all = LLVMBuildAnd(s->m->builder, all, compare_field(s, left, right, &fields[i], LLVMIntEQ),
                           "");
    return all;
}

bool compare_statement(struct memory_model *s) {
    mutation *m = s->m;
    struct span left, right;
    if (!pick_span(s, pick_size(s), READABLE, &left) ||
        !pick_span(s, left.size, READABLE | WRITABLE, &right) || left.pointer == right.pointer)
        return false;
    if (rng_percent(m->rng, 85)) {
        copy_span(s, &right, &left);
        // A difference that moves with the input.
        LLVMValueRef at = LLVMBuildURem(m->builder, variable_value(m, int_type(m, 32)),
                                        int_constant(int_type(m, 32), right.size), "");
        LLVMValueRef byte = LLVMBuildGEP2(m->builder, int_type(m, 8), right.pointer, &at, 1, "");
        LLVMValueRef value = LLVMBuildLoad2(m->builder, int_type(m, 8), byte, "");
        LLVMValueRef change = LLVMBuildIntCast2(m->builder, any_condition(m), int_type(m, 8),
                                                rng_percent(m->rng, 50), "");
        LLVMBuildStore(m->builder, LLVMBuildXor(m->builder, value, change, ""), byte);
    }
    if (rng_percent(m->rng, 50)) {
        take(s, offer(m, compare_fields(s, &left, &right)));
        return true;
    }
    bool orders = rng_percent(m->rng, 75);
    LLVMValueRef arguments[] = {left.pointer, right.pointer,
                                int_constant(int_type(m, 64), left.size)};
    LLVMValueRef order = call_libc(m, orders ? "memcmp" : "bcmp", int_type(m, 32), arguments, 3);
    take(s, offer(m, test_order(m, order, orders)));
    return true;
}
