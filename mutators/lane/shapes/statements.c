#include "mutators/lane/shapes/statements.h"

#include "mutators/lane/shapes/terms.h"
#include "mutators/toolkit/control_flow/joins.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/gc/guards.h"

static LLVMValueRef small_term(struct draft *draft, LLVMTypeRef type) {
    draft->size = 0;
    return build_term(draft, type, rng_between(draft->m->rng, 1, 2));
}

static LLVMValueRef small_condition(struct draft *draft) {
    return small_term(draft, int_type(draft->m, 1));
}

static LLVMValueRef with_alignment(mutation *m, LLVMValueRef access) {
    if (rng_percent(m->rng, 60))
        LLVMSetAlignment(access, 1);
    return access;
}

static LLVMValueRef build_load(struct draft *draft, LLVMTypeRef type, LLVMValueRef address) {
    mutation *m = draft->m;
    return with_promises(draft, with_alignment(m, LLVMBuildLoad2(m->builder, type, address, "")));
}

static void build_copy(struct draft *draft, LLVMValueRef target) {
    mutation *m = draft->m;
    LLVMValueRef size = rng_percent(m->rng, 80)
                            ? int_constant(int_type(m, 64), 1 << rng_below(m->rng, 5))
                            : draft_input(draft, int_type(m, 64), 0);
    const unsigned roll = rng_below(m->rng, 5);
    if (roll < 2)
        LLVMBuildMemSet(m->builder, target, build_term_or_constant(draft, int_type(m, 8), 0), size,
                        1);
    else
        (roll < 4 ? LLVMBuildMemCpy : LLVMBuildMemMove)(m->builder, target, 1, build_address(draft),
                                                        1, size);
}

// A call with a result, which may read or write.
static void build_query(struct draft *draft, LLVMTypeRef type, LLVMValueRef address) {
    mutation *m = draft->m;
    LLVMValueRef call = build_stub_call(draft->edit, "query", type, address);
    if (!call)
        return;
    if (rng_percent(m->rng, 75)) {
        ir_add_attribute(call, FUNCTION_INDEX, "nounwind", 0);
        ir_add_attribute(call, FUNCTION_INDEX, "willreturn", 0);
    }
    if (rng_percent(m->rng, 70))
        ir_add_attribute(call, FUNCTION_INDEX, "memory",
                         rng_percent(m->rng, 60) ? READS_ARGUMENTS : ACCESSES_ARGUMENTS);
    note_if_repeatable(draft, offer(m, with_promises(draft, call)));
}

static void build_access(struct draft *draft) {
    mutation *m = draft->m;
    LLVMValueRef address = build_address(draft);
    LLVMTypeRef type = rng_percent(m->rng, 80)   ? draft->type
                       : rng_percent(m->rng, 60) ? draft->narrow
                                                 : pointer_type(m);
    const unsigned roll = rng_below(m->rng, 100);
    if (roll < 10) {
        build_query(draft, type, address);
    } else if (roll < 44) {
        note_if_repeatable(draft, offer(m, build_load(draft, type, address)));
    } else if (roll < 74) {
        LLVMValueRef value = is_number(type)
                                 ? build_term_or_constant(draft, type, rng_below(m->rng, 2))
                                 : build_address(draft);
        with_alignment(m, LLVMBuildStore(m->builder, value, address));
    } else if (roll < 82) {
        build_copy(draft, address);
    } else {
        build_effect_call(draft->edit, rng_percent(m->rng, 55) ? address : NULL);
    }
}

static void branch_either_way(mutation *m, LLVMValueRef condition, LLVMBasicBlockRef one,
                              LLVMBasicBlockRef other) {
    const bool swaps = rng_percent(m->rng, 35);
    LLVMBuildCondBr(m->builder, condition, swaps ? other : one, swaps ? one : other);
}

static void go_on_if(struct draft *draft, LLVMValueRef condition) {
    mutation *m = draft->m;
    if (draft->has_guards && rng_percent(m->rng, 85)) {
        LLVMValueRef state = pick_live(m, is_integer);
        build_guard(m, condition, &state, state != NULL);
        return;
    }
    LLVMBasicBlockRef rest = new_block(m), early = new_block(m);
    branch_either_way(m, condition, rest, early);
    LLVMPositionBuilderAtEnd(m->builder, early);
    draft_return_early(draft);
    LLVMPositionBuilderAtEnd(m->builder, rest);
}

static void build_fact_statement(struct draft *draft) {
    mutation *m = draft->m;
    LLVMValueRef condition = small_condition(draft);
    if (rng_percent(m->rng, draft->has_guards ? 5 : 30))
        ir_build_call(m->builder, ir_intrinsic(m->module, "llvm.assume", NULL, 0), &condition, 1);
    else
        go_on_if(draft, condition);
}

void use_and_withdraw(struct draft *draft, unsigned mark, LLVMValueRef except) {
    mutation *m = draft->m;
    for (unsigned i = mark; i < m->live->len; i++) {
        LLVMValueRef value = m->live->pdata[i];
        if (value != except && !LLVMGetFirstUse(value) && is_number(LLVMTypeOf(value)))
            build_stub_call(draft->edit, "use", LLVMVoidTypeInContext(m->context), value);
    }
    withdraw_since(m, mark);
}

static void build_arm(struct draft *draft, unsigned kinds, LLVMValueRef phi) {
    mutation *m = draft->m;
    const unsigned mark = m->live->len;
    draft_statements(draft, kinds, rng_below(m->rng, kinds & ACCESSES ? 3 : 2));
    draft->size = 0;
    LLVMValueRef value = build_term(draft, LLVMTypeOf(phi), rng_below(m->rng, 3));
    use_and_withdraw(draft, mark, value);
    add_incoming(phi, value, LLVMGetInsertBlock(m->builder));
    LLVMBuildBr(m->builder, LLVMGetInstructionParent(phi));
}

static void build_branch(struct draft *draft, unsigned kinds) {
    mutation *m = draft->m;
    LLVMValueRef condition = small_condition(draft);
    LLVMBasicBlockRef head = LLVMGetInsertBlock(m->builder), join = new_block(m);
    LLVMBasicBlockRef second = rng_percent(m->rng, 60) ? new_block(m) : join, first = new_block(m);
    LLVMValueRef phi = new_phi(m, join, rng_percent(m->rng, 85) ? draft->type : int_type(m, 1));
    if (second == join)
        add_incoming(phi, build_term_or_constant(draft, LLVMTypeOf(phi), 0), head);
    branch_either_way(m, condition, first, second);
    const bool are_twins = rng_percent(m->rng, 65);
    const struct rng before = *m->rng;
    const struct operation *last = draft->last_operation;
    LLVMPositionBuilderAtEnd(m->builder, first);
    build_arm(draft, kinds, phi);
    if (second != join) {
        *m->rng = are_twins ? before : *m->rng;
        draft->last_operation = last;
        LLVMPositionBuilderAtEnd(m->builder, second);
        if (kinds & ACCESSES && rng_percent(&draft->variation, 25)) {
            const struct rng twin = *m->rng;
            const unsigned mark = m->live->len;
            m->rng->state = rng_next(&draft->variation);
            build_access(draft);
            use_and_withdraw(draft, mark, NULL);
            *m->rng = twin;
        }
        build_arm(draft, kinds, phi);
    }
    LLVMPositionBuilderAtEnd(m->builder, join);
    offer(m, phi);
    // What follows may repeat an arm, and so be redundant on one path.
    *m->rng = rng_percent(&draft->variation, 25) ? before : *m->rng;
}

static LLVMValueRef compare_counter(struct draft *draft, LLVMIntPredicate predicate,
                                    LLVMValueRef counter, LLVMValueRef limit) {
    LLVMValueRef test = LLVMBuildICmp(draft->m->builder, predicate, counter, limit, "");
    return rng_percent(draft->m->rng, 15) ? with_promises(draft, test) : test;
}

static LLVMValueRef advance(struct draft *draft, LLVMValueRef value, LLVMValueRef step) {
    LLVMBuilderRef builder = draft->m->builder;
    return with_promises(draft, is_number(LLVMTypeOf(value))
                                    ? LLVMBuildAdd(builder, value, step, "")
                                    : LLVMBuildGEP2(builder, draft->type, value, &step, 1, ""));
}

// A second test of the counter, which may or may not follow from the loop's own.
static void check_range(struct draft *draft, LLVMValueRef counter, LLVMValueRef start,
                        LLVMValueRef limit) {
    mutation *m = draft->m;
    LLVMValueRef bound = rng_percent(m->rng, 65) ? limit : start;
    if (is_number(LLVMTypeOf(counter)) && rng_percent(m->rng, 45))
        bound = rng_percent(m->rng, 60) ? draft_input(draft, draft->type, 2)
                                        : build_term_or_constant(draft, draft->type, 0);
    const bool is_array_check = draft->has_guards && rng_percent(m->rng, 75);
    if (is_array_check && is_number(LLVMTypeOf(counter)))
        bound = draft_input(draft, draft->type, 2);
    LLVMValueRef test = compare_counter(
        draft, is_array_check ? LLVMIntULT : rng_between(m->rng, LLVMIntUGT, LLVMIntSLE), counter,
        bound);
    if (draft->has_guards || rng_percent(m->rng, 65))
        go_on_if(draft, test);
    else
        offer(m, test);
}

static void build_loop(struct draft *draft, unsigned kinds) {
    static const LLVMIntPredicate upward[] = {LLVMIntNE,  LLVMIntULT, LLVMIntULT, LLVMIntSLT,
                                              LLVMIntSLT, LLVMIntULE, LLVMIntSLE};
    static const LLVMIntPredicate downward[] = {LLVMIntNE, LLVMIntUGT, LLVMIntSGT, LLVMIntSGT,
                                                LLVMIntSGE};
    static const int strides[] = {1, 1, 1, 1, 1, 2, 3, 4};
    mutation *m = draft->m;
    LLVMTypeRef type = draft->type;
    const bool is_upward = rng_percent(m->rng, 72), tests_first = rng_percent(m->rng, 25);
    const LLVMIntPredicate predicate =
        is_upward ? RNG_PICK(m->rng, upward) : RNG_PICK(m->rng, downward);
    LLVMValueRef ends[2] = {rng_percent(m->rng, 55) ? int_constant(type, rng_percent(m->rng, 25))
                                                    : build_term_or_constant(draft, type, 0)};
    ends[1] = rng_percent(m->rng, 20) ? random_constant_within(m, type, 2, 40)
                                      : build_term(draft, type, rng_percent(m->rng, 30));
    LLVMValueRef start = ends[!is_upward], limit = ends[is_upward];
    LLVMValueRef step = rng_percent(m->rng, 15)
                            ? build_term(draft, type, 0)
                            : int_constant(type, (is_upward ? 1 : -1) * RNG_PICK(m->rng, strides));
    if (rng_percent(m->rng, 18)) {
        LLVMValueRef base = draft_input(draft, pointer_type(m), 0);
        start = LLVMIsNull(start) ? base : advance(draft, base, start);
        limit = LLVMIsNull(limit) ? base : advance(draft, base, limit);
    }
    if (!tests_first && rng_percent(m->rng, 45))
        go_on_if(draft, compare_counter(draft, predicate, start, limit));
    const bool counts_twice = is_number(LLVMTypeOf(start)) && rng_percent(m->rng, 15);
    LLVMValueRef first_sum =
        counts_twice && rng_percent(m->rng, 60) ? start : build_term_or_constant(draft, type, 0);

    LLVMBasicBlockRef before = LLVMGetInsertBlock(m->builder);
    LLVMBasicBlockRef after = new_block(m), header = new_block(m);
    LLVMBuildBr(m->builder, header);
    LLVMPositionBuilderAtEnd(m->builder, header);
    LLVMValueRef sum = offer(m, new_phi(m, header, type));
    LLVMValueRef counter = offer(m, new_phi(m, header, LLVMTypeOf(start)));
    const unsigned mark = m->live->len;
    if (tests_first) {
        LLVMBasicBlockRef body = new_block(m);
        LLVMBuildCondBr(m->builder, compare_counter(draft, predicate, counter, limit), body, after);
        LLVMPositionBuilderAtEnd(m->builder, body);
    }
    LLVMValueRef next = advance(draft, counter, step);
    if (rng_percent(m->rng, 30))
        offer(m, rng_percent(m->rng, 25) ? LLVMBuildFreeze(m->builder, next, "") : next);
    const bool checks_range = draft->has_guards || rng_percent(m->rng, 55);
    if (checks_range)
        check_range(draft, rng_percent(m->rng, 65) ? counter : next, start, limit);
    draft_statements(draft, kinds, rng_between(m->rng, !checks_range, 2));
    LLVMValueRef next_sum = counts_twice              ? advance(draft, sum, step)
                            : rng_percent(m->rng, 55) ? small_term(draft, type)
                                                      : sum;
    use_and_withdraw(draft, mark, next_sum);
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(m->builder);
    if (tests_first) {
        LLVMBuildBr(m->builder, header);
    } else {
        LLVMValueRef tested = rng_percent(m->rng, 75) ? next : counter;
        LLVMBuildCondBr(m->builder, compare_counter(draft, predicate, tested, limit), header,
                        after);
    }
    LLVMAddIncoming(sum, (LLVMValueRef[]){first_sum, next_sum},
                    (LLVMBasicBlockRef[]){before, latch}, 2);
    LLVMAddIncoming(counter, (LLVMValueRef[]){start, next}, (LLVMBasicBlockRef[]){before, latch},
                    2);
    LLVMPositionBuilderAtEnd(m->builder, after);
    if (counts_twice && !tests_first)
        offer(m, next_sum);
}

void draft_statements(struct draft *draft, unsigned kinds, unsigned count) {
    mutation *m = draft->m;
    for (unsigned i = 0; i < count; i++) {
        unsigned kind = 0;
        while (!(kind & kinds))
            kind = 1U << rng_below(m->rng, g_bit_storage(LOOPS));
        draft->size = 0;
        if (kind == COMPUTES)
            small_term(draft, rng_percent(m->rng, 70)   ? draft->type
                              : rng_percent(m->rng, 50) ? draft->wide
                                                        : int_type(m, 1));
        else if (kind == ACCESSES)
            build_access(draft);
        else if (kind == LEARNS)
            build_fact_statement(draft);
        else if (kind == BRANCHES)
            build_branch(draft, kinds & (ACCESSES | WITH_ACCESSES) ? ACCESSES : COMPUTES);
        else
            build_loop(draft, kinds & ~LOOPS ? kinds & ~LOOPS : COMPUTES | LEARNS | ACCESSES);
    }
}

static LLVMValueRef element_of(struct draft *draft, LLVMTypeRef type, unsigned array) {
    mutation *m = draft->m;
    LLVMValueRef index = int_constant(int_type(m, 64), draft->lane);
    return LLVMBuildInBoundsGEP2(m->builder, type, draft_input(draft, pointer_type(m), array),
                                 &index, 1, "");
}

enum { PARALLEL_LANES = 4 };

static LLVMValueRef lane_variable(struct draft *draft, LLVMTypeRef type, unsigned index) {
    mutation *m = draft->m;
    if (index == 2 || ir_is_vector(type))
        return draft_input(draft, type, 0);
    if (index == 0 && ir_lane_bits(type) >= 8)
        return build_load(draft, type, element_of(draft, type, 0));
    return LLVMBuildExtractElement(m->builder,
                                   draft_input(draft, LLVMVectorType(type, PARALLEL_LANES), 0),
                                   int_constant(int_type(m, 32), draft->lane), "");
}

LLVMValueRef build_parallel_terms(struct draft *draft) {
    mutation *m = draft->m;
    const unsigned ending = rng_below(m->rng, 4), depth = rng_between(m->rng, 1, 2);
    const bool reduces = ending == 0, gathers = ending == 1;
    LLVMTypeRef type = reduces && rng_percent(m->rng, 40) ? int_type(m, 1) : draft->type;
    const struct operation *reduction =
        random_operation(m, ARITHMETIC | BITWISE | EXTREMA | FLOAT_EXTREMA, type);
    const bool is_and = rng_percent(m->rng, 50), is_lazy = rng_percent(m->rng, 70);
    LLVMValueRef result = gathers ? LLVMGetPoison(LLVMVectorType(type, PARALLEL_LANES)) : NULL;
    const uint64_t twins = rng_next(m->rng);
    draft->variable = lane_variable;
    for (draft->lane = 0; draft->lane < PARALLEL_LANES; draft->lane++) {
        m->rng->state = rng_percent(&draft->variation, 8) ? rng_next(&draft->variation) : twins;
        draft->size = 0;
        draft->last_operation = NULL;
        withdraw_since(m, 0);
        LLVMValueRef value = build_term(draft, type, depth);
        if (gathers)
            result = LLVMBuildInsertElement(m->builder, result, value,
                                            int_constant(int_type(m, 32), draft->lane), "");
        else if (!reduces)
            LLVMBuildStore(m->builder, value, element_of(draft, type, ending == 2));
        else if (!result || type == int_type(m, 1))
            result = result ? join_conditions(m, is_and, is_lazy, result, value) : value;
        else
            result = with_promises(draft,
                                   build_unguarded(m, reduction, (LLVMValueRef[]){result, value}));
        if (rng_percent(&draft->variation, 4))
            build_effect_call(draft->edit, NULL);
    }
    return result;
}
