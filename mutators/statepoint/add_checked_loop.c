// Calls a new function that walks an array as compiled Java does: each access follows a range
// check that deoptimizes. The call stays in range, and the search for inputs does not.
#include "mutators/toolkit/control_flow/joins.h"
#include "mutators/toolkit/expressions/buffers.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"
#include "mutators/toolkit/gc/guards.h"

enum { ARRAY, LENGTH, LOW, HIGH, PARAMETERS };
enum { ELEMENTS = 32, MARGIN = 6, RAW_SPACE = 10, DERIVED_SPACE = 11 };

struct walk {
    LLVMValueRef parameters[PARAMETERS];
    LLVMTypeRef element;
    LLVMValueRef counter, next, sum;
};

static LLVMValueRef plus(mutation *m, LLVMValueRef value, int addend) {
    LLVMValueRef sum = LLVMBuildAdd(m->builder, value, int_constant(LLVMTypeOf(value), addend), "");
    ir_set_flags(sum, rng_percent(m->rng, 35) ? FLAG_NSW : 0);
    return sum;
}

static void check_range(mutation *m, const struct walk *walk, LLVMValueRef index) {
    LLVMValueRef length = walk->parameters[LENGTH], state[] = {walk->counter, walk->sum};
    LLVMTypeRef type = LLVMTypeOf(length);
    if (LLVMTypeOf(index) != type)
        index = LLVMBuildTrunc(m->builder, index, type, "");
    LLVMValueRef condition;
    if (rng_percent(m->rng, 75)) {
        condition = LLVMBuildICmp(m->builder, LLVMIntULT, index, length, "");
    } else {
        LLVMValueRef above = LLVMBuildICmp(m->builder, LLVMIntSGE, index, LLVMConstNull(type), "");
        condition = LLVMBuildAnd(m->builder, above,
                                 LLVMBuildICmp(m->builder, LLVMIntSLT, index, length, ""), "");
    }
    build_guard(m, condition, state, G_N_ELEMENTS(state));
}

static void access_element(mutation *m, struct walk *walk) {
    const unsigned roll = rng_below(m->rng, 100);
    LLVMValueRef index = roll < 55   ? walk->counter
                         : roll < 65 ? walk->next
                                     : plus(m, walk->counter, rng_between(m->rng, 0, 4) - 2);
    check_range(m, walk, index);
    LLVMValueRef address =
        LLVMBuildInBoundsGEP2(m->builder, walk->element, walk->parameters[ARRAY], &index, 1, "");
    if (rng_percent(m->rng, 35))
        LLVMBuildStore(m->builder, walk->sum, address);
    else
        walk->sum = LLVMBuildAdd(m->builder, walk->sum,
                                 LLVMBuildLoad2(m->builder, walk->element, address, ""), "");
}

static void build_walk(mutation *m, struct walk *walk) {
    static const LLVMIntPredicate upward[] = {LLVMIntULT, LLVMIntULT, LLVMIntSLT, LLVMIntSLT,
                                              LLVMIntULE, LLVMIntSLE, LLVMIntNE};
    static const LLVMIntPredicate downward[] = {LLVMIntUGT, LLVMIntSGT, LLVMIntSGT, LLVMIntUGE,
                                                LLVMIntSGE};
    const bool is_upward = rng_percent(m->rng, 70);
    const LLVMIntPredicate predicate =
        is_upward ? RNG_PICK(m->rng, upward) : RNG_PICK(m->rng, downward);
    const int stride = predicate != LLVMIntNE && rng_percent(m->rng, 15) ? 2 : 1;
    LLVMValueRef low = rng_percent(m->rng, 40)
                           ? int_constant(LLVMTypeOf(walk->parameters[LOW]), MARGIN)
                           : walk->parameters[LOW];
    LLVMValueRef start = is_upward ? low : walk->parameters[HIGH];
    LLVMValueRef limit = is_upward ? walk->parameters[HIGH] : low;
    if (rng_percent(m->rng, 60))
        build_guard(m,
                    rng_percent(m->rng, 50) ? LLVMBuildICmp(m->builder, predicate, start, limit, "")
                                            : LLVMConstAllOnes(int_type(m, 1)),
                    &start, 1);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(m->builder);
    LLVMBasicBlockRef after = new_block(m), body = new_block(m);
    LLVMBuildBr(m->builder, body);
    LLVMPositionBuilderAtEnd(m->builder, body);
    LLVMValueRef sum = walk->sum = new_phi(m, body, walk->element);
    walk->counter = new_phi(m, body, LLVMTypeOf(start));
    walk->next = plus(m, walk->counter, is_upward ? stride : -stride);
    for (unsigned left = rng_between(m->rng, 1, 3); left > 0; left--)
        access_element(m, walk);
    LLVMValueRef tested = rng_percent(m->rng, 75) ? walk->next : walk->counter;
    LLVMBuildCondBr(m->builder, LLVMBuildICmp(m->builder, predicate, tested, limit, ""), body,
                    after);
    add_incoming(sum, int_constant(walk->element, 1), before);
    add_incoming(sum, walk->sum, body);
    add_incoming(walk->counter, start, before);
    add_incoming(walk->counter, walk->next, body);
    LLVMPositionBuilderAtEnd(m->builder, after);
    LLVMBuildRet(m->builder, walk->sum);
}

// Some runtimes keep objects in one address space and pointers into them in another.
static LLVMValueRef in_space(mutation *m, LLVMValueRef pointer, unsigned space) {
    return LLVMBuildCast(m->builder, LLVMAddrSpaceCast, pointer,
                         LLVMPointerTypeInContext(m->context, space), "");
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    struct walk walk = {.element = int_type(m, 8U << rng_below(m->rng, 4))};
    const bool has_spaces = swarm_allows(m, "addrspacecast", 25);
    const unsigned bits = 8U << rng_below(m->rng, 4);
    LLVMTypeRef counter = int_type(m, bits < 64 && rng_percent(m->rng, 15) ? 64 : bits);
    LLVMTypeRef types[] = {LLVMPointerTypeInContext(m->context, has_spaces ? RAW_SPACE : 0),
                           int_type(m, bits), counter, counter};
    LLVMValueRef function =
        new_function(m, "walk", LLVMFunctionType(walk.element, types, PARAMETERS, false));
    LLVMGetParams(function, walk.parameters);
    for (unsigned i = 0; i < PARAMETERS && swarm_allows(m, "defined-bounds", 90); i++)
        ir_add_attribute(function, 1 + i, "noundef", 0);
    if (has_spaces)
        walk.parameters[ARRAY] = in_space(m, walk.parameters[ARRAY], DERIVED_SPACE);
    build_walk(m, &walk);
    shape_guards(m, function, random_guard_form(m));

    place_before(m, site);
    const struct buffer buffer = pick_buffer(m, walk.element, ELEMENTS * 8);
    const int high = rng_between(m->rng, MARGIN + 1, ELEMENTS - MARGIN);
    LLVMValueRef arguments[] = {
        in_space(m, buffer.start, has_spaces ? RAW_SPACE : 0),
        opaque_constant(m, int_constant(types[LENGTH], high + MARGIN)),
        opaque_constant(m, int_constant(counter, rng_between(m->rng, MARGIN, high - 1))),
        opaque_constant(m, int_constant(counter, high)),
    };
    observe(m, ir_build_call(m->builder, function, arguments, PARAMETERS));
    observe_buffer(m, buffer);
    return fix_up_calls(m);
}

const struct mutator add_checked_loop_mutator = {has_room, rewrite};
