#include "mutators/toolkit/control_flow/conditions.h"

#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

// Recent ones more often. NULL where there is none.
static LLVMValueRef pick_comparison(mutation *m) {
    LLVMValueRef picked = NULL;
    unsigned total = 0;
    for (unsigned i = 0; i < m->live->len; i++) {
        LLVMValueRef value = m->live->pdata[i];
        if (!operation_of(value) || !LLVMIsACmpInst(value) || ir_is_vector(LLVMTypeOf(value)))
            continue;
        unsigned weight = 1 + 40 / (m->live->len - i);
        total += weight;
        if (rng_below(m->rng, total) < weight)
            picked = value;
    }
    return picked;
}

// Mostly the linear terms that range analyses and constraint solvers can see through.
static LLVMValueRef nearby_term(mutation *m, LLVMValueRef value) {
    static const char *const names[] = {"add", "add", "add", "sub", "sub", "mul", "shl"};
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned roll = rng_below(m->rng, 100);
    if (!is_integer(type) || (roll < 20 && !LLVMIsConstant(value)))
        return operate_on(m, COMPUTATIONS, value);
    if (LLVMIsConstant(value))
        return roll < 70
                   ? LLVMBuildAdd(m->builder, value, random_constant_within(m, type, -2, 2), "")
                   : any_value(m, type);
    if (roll < 30)
        return variable_value(m, type);
    LLVMValueRef other = roll < 60 ? random_constant_within(m, type, -3, 4) : any_value(m, type);
    return offer(m, build_binary(m, RNG_PICK(m->rng, names), value, other));
}

// A comparison close to a live one, whose result may follow from it.
static LLVMValueRef build_related_test(mutation *m) {
    LLVMValueRef known = pick_comparison(m);
    if (!known)
        return any_condition(m);
    LLVMValueRef sides[] = {LLVMGetOperand(known, 0), LLVMGetOperand(known, 1)};
    LLVMTypeRef type = LLVMTypeOf(sides[0]);
    for (unsigned steps = rng_below(m->rng, 4); steps > 0; steps--) {
        unsigned side = rng_below(m->rng, 2);
        sides[side] = nearby_term(m, sides[side]);
    }
    if (rng_percent(m->rng, 15))
        sides[1] = int_constant(is_integer(type) ? type : int_type(m, 8), 0);
    if (rng_percent(m->rng, 15))
        type = rng_percent(m->rng, 70) ? wider_type(m, type) : narrower_type(m, type);
    sides[0] = convert_number(m, sides[0], type);
    sides[1] = convert_number(m, sides[1], type);
    const struct operation *test =
        rng_percent(m->rng, 30) ? operation_of(known) : random_operation(m, COMPARES, type);
    return offer(m, build_operation(m, test, sides));
}

static LLVMValueRef join_randomly(mutation *m, bool is_and, LLVMValueRef first,
                                  LLVMValueRef second) {
    bool is_lazy = rng_percent(m->rng, 40), swaps = rng_percent(m->rng, 50);
    return offer(
        m, join_conditions(m, is_and, is_lazy, swaps ? second : first, swaps ? first : second));
}

static LLVMValueRef build_leaf(mutation *m) {
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 15)
        return offer(m, build_test(m, int_type(m, 1), 0));
    return roll < 50 ? build_related_test(m) : any_condition(m);
}

LLVMValueRef build_condition_tree(mutation *m, unsigned depth) {
    if (depth == 0)
        return build_leaf(m);
    LLVMValueRef first = build_condition_tree(m, depth - 1);
    LLVMValueRef second = build_condition_tree(m, rng_percent(m->rng, 25) ? depth / 2 : 0);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 8)
        return offer(m, LLVMBuildSelect(m->builder, first, second, build_leaf(m), ""));
    if (roll < 16)
        first = LLVMBuildNot(m->builder, first, "");
    // A chain of one kind tells the most on one edge.
    bool is_and = swarm_allows(m, "conjunctions", 60) ^ rng_percent(m->rng, 25);
    return join_randomly(m, is_and, first, second);
}

static LLVMValueRef build_bound(mutation *m) {
    LLVMValueRef value = pick_live(m, is_integer);
    if (!value || ir_lane_bits(LLVMTypeOf(value)) > 64 || !was_defined(m, value))
        return NULL;
    LLVMTypeRef type = LLVMTypeOf(value);
    const struct value_facts *facts = facts_of(m, value);
    uint64_t signed_min = facts->signed_min, span = (uint64_t)facts->signed_max - signed_min;
    const struct {
        LLVMIntPredicate predicate;
        uint64_t offset, bound;
    } bounds[] = {
        {LLVMIntSGE, 0, signed_min},          {LLVMIntSGE, 0, MIN(facts->signed_min, 0)},
        {LLVMIntSLE, 0, facts->signed_max},   {LLVMIntUGE, 0, facts->unsigned_min},
        {LLVMIntULE, 0, facts->unsigned_max}, {LLVMIntULE, -signed_min, span},
    };
    unsigned choice = rng_below(m->rng, G_N_ELEMENTS(bounds));
    if (bounds[choice].offset)
        value = LLVMBuildAdd(m->builder, value, int_constant(type, bounds[choice].offset), "");
    return offer(m, LLVMBuildICmp(m->builder, bounds[choice].predicate, value,
                                  int_constant(type, bounds[choice].bound), ""));
}

LLVMValueRef build_truth(mutation *m, unsigned depth) {
    LLVMValueRef truth = depth > 0 ? build_truth(m, depth - 1) : build_bound(m);
    if (!truth || depth == 0)
        return truth;
    LLVMValueRef other = rng_percent(m->rng, 75) ? build_bound(m) : NULL;
    return join_randomly(m, other != NULL, truth, other ? other : build_leaf(m));
}

LLVMValueRef build_consequence(mutation *m) {
    LLVMValueRef known = pick_comparison(m);
    unsigned roll = rng_below(m->rng, 100);
    if (!known || roll < 55)
        return build_related_test(m);
    if (roll < 62)
        return pick_live_of(m, int_type(m, 1));
    LLVMValueRef sides[] = {LLVMGetOperand(known, 0), LLVMGetOperand(known, 1)};
    LLVMTypeRef type = LLVMTypeOf(sides[0]);
    remember_constants(m, known);
    if (roll < 75)
        return build_operation(m, random_operation(m, BINARY, type), sides);
    if (roll < 80)
        return convert_number(m, sides[0], wider_type(m, type));
    if (roll < 92)
        return operate_on(m, COMPUTATIONS, sides[0]);
    offer(m, offer(m, sides[0]));
    return build_expression(m, type, 0);
}
