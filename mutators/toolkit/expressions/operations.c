#include "mutators/toolkit/expressions/operations.h"

#include "ir/libllvm/capabilities.h"
#include "mutators/toolkit/toolkit.h"

#include <string.h>

#define INSTRUCTION(name, group, weight, opcode)                                                   \
    { name, group, 2, weight, opcode, 0, false }
#define INTRINSIC(name, group, arity, weight)                                                      \
    { "llvm." name, group, arity, weight, LLVMCall, 0, false }
#define FLAGGED(name)                                                                              \
    { "llvm." name, INT_UNARY, 1, 4, LLVMCall, 0, true }
#define ICMP(name, weight, predicate)                                                              \
    { name, INT_COMPARES, 2, weight, LLVMICmp, predicate, false }
#define FCMP(name, predicate) {"f" name, FLOAT_COMPARES, 2, 4, LLVMFCmp, predicate, false},

static const struct operation operations[] = {INSTRUCTION("add", ARITHMETIC, 20, LLVMAdd),
                                              INSTRUCTION("sub", ARITHMETIC, 14, LLVMSub),
                                              INSTRUCTION("mul", ARITHMETIC, 12, LLVMMul),
                                              INSTRUCTION("and", BITWISE, 14, LLVMAnd),
                                              INSTRUCTION("or", BITWISE, 12, LLVMOr),
                                              INSTRUCTION("xor", BITWISE, 14, LLVMXor),
                                              INSTRUCTION("shl", SHIFTS, 12, LLVMShl),
                                              INSTRUCTION("lshr", SHIFTS, 12, LLVMLShr),
                                              INSTRUCTION("ashr", SHIFTS, 10, LLVMAShr),
                                              INTRINSIC("ushl.sat", SHIFTS, 2, 1),
                                              INTRINSIC("sshl.sat", SHIFTS, 2, 1),
                                              INSTRUCTION("udiv", DIVISIONS, 4, LLVMUDiv),
                                              INSTRUCTION("sdiv", DIVISIONS, 4, LLVMSDiv),
                                              INSTRUCTION("urem", DIVISIONS, 4, LLVMURem),
                                              INSTRUCTION("srem", DIVISIONS, 4, LLVMSRem),
                                              INTRINSIC("smin", EXTREMA, 2, 3),
                                              INTRINSIC("smax", EXTREMA, 2, 3),
                                              INTRINSIC("umin", EXTREMA, 2, 3),
                                              INTRINSIC("umax", EXTREMA, 2, 3),
                                              INTRINSIC("uadd.sat", SATURATING, 2, 2),
                                              INTRINSIC("sadd.sat", SATURATING, 2, 2),
                                              INTRINSIC("usub.sat", SATURATING, 2, 2),
                                              INTRINSIC("ssub.sat", SATURATING, 2, 2),
                                              FLAGGED("abs"),
                                              FLAGGED("ctlz"),
                                              FLAGGED("cttz"),
                                              INTRINSIC("ctpop", INT_UNARY, 1, 3),
                                              INTRINSIC("bswap", INT_UNARY, 1, 3),
                                              INTRINSIC("bitreverse", INT_UNARY, 1, 2),
                                              {"freeze", INT_UNARY, 1, 3, LLVMFreeze, 0, false},
                                              INTRINSIC("fshl", FUNNELS, 3, 4),
                                              INTRINSIC("fshr", FUNNELS, 3, 4),
                                              ICMP("eq", 8, LLVMIntEQ),
                                              ICMP("ne", 6, LLVMIntNE),
                                              ICMP("ult", 6, LLVMIntULT),
                                              ICMP("ugt", 5, LLVMIntUGT),
                                              ICMP("slt", 6, LLVMIntSLT),
                                              ICMP("sgt", 5, LLVMIntSGT),
                                              ICMP("ule", 3, LLVMIntULE),
                                              ICMP("uge", 3, LLVMIntUGE),
                                              ICMP("sle", 3, LLVMIntSLE),
                                              ICMP("sge", 3, LLVMIntSGE),
                                              INSTRUCTION("fadd", FLOAT_ARITHMETIC, 12, LLVMFAdd),
                                              INSTRUCTION("fsub", FLOAT_ARITHMETIC, 12, LLVMFSub),
                                              INSTRUCTION("fmul", FLOAT_ARITHMETIC, 12, LLVMFMul),
                                              INSTRUCTION("fdiv", FLOAT_ARITHMETIC, 8, LLVMFDiv),
                                              INSTRUCTION("frem", FLOAT_ARITHMETIC, 2, LLVMFRem),
                                              INTRINSIC("minnum", FLOAT_EXTREMA, 2, 2),
                                              INTRINSIC("maxnum", FLOAT_EXTREMA, 2, 2),
                                              INTRINSIC("minimum", FLOAT_EXTREMA, 2, 3),
                                              INTRINSIC("maximum", FLOAT_EXTREMA, 2, 3),
                                              INTRINSIC("minimumnum", FLOAT_EXTREMA, 2, 1),
                                              INTRINSIC("maximumnum", FLOAT_EXTREMA, 2, 1),
                                              INTRINSIC("copysign", FLOAT_EXTREMA, 2, 4),
                                              {"fneg", FLOAT_UNARY, 1, 8, LLVMFNeg, 0, false},
                                              INTRINSIC("fabs", FLOAT_UNARY, 1, 6),
                                              INTRINSIC("sqrt", FLOAT_UNARY, 1, 2),
                                              INTRINSIC("floor", FLOAT_UNARY, 1, 1),
                                              INTRINSIC("ceil", FLOAT_UNARY, 1, 1),
                                              INTRINSIC("trunc", FLOAT_UNARY, 1, 1),
                                              INTRINSIC("rint", FLOAT_UNARY, 1, 1),
                                              INTRINSIC("nearbyint", FLOAT_UNARY, 1, 1),
                                              INTRINSIC("round", FLOAT_UNARY, 1, 1),
                                              INTRINSIC("roundeven", FLOAT_UNARY, 1, 1),
                                              INTRINSIC("fma", FLOAT_TERNARY, 3, 4),
                                              FCMP_PREDICATES(FCMP)};

#define FOR_EACH_OPERATION(it)                                                                     \
    for (const struct operation *it = operations; it < operations + G_N_ELEMENTS(operations); it++)

const struct operation *operation_named(const char *name) {
    FOR_EACH_OPERATION(operation) {
        if (strcmp(operation->name, name) == 0)
            return operation;
    }
    return NULL;
}

const struct operation *operation_of(LLVMValueRef instruction) {
    LLVMOpcode opcode = ir_opcode(instruction);
    unsigned predicate = opcode == LLVMICmp   ? (unsigned)LLVMGetICmpPredicate(instruction)
                         : opcode == LLVMFCmp ? (unsigned)LLVMGetFCmpPredicate(instruction)
                                              : 0;
    FOR_EACH_OPERATION(operation) {
        if (operation->opcode == opcode && operation->predicate == predicate &&
            (opcode != LLVMCall || ir_calls(instruction, operation->name)))
            return operation_suits(operation, LLVMTypeOf(LLVMGetOperand(instruction, 0)))
                       ? operation
                       : NULL;
    }
    return NULL;
}

bool operation_suits(const struct operation *operation, LLVMTypeRef type) {
    if (operation->group & INT_OPERATIONS ? !is_integral(type) : !is_floating(type))
        return false;
    if (operation->group == FLOAT_EXTREMA && g_str_has_suffix(operation->name, "mumnum"))
        return llvm_has(HAS_MINIMUMNUM);
    return operation->group != INT_UNARY || strcmp(operation->name, "llvm.bswap") != 0 ||
           ir_lane_bits(type) % 16 == 0;
}

// An operation outside the swarm stays possible, so that every group has one.
const struct operation *random_operation(mutation *m, unsigned groups, LLVMTypeRef type) {
    const struct operation *picked = NULL;
    unsigned total = 0;
    groups &= is_integral(type) ? INT_OPERATIONS : ~INT_OPERATIONS;
    FOR_EACH_OPERATION(operation) {
        if (!(operation->group & groups) || !operation_suits(operation, type))
            continue;
        unsigned weight = operation->weight * (swarm_allows(m, operation->name, 55) ? 30 : 1);
        total += weight;
        if (rng_below(m->rng, total) < weight)
            picked = operation;
    }
    return picked;
}

LLVMValueRef build_unguarded(mutation *m, const struct operation *operation,
                             const LLVMValueRef *operands) {
    LLVMValueRef arguments[MAX_ARITY + 1] = {0};
    switch (operation->opcode) {
    case LLVMICmp:
        return LLVMBuildICmp(m->builder, operation->predicate, operands[0], operands[1], "");
    case LLVMFCmp:
        return LLVMBuildFCmp(m->builder, operation->predicate, operands[0], operands[1], "");
    case LLVMFNeg:
        return LLVMBuildFNeg(m->builder, operands[0], "");
    case LLVMFreeze:
        return LLVMBuildFreeze(m->builder, operands[0], "");
    case LLVMCall:
        memcpy(arguments, operands, operation->arity * sizeof *operands);
        arguments[operation->arity] = int_constant(int_type(m, 1), 0);
        return call_overloaded(m, operation->name, arguments,
                               operation->arity + operation->takes_poison_flag);
    default:
        return LLVMBuildBinOp(m->builder, operation->opcode, operands[0], operands[1], "");
    }
}

static bool may_be_undefined(mutation *m, LLVMValueRef operand) {
    return m->inputs.new_input && !LLVMIsConstant(operand) && rng_percent(m->rng, 85);
}

LLVMValueRef safe_shift_amount(mutation *m, LLVMValueRef amount) {
    LLVMTypeRef type = LLVMTypeOf(amount);
    unsigned bits = ir_lane_bits(type);
    const struct value_facts *facts = facts_of(m, amount);
    if (may_be_undefined(m, amount) || (facts && bits <= 64 && facts->unsigned_max < bits))
        return amount;
    LLVMValueRef top = int_constant(type, bits - 1);
    bool is_power_of_two = (bits & (bits - 1)) == 0;
    if (LLVMIsConstant(amount) ? !is_power_of_two : rng_percent(m->rng, 10) && bits > 2)
        return LLVMBuildURem(m->builder, amount, int_constant(type, bits), "");
    if (!LLVMIsConstant(amount) && rng_percent(m->rng, 12))
        return call_overloaded(m, "llvm.umin", (LLVMValueRef[]){amount, top}, 2);
    return LLVMBuildAnd(m->builder, amount, top, "");
}

static LLVMValueRef replace_if_equal(mutation *m, LLVMValueRef value, int64_t unwanted) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef is_equal =
        LLVMBuildICmp(m->builder, LLVMIntEQ, value, int_constant(type, unwanted), "");
    return LLVMBuildSelect(m->builder, is_equal, int_constant(type, ir_lane_bits(type) > 2 ? 3 : 1),
                           value, "");
}

// Neither 0 nor -1, which overflows a signed division of the least value.
LLVMValueRef safe_divisor(mutation *m, LLVMValueRef divisor) {
    LLVMTypeRef type = LLVMTypeOf(divisor);
    if (may_be_undefined(m, divisor))
        return divisor;
    const struct value_facts *facts = facts_of(m, divisor);
    if (facts && ir_lane_bits(type) <= 64 && (facts->signed_min > 0 || facts->signed_max < -1))
        return divisor;
    if (LLVMIsConstant(divisor))
        return replace_if_equal(m, replace_if_equal(m, divisor, -1), 0);
    if (ir_lane_bits(type) < 3)
        return int_constant(type, 1);
    unsigned set = rng_below(m->rng, 2);
    unsigned cleared = rng_percent(m->rng, 50) ? ir_lane_bits(type) - 1 : 1 - set;
    LLVMValueRef kept = LLVMConstNot(mask_constant(type, cleared, cleared + 1));
    return LLVMBuildOr(m->builder, LLVMBuildAnd(m->builder, divisor, kept, ""),
                       mask_constant(type, set, set + 1), "");
}

LLVMValueRef build_operation(mutation *m, const struct operation *operation,
                             const LLVMValueRef *operands) {
    if (operation->group == SHIFTS)
        return build_unguarded(m, operation,
                               (LLVMValueRef[]){operands[0], safe_shift_amount(m, operands[1])});
    if (operation->group == DIVISIONS)
        return build_unguarded(m, operation,
                               (LLVMValueRef[]){operands[0], safe_divisor(m, operands[1])});
    return build_unguarded(m, operation, operands);
}

LLVMValueRef build_binary(mutation *m, const char *name, LLVMValueRef left, LLVMValueRef right) {
    return build_operation(m, operation_named(name), (LLVMValueRef[]){left, right});
}

LLVMValueRef partner_for(mutation *m, const struct operation *operation, LLVMTypeRef type) {
    bool wants_constant = operation->group & (SHIFTS | DIVISIONS);
    if (!rng_percent(m->rng, wants_constant ? 70 : 45))
        return variable_value(m, type);
    if (operation->group == SHIFTS)
        return random_constant_within(m, type, ir_lane_bits(type) > 1, (int)ir_lane_bits(type) - 1);
    return random_constant(m, type);
}

LLVMValueRef operate_on(mutation *m, unsigned groups, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    const struct operation *operation = random_operation(m, groups, type);
    LLVMValueRef operands[MAX_ARITY] = {value};
    for (unsigned i = 1; i < operation->arity; i++)
        operands[i] = partner_for(m, operation, type);
    if (operation->group == FUNNELS && rng_percent(m->rng, 40))
        operands[1] = value;
    if (operation->arity > 1 && rng_percent(m->rng, LLVMIsConstant(operands[1]) ? 12 : 35)) {
        operands[0] = operands[1];
        operands[1] = value;
    }
    return build_operation(m, operation, operands);
}

LLVMValueRef call_on_two_types(mutation *m, const char *name, LLVMTypeRef first, LLVMTypeRef second,
                               LLVMValueRef *arguments, unsigned count) {
    LLVMValueRef function = ir_intrinsic(m->module, name, (LLVMTypeRef[]){first, second}, 2);
    return ir_build_call(m->builder, function, arguments, count);
}
