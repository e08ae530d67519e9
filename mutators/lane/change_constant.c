// Changes a constant operand, or one of its lanes, which may become poison.
#include "mutators/lane/edit.h"

static bool is_constant_number(LLVMValueRef value) {
    return LLVMIsConstant(value) && is_number(LLVMTypeOf(value)) && !LLVMIsAConstantExpr(value);
}

// The operand's bound, where a larger one only gives poison; else 0.
static unsigned bound_of(LLVMValueRef user, unsigned index) {
    switch (ir_opcode(user)) {
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        return index == 1 ? ir_lane_bits(LLVMTypeOf(user)) : 0;
    case LLVMExtractElement:
    case LLVMInsertElement:
        return (int)index == LLVMGetNumOperands(user) - 1
                   ? ir_lane_count(LLVMTypeOf(LLVMGetOperand(user, 0)))
                   : 0;
    default:
        return 0;
    }
}

static LLVMValueRef another(mutation *m, LLVMValueRef old, unsigned bound) {
    LLVMTypeRef type = LLVMTypeOf(old);
    int64_t value;
    if (bound && rng_percent(m->rng, 92))
        return random_constant_within(m, type, 0, (int)bound - 1);
    if (!read_constant(old, &value) || rng_percent(m->rng, 55))
        return random_constant(m, type);
    const uint64_t was = value, bit = UINT64_C(1) << rng_below(m->rng, ir_lane_bits(type));
    const uint64_t near[] = {was + 1, was - 1,   was + 1, was - 1,   ~was,     -was,
                             was * 2, value / 2, 0,       was ^ bit, was ^ bit};
    return int_constant(type, (int64_t)RNG_PICK(m->rng, near));
}

static LLVMValueRef with_another_lane(mutation *m, LLVMValueRef old, unsigned bound) {
    LLVMValueRef lanes[MAX_LANES];
    const unsigned count = ir_lane_count(LLVMTypeOf(old)), changed = rng_below(m->rng, count);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = ir_constant_element(old, i);
    lanes[changed] = rng_percent(m->rng, 45) ? LLVMGetPoison(LLVMTypeOf(lanes[0]))
                                             : another(m, lanes[changed], bound);
    return LLVMConstVector(lanes, count);
}

bool lane_change_constant(lane_edit *edit, LLVMValueRef site) {
    const int index = pick_free_operand(edit, site, is_constant_number);
    if (index < 0)
        return false;
    LLVMValueRef old = LLVMGetOperand(site, index);
    const bool one_lane = ir_is_vector(LLVMTypeOf(old)) && rng_percent(edit->m.rng, 50);
    LLVMValueRef changed =
        (one_lane ? with_another_lane : another)(&edit->m, old, bound_of(site, index));
    set_operand(site, index, changed);
    return changed != old;
}
