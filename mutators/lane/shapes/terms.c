#include "mutators/lane/shapes/terms.h"

#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/vectors.h"
#include "mutators/toolkit/tidy.h"

enum {
    ANY_GROUP_PERCENT = 25,
    TWIN_PERCENT = 30,
    TWIN_DEPTH = 3,
    REPEAT_PERCENT = 30,
};

// One that nothing uses yet, if there is any, and else mostly a recent one.
static LLVMValueRef earlier_value(struct draft *draft, LLVMTypeRef type, bool *is_unused) {
    const GPtrArray *live = draft->m->live;
    struct rng choice = {rng_next(draft->m->rng)};
    LLVMValueRef picked = NULL;
    for (unsigned i = 0; i < live->len; i++) {
        if (LLVMTypeOf(live->pdata[i]) != type || (picked && rng_percent(&choice, 45)))
            continue;
        picked = live->pdata[i];
    }
    *is_unused = picked && !LLVMGetFirstUse(picked);
    return picked;
}

static LLVMValueRef variable(struct draft *draft, LLVMTypeRef type) {
    static const unsigned indices[] = {0, 0, 0, 0, 1, 1, 1, 2};
    unsigned index = RNG_PICK(draft->m->rng, indices);
    if (rng_percent(&draft->variation, draft->deviation_percent))
        index = RNG_PICK(&draft->variation, indices);
    return (draft->variable ? draft->variable : draft_input)(draft, type, index);
}

// Most folds ask for one of a few constants.
static LLVMValueRef plain_constant(mutation *m, LLVMTypeRef type) {
    if (!is_integral(type) || rng_percent(m->rng, 35))
        return random_constant(m, type);
    const unsigned bits = ir_lane_bits(type), bit = rng_below(m->rng, bits);
    const int plain[] = {0, 0, 0, 1, 1, 1, -1, -1, 2, (int)bits - 1, (int)bits};
    const unsigned masks[][2] = {{bit, bit + 1}, {0, bit}, {bit, bits}, {bits - 1, bits}};
    const unsigned *mask = RNG_PICK(m->rng, masks);
    return rng_percent(m->rng, 65) ? int_constant(type, RNG_PICK(m->rng, plain))
                                   : mask_constant(type, mask[0], mask[1]);
}

static LLVMValueRef constant(mutation *m, LLVMTypeRef type) {
    LLVMValueRef value = plain_constant(m, type);
    if (!ir_is_vector(type) || rng_percent(m->rng, 75))
        return value;
    LLVMValueRef lanes[MAX_LANES];
    for (unsigned i = 0; i < ir_lane_count(type); i++)
        lanes[i] = ir_constant_element(value, i);
    lanes[rng_below(m->rng, ir_lane_count(type))] = LLVMGetPoison(ir_scalar_type(type));
    return LLVMConstVector(lanes, ir_lane_count(type));
}

static LLVMValueRef build_copy_of(struct draft *draft, LLVMValueRef model) {
    LLVMValueRef copy = LLVMInstructionClone(model);
    LLVMInsertIntoBuilder(draft->m->builder, copy);
    return offer(draft->m, rng_percent(&draft->variation, 50) ? with_promises(draft, copy) : copy);
}

// The same computation with `to` in the place of `from`.
static LLVMValueRef build_twin_term(struct draft *draft, LLVMValueRef model, LLVMValueRef from,
                                    LLVMValueRef to, unsigned depth) {
    if (model == from)
        return to;
    if (!depth || !is_computed(draft, model) || !is_pure(model) ||
        LLVMGetNumOperands(model) > MAX_ARITY + 1)
        return model;
    LLVMValueRef operands[MAX_ARITY + 1], twin = model;
    const int count = LLVMGetNumOperands(model);
    for (int i = 0; i < count; i++)
        operands[i] = is_free_operand(model, i)
                          ? build_twin_term(draft, LLVMGetOperand(model, i), from, to, depth - 1)
                          : LLVMGetOperand(model, i);
    for (int i = 0; i < count; i++) {
        if (operands[i] == LLVMGetOperand(model, i))
            continue;
        twin = twin == model ? build_copy_of(draft, model) : twin;
        LLVMSetOperand(twin, i, operands[i]);
    }
    return twin;
}

// To stand beside `first`. Many folds ask for one operation on both sides, but for one operand.
static LLVMValueRef build_partner(struct draft *draft, LLVMValueRef first, unsigned depth) {
    struct rng *rng = draft->m->rng;
    if (!rng_percent(rng, TWIN_PERCENT) || !is_computed(draft, first))
        return build_term_or_constant(draft, LLVMTypeOf(first), depth);
    LLVMValueRef old = first;
    for (unsigned down = rng_between(rng, 1, TWIN_DEPTH); down && is_computed(draft, old); down--) {
        const int index = pick_free_operand(draft->edit, old, NULL);
        old = index < 0 ? old : LLVMGetOperand(old, index);
    }
    LLVMValueRef other = old;
    for (unsigned i = 0; is_number(LLVMTypeOf(old)) && other == old && i < 3; i++)
        other = LLVMIsConstant(old) ? constant(draft->m, LLVMTypeOf(old))
                                    : variable(draft, LLVMTypeOf(old));
    LLVMValueRef twin = build_twin_term(draft, first, old, other, TWIN_DEPTH);
    return twin == first ? build_copy_of(draft, first) : twin;
}

LLVMValueRef build_term_or_constant(struct draft *draft, LLVMTypeRef type, unsigned depth) {
    return rng_percent(draft->m->rng, draft->constant_percent) ? constant(draft->m, type)
                                                               : build_term(draft, type, depth);
}

static const struct operation *draw_operation(struct draft *draft, LLVMTypeRef type) {
    static const unsigned integral[] = {ARITHMETIC, BITWISE,   SHIFTS,    DIVISIONS, EXTREMA,
                                        SATURATING, INT_UNARY, INT_UNARY, FUNNELS};
    struct rng *rng = draft->m->rng;
    const struct operation *last = draft->last_operation;
    if (rng_percent(rng, draft->same_percent) && last && operation_suits(last, type))
        return last;
    const unsigned groups = is_floating(type) ? COMPUTATIONS
                            : draft->groups == COMPUTATIONS && rng_percent(rng, ANY_GROUP_PERCENT)
                                ? RNG_PICK(rng, integral)
                                : draft->groups;
    return draft->last_operation = random_operation(draft->m, groups, type);
}

static LLVMValueRef build_computation(struct draft *draft, LLVMTypeRef type, unsigned depth) {
    mutation *m = draft->m;
    const struct operation *operation = draw_operation(draft, type);
    const unsigned first = operation->arity == 2 && rng_percent(m->rng, 25);
    LLVMValueRef operands[MAX_ARITY] = {0};
    operands[first] = build_term(draft, type, depth);
    for (unsigned i = 0; i < operation->arity; i++) {
        if (i == first)
            continue;
        const bool is_amount = operation->group & (SHIFTS | FUNNELS) && i == operation->arity - 1;
        operands[i] = is_amount && rng_percent(m->rng, draft->constant_percent + 10)
                          ? random_constant_within(m, type, 1, (int)ir_lane_bits(type) - 1)
                          : build_partner(draft, operands[first], depth);
    }
    if (operation->group == FUNNELS && rng_percent(m->rng, 40))
        operands[1] = operands[0];
    return build_unguarded(m, operation, operands);
}

static LLVMValueRef build_select(struct draft *draft, LLVMTypeRef type, unsigned depth) {
    mutation *m = draft->m;
    LLVMValueRef condition = ir_is_vector(type) && rng_percent(m->rng, 75)
                                 ? build_term(draft, shaped_like(type, int_type(m, 1)), depth + 1)
                                 : build_condition(draft, depth + 1);
    LLVMValueRef chosen = build_term_or_constant(draft, type, depth);
    return LLVMBuildSelect(m->builder, condition, chosen, build_partner(draft, chosen, depth), "");
}

static LLVMValueRef build_cast(struct draft *draft, LLVMTypeRef type, unsigned depth) {
    mutation *m = draft->m;
    LLVMTypeRef truth = shaped_like(type, int_type(m, 1));
    const unsigned bits = ir_lane_bits(type);
    if ((bits == 32 || bits == 64) && rng_percent(m->rng, is_floating(type) ? 35 : 8)) {
        LLVMTypeRef other = is_floating(type) ? int_type(m, bits)
                            : bits == 32      ? LLVMFloatTypeInContext(m->context)
                                              : LLVMDoubleTypeInContext(m->context);
        return LLVMBuildBitCast(m->builder, build_term(draft, shaped_like(type, other), depth + 1),
                                type, "");
    }
    LLVMTypeRef sources[] = {draft->narrow, draft->narrow, draft->type,
                             draft->type,   draft->wide,   truth};
    LLVMTypeRef from = shaped_like(type, ir_scalar_type(RNG_PICK(m->rng, sources)));
    if (from == type && is_floating(type))
        from = shaped_like(type, int_type(m, MIN(ir_lane_bits(type), 64)));
    return convert_number(m, build_term(draft, from, depth + (from == truth)), type);
}

static LLVMValueRef build_negation(struct draft *draft, LLVMTypeRef type, unsigned depth) {
    LLVMValueRef value = build_term(draft, type, depth + rng_below(draft->m->rng, 2));
    return (is_floating(type)                ? LLVMBuildFNeg
            : rng_percent(draft->m->rng, 55) ? LLVMBuildNot
                                             : LLVMBuildNeg)(draft->m->builder, value, "");
}

static LLVMValueRef build_comparison(struct draft *draft, LLVMTypeRef type, unsigned depth) {
    mutation *m = draft->m;
    LLVMValueRef operands[2] = {build_term(draft, type, depth)};
    operands[1] = build_partner(draft, operands[0], depth);
    return build_unguarded(m, random_operation(m, COMPARES, type), operands);
}

static LLVMValueRef build_truth(struct draft *draft, LLVMTypeRef type, unsigned depth) {
    mutation *m = draft->m;
    LLVMTypeRef compared =
        shaped_like(type, ir_scalar_type(rng_percent(m->rng, 85) ? draft->type : draft->narrow));
    const unsigned roll = rng_below(m->rng, 100);
    if (roll < 4)
        return build_test(m, type, 0);
    if (roll < 66 && !ir_is_vector(type) && rng_percent(m->rng, draft->address_percent)) {
        LLVMValueRef address = build_address(draft);
        return LLVMBuildICmp(
            m->builder, rng_between(m->rng, LLVMIntEQ, LLVMIntULE), address,
            rng_percent(m->rng, 15) ? LLVMConstNull(pointer_type(m)) : build_address(draft), "");
    }
    if (roll < 66 || !depth)
        return build_comparison(draft, compared, depth);
    if (roll < 72)
        return LLVMBuildNot(m->builder, build_term(draft, type, depth), "");
    if (roll < 76)
        return build_select(draft, type, depth);
    LLVMValueRef first = build_term(draft, type, depth + rng_below(m->rng, 2));
    LLVMValueRef second = rng_percent(m->rng, 25)
                              ? build_partner(draft, first, depth)
                              : build_term(draft, type, depth + rng_below(m->rng, 2));
    const unsigned kind = rng_below(m->rng, 9);
    return kind == 8 ? LLVMBuildXor(m->builder, first, second, "")
                     : join_conditions(m, kind & 1, kind & 2, first, second);
}

static LLVMValueRef build_lane_index(struct draft *draft, unsigned count) {
    mutation *m = draft->m;
    if (rng_percent(m->rng, 70))
        return int_constant(int_type(m, 32), rng_below(m->rng, count));
    LLVMValueRef index = draft_input(draft, int_type(m, 8), 0);
    return rng_percent(m->rng, 55)
               ? index
               : LLVMBuildAnd(m->builder, index, int_constant(int_type(m, 8), count - 1), "");
}

static LLVMValueRef build_lanes(struct draft *draft, LLVMTypeRef type, unsigned depth) {
    mutation *m = draft->m;
    LLVMTypeRef vector = shaped_like(draft->type, ir_scalar_type(type));
    const unsigned count = ir_lane_count(vector);
    LLVMValueRef whole = build_term(draft, vector, depth);
    if (type == vector && rng_percent(m->rng, 65)) {
        int mask[MAX_LANES];
        random_mask(m, mask, count, count);
        const bool is_unary = rng_percent(m->rng, 40);
        for (unsigned i = 0; is_unary && i < count; i++)
            mask[i] %= (int)count;
        return build_shuffle(m, whole, is_unary ? NULL : build_partner(draft, whole, depth), mask,
                             count);
    }
    if (type != vector && is_integer(type) && rng_percent(m->rng, 25))
        return build_reduction(m, whole);
    LLVMValueRef lane = build_lane_index(draft, count);
    if (type != vector)
        return LLVMBuildExtractElement(m->builder, whole, lane, "");
    return LLVMBuildInsertElement(
        m->builder, whole, build_term_or_constant(draft, ir_scalar_type(type), depth), lane, "");
}

static LLVMValueRef build_step(struct draft *draft, LLVMTypeRef type, unsigned depth) {
    struct rng *rng = draft->m->rng;
    if (ir_lane_bits(type) == 1)
        return build_truth(draft, type, depth);
    if (ir_is_vector(draft->type) && rng_percent(rng, ir_is_vector(type) ? 22 : 45))
        return build_lanes(draft, type, depth);
    const unsigned roll = rng_below(rng, 100);
    if (roll < 12 && draft->groups == COMPUTATIONS)
        return build_select(draft, type, depth);
    if (roll >= 91)
        return build_negation(draft, type, depth);
    return (roll >= 78 ? build_cast : build_computation)(draft, type, depth);
}

LLVMValueRef build_term(struct draft *draft, LLVMTypeRef type, unsigned depth) {
    struct rng *rng = draft->m->rng;
    bool is_unused;
    LLVMValueRef earlier = earlier_value(draft, type, &is_unused);
    if (rng_percent(rng, is_unused ? 45 : draft->reuse_percent) && earlier)
        return earlier;
    if (!depth || (draft->size > 0 && rng_percent(rng, 12 * draft->size + 8)))
        return variable(draft, type);
    if (draft->repeatable && LLVMTypeOf(draft->repeatable) == type &&
        LLVMGetInstructionParent(draft->repeatable) != LLVMGetInsertBlock(draft->m->builder) &&
        rng_percent(&draft->variation, REPEAT_PERCENT))
        return build_copy_of(draft, draft->repeatable);
    draft->size++;
    LLVMValueRef value = build_step(draft, type, depth - 1);
    note_if_repeatable(draft, value);
    return LLVMIsConstant(value) ? value : offer(draft->m, with_promises(draft, value));
}

LLVMValueRef build_question(struct draft *draft, LLVMValueRef value) {
    static const struct {
        LLVMIntPredicate predicate;
        int limit;
    } tests[] = {{LLVMIntEQ, 0}, {LLVMIntEQ, 0}, {LLVMIntNE, 0}, {LLVMIntSLT, 0}, {LLVMIntSGT, 0}};
    mutation *m = draft->m;
    LLVMTypeRef type = LLVMTypeOf(value);
    const unsigned roll = rng_below(m->rng, 100), test = rng_below(m->rng, G_N_ELEMENTS(tests));
    if (roll < 30)
        return LLVMBuildICmp(m->builder, tests[test].predicate, value,
                             int_constant(type, tests[test].limit), "");
    if (roll < 45)
        return LLVMBuildTruncOrBitCast(m->builder, value, narrower_type(m, type), "");
    if (roll < 57)
        return LLVMBuildAnd(m->builder, value, constant(m, type), "");
    LLVMValueRef other = variable(draft, type);
    if (roll < 78)
        return build_unguarded(m, random_operation(m, COMPARES, type),
                               (LLVMValueRef[]){value, other});
    return build_unguarded(m,
                           random_operation(m, roll < 90 ? DIVISIONS : SHIFTS | ARITHMETIC, type),
                           (LLVMValueRef[]){other, value});
}

LLVMValueRef build_condition(struct draft *draft, unsigned depth) {
    return build_term(draft, int_type(draft->m, 1), depth);
}

LLVMValueRef build_address(struct draft *draft) {
    mutation *m = draft->m;
    bool is_unused;
    LLVMValueRef base = earlier_value(draft, pointer_type(m), &is_unused);
    if (!base || rng_percent(m->rng, 50))
        base = draft_input(draft, pointer_type(m), rng_percent(m->rng, 35));
    const unsigned roll = rng_below(m->rng, 100);
    if (roll < 55)
        return base;
    if (roll < 61) {
        LLVMValueRef condition = draft_input(draft, int_type(m, 1), 0);
        return offer(m, LLVMBuildSelect(m->builder, condition, base,
                                        draft_input(draft, pointer_type(m), 1), ""));
    }
    LLVMValueRef index =
        (roll < 83 && !rng_percent(m->rng, draft->address_percent)) || !is_integer(draft->type)
            ? random_constant_within(m, int_type(m, 64), -1, 4)
            : build_term(draft, draft->type, rng_below(m->rng, 2));
    if (!LLVMIsConstant(index) && ir_lane_bits(draft->type) < 64 && rng_percent(m->rng, 30))
        index = (rng_percent(m->rng, 60) ? LLVMBuildZExt : LLVMBuildSExt)(m->builder, index,
                                                                          int_type(m, 64), "");
    LLVMTypeRef element = rng_percent(m->rng, 65) ? draft->type : int_type(m, 8);
    const bool is_inbounds = rng_percent(m->rng, draft->address_percent);
    LLVMValueRef address = (is_inbounds ? LLVMBuildInBoundsGEP2
                                        : LLVMBuildGEP2)(m->builder, element, base, &index, 1, "");
    return offer(m, is_inbounds ? address : with_promises(draft, address));
}
