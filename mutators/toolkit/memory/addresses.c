#include "mutators/toolkit/memory/addresses.h"

enum { MAX_PATH = 4 };

static LLVMValueRef step(mutation *m, LLVMTypeRef element, LLVMValueRef start, LLVMValueRef *path,
                         unsigned count, bool is_inside, bool is_forward) {
    LLVMGEPNoWrapFlags flags = 0;
    if (is_inside && swarm_allows(m, "inbounds", 75) && rng_percent(m->rng, 90))
        flags |= rng_percent(m->rng, 92) ? LLVMGEPFlagInBounds : LLVMGEPFlagNUSW;
    if (is_inside && is_forward && rng_percent(m->rng, 35))
        flags |= LLVMGEPFlagNUW;
    return LLVMBuildGEPWithNoWrapFlags(m->builder, element, start, path, count, "", flags);
}

static LLVMValueRef advance(mutation *m, LLVMValueRef start, int64_t offset, bool is_inside) {
    if (offset == 0)
        return start;
    int size = 1 << rng_below(m->rng, 4);
    if (offset % size != 0 || rng_percent(m->rng, 50))
        size = 1;
    LLVMValueRef count = int_constant(int_type(m, 64), offset / size);
    return step(m, int_type(m, 8 * size), start, &count, 1, is_inside, offset > 0);
}

LLVMValueRef byte_address(mutation *m, LLVMValueRef start, int64_t offset) {
    return advance(m, start, offset, true);
}

// Through the fields and elements that hold the offset, as a front end would.
static LLVMValueRef field_address(mutation *m, const struct view *view, unsigned offset) {
    LLVMTargetDataRef target = LLVMGetModuleDataLayout(m->module);
    LLVMValueRef path[MAX_PATH] = {int_constant(int_type(m, 64), 0)};
    unsigned count = 1;
    for (LLVMTypeRef type = view->layout; ir_is_aggregate(type) && count < MAX_PATH;) {
        bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
        uint64_t stride = allocation_size(m, ir_element_type(type, 0));
        unsigned index = is_struct ? LLVMElementAtOffset(target, type, offset) : offset / stride;
        offset -= is_struct ? LLVMOffsetOfElement(target, type, index) : index * stride;
        path[count++] = int_constant(int_type(m, is_struct ? 32 : 64), index);
        type = ir_element_type(type, is_struct ? index : 0);
    }
    return byte_address(m, step(m, view->layout, view->start, path, count, true, true), offset);
}

LLVMValueRef fixed_address(mutation *m, const struct view *view, unsigned offset) {
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 20 && view->layout && offset > 0)
        return field_address(m, view, offset);
    if (roll < 90)
        return byte_address(m, view->start, offset);
    bool is_inside = roll < 98;
    int64_t detour = (int16_t)rng_next(m->rng);
    if (is_inside)
        detour = rng_below(m->rng, view->size + 1);
    return advance(m, advance(m, view->start, detour, is_inside), offset - detour, is_inside);
}

// An integer, with the value that it has for each value of the index.
struct tabulated {
    LLVMValueRef value;
    int64_t results[LAST_INDEX + 1]; // Sign-extended.
};

static int64_t sign_extended(uint64_t value, unsigned bits) {
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static void convert(mutation *m, struct tabulated *number, unsigned bits) {
    unsigned from = ir_lane_bits(LLVMTypeOf(number->value));
    bool is_signed = rng_percent(m->rng, 50);
    number->value = LLVMBuildIntCast2(m->builder, number->value, int_type(m, bits), is_signed, "");
    for (unsigned i = 0; i <= LAST_INDEX; i++) {
        uint64_t mask = is_signed ? UINT64_MAX : UINT64_MAX >> (64 - from);
        number->results[i] = sign_extended(number->results[i] & mask, bits);
    }
}

static uint64_t evaluate(LLVMOpcode opcode, uint64_t constant, uint64_t value) {
    switch (opcode) {
    case LLVMAdd:
        return value + constant;
    case LLVMSub:
        return constant - value;
    case LLVMMul:
        return value * constant;
    case LLVMShl:
        return value << constant;
    case LLVMOr:
        return value | constant;
    default:
        return value ^ constant;
    }
}

static void operate(mutation *m, struct tabulated *number) {
    static const LLVMOpcode opcodes[] = {LLVMAdd, LLVMAdd, LLVMAdd, LLVMSub,
                                         LLVMMul, LLVMShl, LLVMOr,  LLVMXor};
    LLVMTypeRef type = LLVMTypeOf(number->value);
    LLVMOpcode opcode = RNG_PICK(m->rng, opcodes);
    uint64_t constant = (uint64_t)rng_below(m->rng, 9) - 4;
    if (rng_percent(m->rng, 20))
        constant += UINT64_C(1) << (ir_lane_bits(type) - 1);
    if (opcode == LLVMShl)
        constant = rng_between(m->rng, 1, 2);
    LLVMValueRef operand = int_constant(type, (int64_t)constant);
    number->value = opcode == LLVMSub
                        ? LLVMBuildSub(m->builder, operand, number->value, "")
                        : LLVMBuildBinOp(m->builder, opcode, number->value, operand, "");
    for (unsigned i = 0; i <= LAST_INDEX; i++)
        number->results[i] =
            sign_extended(evaluate(opcode, constant, number->results[i]), ir_lane_bits(type));
}

struct subscript random_subscript(mutation *m, LLVMValueRef index, unsigned access_size) {
    static const unsigned widths[] = {3, 8, 16, 32, 32, 64, 64};
    struct tabulated number = {index, {0, 1, 2, 3}};
    for (unsigned steps = rng_below(m->rng, 4); steps > 0; steps--) {
        if (rng_percent(m->rng, 25))
            convert(m, &number, RNG_PICK(m->rng, widths));
        else
            operate(m, &number);
    }
    if (rng_percent(m->rng, 60))
        convert(m, &number, 64);
    unsigned stride = rng_percent(m->rng, 55) ? access_size : 1U << rng_below(m->rng, 4);
    int64_t lowest = INT64_MAX, highest = INT64_MIN;
    for (unsigned i = 0; i <= LAST_INDEX; i++) {
        int64_t bytes = (int64_t)((uint64_t)number.results[i] * stride);
        lowest = MIN(lowest, bytes);
        highest = MAX(highest, bytes);
    }
    return (struct subscript){number.value, stride, lowest, (uint64_t)highest - (uint64_t)lowest};
}

LLVMValueRef varying_address(mutation *m, const struct view *view,
                             const struct subscript *subscript, unsigned offset) {
    unsigned stride = subscript->stride;
    LLVMTypeRef element = 16 % stride == 0 && rng_percent(m->rng, 70)
                              ? int_type(m, 8 * stride)
                              : LLVMArrayType2(int_type(m, 8), stride);
    LLVMValueRef index = subscript->value;
    uint64_t rest = offset - (uint64_t)subscript->lowest;
    bool is_forward = subscript->lowest >= 0;
    if (rng_percent(m->rng, 50)) {
        bool is_inside = rest <= view->size;
        LLVMValueRef base = advance(m, view->start, (int64_t)rest, is_inside);
        return step(m, element, base, &index, 1, is_inside, is_forward);
    }
    bool is_inside = is_forward && subscript->lowest + subscript->spread <= view->size;
    LLVMValueRef moved = step(m, element, view->start, &index, 1, is_inside, true);
    return advance(m, moved, (int64_t)rest, is_inside);
}
