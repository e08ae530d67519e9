#include "mutators/toolkit/control_flow/loops.h"

#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

enum moment { AT_START, IN_BODY, AT_LATCH };

struct carried *loop_carry(mutation *m, struct loop *loop, LLVMValueRef start, bool is_result) {
    if (!loop->header)
        loop->header = new_block(m);
    LLVMValueRef phi = new_phi(m, loop->header, LLVMTypeOf(start));
    if (is_result)
        join_add_phi(m, loop->join, LLVMTypeOf(start));
    loop->values[loop->count] = (struct carried){start, phi, phi, is_result};
    return &loop->values[loop->count++];
}

// Taking the old value out of the latch makes it overlap the new one: the lost-copy problem.
static void record_exit(mutation *m, const struct loop *loop, enum moment moment) {
    LLVMValueRef results[MOST_PHIS];
    unsigned count = 0;
    for (const struct carried *it = loop->values; it < loop->values + loop->count; it++) {
        bool is_next = moment == AT_LATCH && rng_percent(m->rng, loop->is_tame ? 96 : 75);
        if (it->is_result)
            results[count++] = moment == AT_START ? it->start : is_next ? it->next : it->phi;
    }
    join_edge(m, loop->join, results);
}

static void branch_on_counter(mutation *m, const struct loop *loop, LLVMValueRef counter,
                              LLVMBasicBlockRef onward, enum moment moment) {
    static const LLVMIntPredicate inverses[] = {LLVMIntNE,  LLVMIntEQ,  LLVMIntULE, LLVMIntULT,
                                                LLVMIntUGE, LLVMIntUGT, LLVMIntSLE, LLVMIntSLT,
                                                LLVMIntSGE, LLVMIntSGT};
    bool inverts = rng_percent(m->rng, 35);
    LLVMIntPredicate predicate = inverts ? inverses[loop->predicate - LLVMIntEQ] : loop->predicate;
    counter = convert_number(m, counter, LLVMTypeOf(loop->limit));
    LLVMValueRef test = offer(m, LLVMBuildICmp(m->builder, predicate, counter, loop->limit, ""));
    LLVMBasicBlockRef exit = loop->join->block;
    record_exit(m, loop, moment);
    LLVMBuildCondBr(m->builder, test, inverts ? exit : onward, inverts ? onward : exit);
}

void loop_enter(mutation *m, struct loop *loop) {
    if (loop->is_guarded)
        branch_on_counter(m, loop, loop->values[0].start, loop->header, AT_START);
    else
        LLVMBuildBr(m->builder, loop->header);
    for (unsigned i = loop->count; i-- > 0;)
        add_incoming(offer(m, loop->values[i].phi), loop->values[i].start,
                     LLVMGetInsertBlock(m->builder));
    LLVMPositionBuilderAtEnd(m->builder, loop->header);
    if (loop->tests_first) {
        LLVMBasicBlockRef body = new_block(m);
        branch_on_counter(m, loop, loop->values[0].phi, body, IN_BODY);
        LLVMPositionBuilderAtEnd(m->builder, body);
    }
}

void loop_break_if(mutation *m, struct loop *loop, LLVMValueRef condition) {
    LLVMBasicBlockRef rest = new_block(m);
    record_exit(m, loop, IN_BODY);
    LLVMBuildCondBr(m->builder, condition, loop->join->block, rest);
    LLVMPositionBuilderAtEnd(m->builder, rest);
}

static void drop_volatile(LLVMBasicBlockRef first, LLVMBasicBlockRef last) {
    for (LLVMBasicBlockRef block = first; block != LLVMGetNextBasicBlock(last);
         block = LLVMGetNextBasicBlock(block)) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (LLVMIsALoadInst(instruction))
                LLVMSetVolatile(instruction, false);
        }
    }
}

void withdraw_all_but_lanes(mutation *m) {
    for (unsigned i = m->live->len; i-- > 0;) {
        LLVMTypeRef type = LLVMTypeOf(m->live->pdata[i]);
        if (!is_number(type) || ir_is_vector(type) || ir_lane_bits(type) > 64)
            g_ptr_array_remove_index(m->live, i);
    }
}

void loop_close(mutation *m, struct loop *loop) {
    if (loop->is_tame)
        drop_volatile(loop->header, LLVMGetInsertBlock(m->builder));
    const struct carried *counter = &loop->values[0];
    for (unsigned i = 0; i < loop->count; i++)
        add_incoming(loop->values[i].phi, loop->values[i].next, LLVMGetInsertBlock(m->builder));
    if (loop->tests_first)
        LLVMBuildBr(m->builder, loop->header);
    else
        branch_on_counter(m, loop, loop->tests_next ? counter->next : counter->phi, loop->header,
                          AT_LATCH);
}

// A value from before the loop, or a constant.
static LLVMValueRef invariant(mutation *m, const struct loop *loop, LLVMTypeRef type) {
    LLVMValueRef value = m->live->len ? m->live->pdata[rng_below(m->rng, loop->join->mark)] : NULL;
    bool fits = value && loop->join->mark > 0 && LLVMTypeOf(value) == type;
    return fits ? value : random_constant(m, type);
}

static LLVMValueRef reduction_step(mutation *m, LLVMValueRef phi, LLVMValueRef input) {
    LLVMTypeRef type = LLVMTypeOf(phi);
    unsigned groups = ARITHMETIC | BITWISE | EXTREMA | FLOAT_BINARY;
    const struct operation *operation = random_operation(m, groups, type);
    LLVMValueRef next = build_operation(m, operation, (LLVMValueRef[]){phi, input});
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 15)
        return LLVMBuildSelect(m->builder, compare_with_any(m, input), next, phi, "");
    if (roll < 25 && is_integral(type)) // Narrower than its type, as C's promotions leave it.
        return LLVMBuildAnd(m->builder, next, mask_constant(type, 0, (ir_lane_bits(type) + 1) / 2),
                            "");
    if (roll < 35)
        return build_operation(
            m, rng_percent(m->rng, 60) ? operation : random_operation(m, groups, type),
            (LLVMValueRef[]){next, any_value(m, type)});
    return next;
}

static LLVMValueRef recurrence_step(mutation *m, const struct loop *loop, LLVMValueRef phi,
                                    LLVMValueRef input) {
    LLVMTypeRef type = LLVMTypeOf(phi);
    LLVMValueRef other = loop->values[rng_below(m->rng, loop->count)].phi;
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 45)
        return reduction_step(m, phi, convert_number(m, input, type));
    if (roll < 58)
        return build_binary(m, is_integral(type) ? "add" : "fadd", phi, invariant(m, loop, type));
    if (roll < 66) {
        const struct operation *operation = random_operation(m, BINARY, type);
        return build_operation(m, operation, (LLVMValueRef[]){phi, invariant(m, loop, type)});
    }
    if (roll < 78) { // Whether any round passed a test, or the last that did.
        LLVMValueRef test = compare_with_any(m, input);
        LLVMValueRef found = rng_percent(m->rng, 60) ? convert_number(m, loop->values[0].phi, type)
                                                     : invariant(m, loop, type);
        if (ir_is_vector(LLVMTypeOf(test)))
            test = any_condition(m);
        bool swaps = rng_percent(m->rng, 30);
        return LLVMBuildSelect(m->builder, test, swaps ? phi : found, swaps ? found : phi, "");
    }
    if (roll < 95)
        return convert_number(m, roll < 87 || other == phi ? input : other, type);
    offer(m, offer(m, phi));
    return build_expression(m, type, 0);
}

void advance_recurrences(mutation *m, struct loop *loop, LLVMValueRef input) {
    for (unsigned i = 1; i < loop->count; i++) {
        struct carried *value = &loop->values[i];
        value->next = recurrence_step(m, loop, value->phi, input);
        // A value that the next one reads counts in every round, not only in the last.
        if (rng_percent(m->rng, loop->is_tame ? 5 : 45)) {
            LLVMValueRef seen = rng_percent(m->rng, 65) ? value->phi : value->next;
            LLVMTypeRef type = LLVMTypeOf(seen);
            LLVMValueRef operands[] = {seen, convert_number(m, input, type)};
            input = rng_percent(m->rng, 50)
                        ? operate_on(m, COMPUTATIONS | COMPARES, seen)
                        : build_operation(m, random_operation(m, BINARY, type), operands);
        }
    }
}

LLVMValueRef small_number(mutation *m, LLVMTypeRef type, unsigned most) {
    unsigned bits = g_bit_storage(most), roll = rng_below(m->rng, 100);
    LLVMValueRef value = variable_value(m, type), top = int_constant(type, most);
    if (ir_lane_bits(type) <= bits)
        return value;
    if (roll < 45)
        return build_binary(m, "and", value, top);
    if (roll < 55)
        return build_binary(m, "urem", value, top);
    if (roll < 62)
        return build_binary(m, "llvm.umin", value, top);
    if (roll < 70)
        return build_binary(m, "lshr", value, int_constant(type, ir_lane_bits(type) - bits));
    // Through memory, so that the optimizer knows no bound.
    LLVMValueRef mask = opaque_constant(m, top);
    return roll < 90 ? build_binary(m, "and", value, mask) : mask;
}
