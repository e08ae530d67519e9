// Read-modify-write sequences, plain and atomic, and the tests of their results that a processor's
// flags can answer.
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/memory/statements.h"

static LLVMValueRef one_bit(mutation *m, LLVMTypeRef type) {
    LLVMValueRef position = rng_percent(m->rng, 35)
                                ? int_constant(type, rng_below(m->rng, ir_lane_bits(type)))
                                : safe_shift_amount(m, variable_value(m, type));
    return LLVMBuildShl(m->builder, int_constant(type, 1), position, "");
}

static LLVMValueRef compare_somehow(mutation *m, LLVMValueRef left, LLVMValueRef right) {
    LLVMIntPredicate predicate =
        rng_between(m->rng, LLVMIntEQ, rng_percent(m->rng, 50) ? LLVMIntNE : LLVMIntSLE);
    return LLVMBuildICmp(m->builder, predicate, left, right, "");
}

static void take_test(struct memory_model *s, LLVMValueRef test) {
    mutation *m = s->m;
    offer(m, test);
    if (rng_percent(m->rng, 50))
        test = LLVMBuildSelect(m->builder, test, any_value(m, int_type(m, 32)),
                               int_constant(int_type(m, 32), 77), "");
    take(s, test);
}

struct update {
    LLVMValueRef old, operand, result;
    LLVMValueRef bit; // That the operand sets, clears or flips, or NULL.
};

static void test_update(struct memory_model *s, const struct update *update) {
    mutation *m = s->m;
    LLVMTypeRef type = LLVMTypeOf(update->old);
    LLVMValueRef zero = LLVMConstNull(type);
    unsigned roll = rng_below(m->rng, 100);
    if (update->bit && roll < 75) {
        LLVMValueRef bit = roll < 65 ? update->bit : one_bit(m, type);
        LLVMValueRef masked = LLVMBuildAnd(m->builder, update->old, bit, "");
        if (rng_percent(m->rng, 30))
            take(s, masked);
        else
            take_test(s, compare_somehow(m, masked, rng_percent(m->rng, 80) ? zero : bit));
    } else if (roll < 40 && update->result) {
        LLVMValueRef bound = rng_percent(m->rng, 70) ? zero : LLVMConstAllOnes(type);
        take_test(s, compare_somehow(m, update->result, bound));
    } else if (roll < 80) {
        LLVMValueRef bound = update->operand;
        if (rng_percent(m->rng, 40))
            bound = LLVMBuildNeg(m->builder, bound, "");
        if (LLVMIsConstant(bound) && rng_percent(m->rng, 50))
            bound = LLVMBuildAdd(m->builder, bound, random_constant_within(m, type, -1, 1), "");
        take_test(s, compare_somehow(m, update->old, rng_percent(m->rng, 85) ? bound : zero));
    } else {
        take(s, update->result && roll < 90 ? update->result : update->old);
    }
}

static const struct {
    const char *name;
    LLVMAtomicRMWBinOp atomic;
} operations[] = {
    {"or", LLVMAtomicRMWBinOpOr},          {"xor", LLVMAtomicRMWBinOpXor},
    {"and", LLVMAtomicRMWBinOpAnd},        {"add", LLVMAtomicRMWBinOpAdd},
    {"sub", LLVMAtomicRMWBinOpSub},        {"llvm.smax", LLVMAtomicRMWBinOpMax},
    {"llvm.smin", LLVMAtomicRMWBinOpMin},  {"llvm.umax", LLVMAtomicRMWBinOpUMax},
    {"llvm.umin", LLVMAtomicRMWBinOpUMin}, {NULL, LLVMAtomicRMWBinOpXchg},
    {NULL, LLVMAtomicRMWBinOpNand},        {NULL, LLVMAtomicRMWBinOpUIncWrap},
    {NULL, LLVMAtomicRMWBinOpUDecWrap},
};
enum { BITWISE_OPERATIONS = 3, LOCKABLE_OPERATIONS = 5 };

static struct update draw_operand(mutation *m, unsigned operation, LLVMTypeRef type) {
    struct update update = {0};
    unsigned roll = rng_below(m->rng, 100);
    if (operation < BITWISE_OPERATIONS && roll < 55) {
        update.operand = update.bit = one_bit(m, type);
        if (rng_percent(m->rng, operations[operation].atomic == LLVMAtomicRMWBinOpAnd ? 88 : 6))
            update.operand = LLVMBuildNot(m->builder, update.bit, "");
    } else if (roll % 4 == 0) {
        update.operand = random_constant_within(m, type, -2, 2);
    } else {
        update.operand = roll % 4 == 1 ? random_constant(m, type) : variable_value(m, type);
    }
    return update;
}

// Replaces one lane, or one field of bits.
static LLVMValueRef with_new_part(struct memory_model *s, LLVMValueRef old) {
    mutation *m = s->m;
    LLVMTypeRef type = LLVMTypeOf(old);
    if (ir_is_vector(type)) {
        LLVMValueRef lane = model_lane(s, type);
        LLVMValueRef part = without_nans(m, value_to_store(s, ir_scalar_type(type)));
        return LLVMBuildInsertElement(m->builder, old, part, lane, "");
    }
    unsigned unit = rng_percent(m->rng, 70) ? 8 : 1, units = ir_lane_bits(type) / unit;
    unsigned low = rng_below(m->rng, units), width = rng_between(m->rng, 1, units - low) * unit;
    LLVMValueRef part = value_to_store(s, int_type(m, width));
    LLVMValueRef mask = mask_constant(type, 0, width),
                 shift = int_constant(type, (int64_t)low * unit);
    if (rng_percent(m->rng, 25))
        shift = safe_shift_amount(m, variable_value(m, type));
    part = LLVMBuildIntCast2(m->builder, part, type, rng_percent(m->rng, 8), "");
    part = LLVMBuildShl(m->builder, part, shift, "");
    if (rng_percent(m->rng, 25))
        return LLVMBuildXor(m->builder, old, part, "");
    mask = LLVMBuildNot(m->builder, LLVMBuildShl(m->builder, mask, shift, ""), "");
    return LLVMBuildOr(m->builder, LLVMBuildAnd(m->builder, old, mask, ""), part, "");
}

bool update_statement(struct memory_model *s) {
    mutation *m = s->m;
    LLVMTypeRef type = access_type(s);
    if (rng_percent(m->rng, 50))
        type = int_type(m, total_bits(type));
    struct span span;
    if (!pick_span(s, total_bits(type) / 8, READABLE | WRITABLE, &span))
        return false;
    LLVMValueRef old = load_span(s, &span, type);
    if (s->budget > 0 && rng_percent(m->rng, 25))
        build_statements(s, 1);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 50 && is_integer(type)) {
        unsigned operation = rng_below(m->rng, LOCKABLE_OPERATIONS);
        struct update update = draw_operand(m, operation, type);
        update.old = old;
        update.result = build_binary(m, operations[operation].name, old, update.operand);
        store_span(s, &span, update.result);
        if (rng_percent(m->rng, 65))
            test_update(s, &update);
    } else if (roll < 75 && (is_integer(type) || ir_is_vector(type))) {
        store_span(s, &span, with_new_part(s, old));
    } else {
        LLVMValueRef result = operate_on(m, COMPUTATIONS, old);
        if (rng_percent(m->rng, 40))
            result = LLVMBuildSelect(m->builder, any_condition(m), result, old, "");
        store_span(s, &span, result);
    }
    return true;
}

static void exchange(struct memory_model *s, const struct span *span, LLVMTypeRef type,
                     LLVMAtomicOrdering ordering) {
    mutation *m = s->m;
    LLVMValueRef expected = rng_percent(m->rng, 35) ? load_span(s, span, type) : any_value(m, type);
    LLVMValueRef pair = LLVMBuildAtomicCmpXchg(m->builder, span->pointer, expected,
                                               any_value(m, type), ordering, ordering, false);
    LLVMValueRef old = LLVMBuildExtractValue(m->builder, pair, 0, "");
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 40)
        take_test(s, LLVMBuildExtractValue(m->builder, pair, 1, ""));
    if (roll > 25)
        test_update(s, &(struct update){.old = old, .operand = expected});
}

bool atomic_statement(struct memory_model *s) {
    static const LLVMAtomicOrdering orderings[] = {LLVMAtomicOrderingMonotonic,
                                                   LLVMAtomicOrderingSequentiallyConsistent};
    mutation *m = s->m;
    unsigned size = 1U << rng_below(m->rng, 4), roll = rng_below(m->rng, 100);
    struct span span;
    if (!swarm_allows(m, "atomicrmw", 50) ||
        !pick_span(s, size, READABLE | WRITABLE | ALIGNED, &span))
        return false;
    LLVMTypeRef type = int_type(m, 8 * size);
    LLVMAtomicOrdering ordering = RNG_PICK(m->rng, orderings);
    if (roll < 12) {
        exchange(s, &span, type, ordering);
        return true;
    }
    bool is_split = roll < 30;
    unsigned operation =
        rng_below(m->rng, is_split || roll < 80 ? LOCKABLE_OPERATIONS : G_N_ELEMENTS(operations));
    struct update update = draw_operand(m, operation, type);
    update.old = is_split ? load_span(s, &span, type)
                          : LLVMBuildAtomicRMW(m->builder, operations[operation].atomic,
                                               span.pointer, update.operand, ordering, false);
    if (operations[operation].name)
        update.result = build_binary(m, operations[operation].name, update.old, update.operand);
    if (is_split) {
        ordering = rng_percent(m->rng, 40) ? LLVMAtomicOrderingUnordered : ordering;
        LLVMSetOrdering(update.old, ordering);
        LLVMSetOrdering(store_span(s, &span, update.result), ordering);
    }
    if (rng_percent(m->rng, 85))
        test_update(s, &update);
    return true;
}
