// Changes a constant together with those that equal it, or that follow from it as a mask follows
// from a shift amount, so that a pattern that needs them to match still does.
#include "mutators/lane/edit.h"

enum { RELATIONS = 11 };

static void relatives(uint64_t value, unsigned bits, uint64_t related[RELATIONS]) {
    const uint64_t bit = UINT64_C(1) << value % 64, all = UINT64_MAX >> (64 - bits);
    const uint64_t found[RELATIONS] = {value,  value + 1,         value - 1, ~value,
                                       -value, bits - value,      bit,       bit - 1,
                                       -bit,   all >> value % 64, value * 2};
    for (unsigned i = 0; i < RELATIONS; i++)
        related[i] = found[i] & all;
}

static bool is_readable(LLVMValueRef operand) {
    int64_t value;
    return read_constant(operand, &value);
}

static void follow(LLVMValueRef user, unsigned index, uint64_t old, uint64_t changed) {
    int64_t value;
    if (!read_constant(LLVMGetOperand(user, index), &value) || !is_free_operand(user, index))
        return;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(user, index));
    const unsigned bits = ir_lane_bits(type);
    uint64_t before[RELATIONS], after[RELATIONS];
    relatives(old, bits, before);
    relatives(changed, bits, after);
    for (unsigned i = 0; i < RELATIONS && bits > 1; i++) {
        if (before[i] == ((uint64_t)value & UINT64_MAX >> (64 - bits))) {
            LLVMSetOperand(user, index, int_constant(type, (int64_t)after[i]));
            return;
        }
    }
}

bool lane_change_related_constants(lane_edit *edit, LLVMValueRef site) {
    const int index = pick_free_operand(edit, site, is_readable);
    int64_t old, changed;
    if (index < 0 || !read_constant(LLVMGetOperand(site, index), &old))
        return false;
    LLVMTypeRef type = ir_scalar_type(LLVMTypeOf(LLVMGetOperand(site, index)));
    const unsigned bits = ir_lane_bits(type);
    if ((uint64_t)old < bits && rng_percent(edit->m.rng, 60))
        changed = rng_below(edit->m.rng, bits);
    else if (!read_constant(random_constant(&edit->m, type), &changed))
        return false;
    FOR_EACH_BLOCK(block, edit->function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
                follow(instruction, i, old, changed);
        }
    }
    return changed != old;
}
