#include "mutators/toolkit/control_flow/accumulators.h"

#include "mutators/toolkit/expressions/buffers.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

// Products, ands and ors soon stop changing, so sums come more often.
static const struct operation *folding_operation(mutation *m, LLVMTypeRef type) {
    if (is_integer(type) && rng_percent(m->rng, 35))
        return operation_named("add");
    static const char *const on_floats[] = {"fadd", "fadd", "llvm.minnum", "llvm.maxnum"};
    if (is_floating(type) && rng_percent(m->rng, 65))
        return operation_named(RNG_PICK(m->rng, on_floats));
    return random_operation(m, ARITHMETIC | BITWISE | EXTREMA | FLOAT_EXTREMA, type);
}

struct accumulator new_accumulator(mutation *m, struct loop *loop, LLVMValueRef start) {
    static const enum accumulation kinds[] = {FOLDS,  FOLDS,  FOLDS,  FOLDS,         FOLDS,
                                              FINDS,  FINDS,  FINDS,  FINDS_EXTREME, COUNTS,
                                              COUNTS, RECURS, RECURS, RECURS};
    LLVMTypeRef type = LLVMTypeOf(start);
    struct accumulator it = {.kind = RNG_PICK(m->rng, kinds)};
    if (it.kind == FINDS_EXTREME && (!is_integer(type) || rng_percent(m->rng, 35)))
        it.kind = FOLDS;
    if ((loop->tests_first || loop->breaks) && rng_percent(m->rng, 90))
        it.kind = rng_percent(m->rng, 50) ? COUNTS : RECURS;
    it.operation =
        it.kind == FINDS_EXTREME ? random_operation(m, EXTREMA, type) : folding_operation(m, type);
    it.invariant = rng_percent(m->rng, 50) ? random_constant(m, type) : variable_value(m, type);
    if (it.kind == FOLDS && is_integer(type) && is_storable(type) && rng_percent(m->rng, 15))
        it.home = new_global(m, "total", LLVMConstNull(type));
    it.value = loop_carry(m, loop, start, !is_readable(&it) || rng_percent(m->rng, 50));
    if (it.kind == FINDS_EXTREME)
        it.place =
            loop_carry(m, loop, any_value(m, int_type(m, 32U << rng_below(m->rng, 2))), true);
    return it;
}

bool is_readable(const struct accumulator *accumulator) {
    return accumulator->kind == COUNTS || accumulator->kind == RECURS;
}

// The comparison that holds where `input` is the new extreme, with or without ties.
static LLVMValueRef is_more_extreme(mutation *m, const struct operation *extreme,
                                    LLVMValueRef input, LLVMValueRef best) {
    bool is_signed = g_str_has_prefix(extreme->name, "llvm.s"), swaps = rng_percent(m->rng, 50);
    bool is_less = g_str_has_suffix(extreme->name, "min") != swaps;
    char name[] = {is_signed ? 's' : 'u', is_less ? 'l' : 'g', rng_percent(m->rng, 50) ? 't' : 'e',
                   0};
    return build_binary(m, name, swaps ? best : input, swaps ? input : best);
}

static LLVMValueRef either(mutation *m, LLVMValueRef test, LLVMValueRef taken, LLVMValueRef kept) {
    bool swaps = rng_percent(m->rng, 30);
    return LLVMBuildSelect(m->builder, test, swaps ? kept : taken, swaps ? taken : kept, "");
}

static LLVMValueRef fold(mutation *m, const struct accumulator *it, LLVMValueRef input,
                         LLVMValueRef test) {
    LLVMValueRef total = it->value->next;
    LLVMTypeRef type = LLVMTypeOf(total);
    const struct operation *operation = it->operation;
    unsigned roll = rng_below(m->rng, 100);
    if (operation->group == EXTREMA && roll < 35)
        return LLVMBuildSelect(m->builder, is_more_extreme(m, operation, input, total), input,
                               total, "");
    if (operation->opcode == LLVMAdd && rng_percent(m->rng, 15))
        operation = operation_named("sub");
    if (roll >= 88 && total == it->value->phi && is_integer(type) &&
        ir_lane_bits(type) > 8) // As C's promotions leave it.
        total =
            LLVMBuildAnd(m->builder, total, mask_constant(type, 0, roll % 3 ? 8 : roll - 84), "");
    bool swaps = operation->opcode != LLVMSub && rng_percent(m->rng, 35);
    LLVMValueRef next = build_operation(
        m, operation, (LLVMValueRef[]){swaps ? input : total, swaps ? total : input});
    return roll >= (operation->opcode == LLVMCall ? 81 : 65) && roll < 85
               ? either(m, test, next, total)
               : next;
}

static LLVMValueRef finding(mutation *m, const struct accumulator *it, LLVMValueRef input,
                            LLVMValueRef position) {
    LLVMTypeRef type = LLVMTypeOf(input);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 40 || !is_integer(type))
        return roll % 5 ? it->invariant : input;
    if (roll < 52)
        position = operate_on(m, ARITHMETIC | SHIFTS, position);
    return convert_number(m, position, type);
}

void accumulate(mutation *m, const struct accumulator *it, LLVMValueRef input, LLVMValueRef test,
                LLVMValueRef position) {
    struct carried *value = it->value;
    LLVMTypeRef type = LLVMTypeOf(value->phi);
    input = convert_number(m, input, type);
    switch (it->kind) {
    case FOLDS:
        value->next = fold(m, it, input, test);
        break;
    case FINDS:
        value->next = either(m, test, finding(m, it, input, position), value->next);
        break;
    case FINDS_EXTREME:
        test = is_more_extreme(m, it->operation, input, value->next);
        position = convert_number(m, position, LLVMTypeOf(it->place->phi));
        it->place->next = LLVMBuildSelect(m->builder, test, position, it->place->next, "");
        value->next = build_operation(m, it->operation, (LLVMValueRef[]){value->next, input});
        break;
    case COUNTS:
        if (is_integer(type) && ir_lane_bits(type) > 8 && rng_percent(m->rng, 12))
            value->next = convert_number(m, convert_number(m, value->next, int_type(m, 8)), type);
        value->next =
            build_binary(m, is_integer(type) ? "add" : "fadd", value->next, it->invariant);
        break;
    case RECURS:
        value->next = input;
        break;
    }
}
