// Passes a vector through an x86 intrinsic on its way to its user.
#include "mutators/lane/edit.h"
#include "mutators/toolkit/expressions/masks.h"
#include "oracles/x86/intrinsics.h"

static bool fills_register(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    const unsigned bits = total_bits(type);
    return ir_is_vector(type) && is_number(type) && (bits == 128 || bits == 256 || bits == 512);
}

// InstCombine has folds for these operations. For the others it only knows unused lanes.
static bool is_rewritten(enum x86_operation operation) {
    return operation <= X86_PACK_UNSIGNED ||
           (operation >= X86_MULTIPLY_ADD_WORDS && operation <= X86_MULTIPLY_ADD_BYTES) ||
           (operation >= X86_MULTIPLY_HIGH && operation <= X86_MULTIPLY_CARRYLESS) ||
           (operation >= X86_TERNARY_LOGIC && operation <= X86_DIVIDE);
}

static const struct x86_intrinsic *intrinsic_for(mutation *m, unsigned bits) {
    const bool is_any = rng_percent(m->rng, 15);
    unsigned total;
    const struct x86_intrinsic *all = x86_intrinsics(&total), *picked = NULL;
    for (unsigned i = 0, seen = 0; i < total; i++) {
        // Ternary logic has six names, and a fold for each of its 256 tables.
        const unsigned weight = all[i].operation == X86_TERNARY_LOGIC ? 6 : 1;
        if (all[i].bits == bits && (is_any || is_rewritten(all[i].operation)) &&
            !strchr(all[i].roles, X86_ADDRESS) && rng_below(m->rng, seen += weight) < weight)
            picked = &all[i];
    }
    return picked;
}

static LLVMValueRef constant_for(mutation *m, enum x86_role role, LLVMTypeRef type) {
    if (role == X86_SHARED_COUNT || role == X86_LANE_COUNTS)
        return random_constant_within(m, type, 0, 4 << rng_below(m->rng, 5));
    return (rng_percent(m->rng, 60) ? varied_constant : random_constant)(m, type);
}

bool lane_add_x86_call(lane_edit *edit, LLVMValueRef site) {
    mutation *m = &edit->m;
    const int index = pick_free_operand(edit, site, fills_register);
    if (index < 0 || !edit_before_operand(edit, site, index))
        return false;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(site, index)), types[X86_MOST_OPERANDS];
    const struct x86_intrinsic *intrinsic = intrinsic_for(m, total_bits(type));
    LLVMTypeRef signature = x86_function_type(m->context, intrinsic);
    LLVMGetParamTypes(signature, types);
    if (total_bits(LLVMGetReturnType(signature)) != total_bits(type) ||
        total_bits(types[0]) != total_bits(type))
        return false;
    // A new parameter replaces the old ones, so each operand goes into the call at once.
    const unsigned count = LLVMCountParamTypes(signature);
    LLVMValueRef operands[X86_MOST_OPERANDS] = {
        LLVMBuildBitCast(m->builder, LLVMGetOperand(site, index), types[0], "")};
    for (unsigned i = 1; i < count; i++) {
        const int constant = x86_constant(intrinsic, i, rng_next(m->rng));
        operands[i] = constant >= 0 ? int_constant(types[i], constant)
                                    : constant_for(m, intrinsic->roles[i], types[i]);
    }
    LLVMValueRef call =
        ir_build_call(m->builder, x86_declare(m->module, intrinsic), operands, count);
    for (unsigned i = 1; i < count; i++) {
        if (x86_constant(intrinsic, i, 0) < 0 &&
            rng_percent(m->rng, intrinsic->roles[i] == X86_DATA ? 65 : 25) &&
            edit_before(edit, call))
            LLVMSetOperand(call, i, some_value(edit, types[i]));
    }
    edit_before_operand(edit, site, index);
    set_operand(site, index, LLVMBuildBitCast(m->builder, call, type, ""));
    return true;
}
