#include "mutators/toolkit/toolkit.h"

#include <string.h>

static bool may_pick(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) != LLVMTokenTypeKind && !ir_holds_reference(type) &&
           !ir_is_error_slot(value);
}

// What a library function returned, such as printf's count, makes a dull operand.
static bool is_trivial(LLVMValueRef value) {
    LLVMValueRef callee = ir_callee(value);
    return callee && strcmp(ir_name(callee), "printf") == 0;
}

static bool varies_little(const mutation *m, LLVMValueRef value) {
    const struct value_facts *facts = facts_of(m, value);
    LLVMTypeRef type = LLVMTypeOf(value);
    if (is_integral(type) && ir_lane_bits(type) == 1)
        return true;
    if (!facts || facts->count < 2)
        return false;
    return facts->invariant || (is_integral(type) && ir_lane_bits(type) <= 64 &&
                                (uint64_t)facts->signed_max - (uint64_t)facts->signed_min <= 1);
}

static LLVMValueRef pick_matching(mutation *m, bool (*wanted)(LLVMTypeRef), LLVMTypeRef type) {
    LLVMValueRef picked = NULL;
    unsigned total = 0;
    for (unsigned i = 0; i < m->live->len; i++) {
        LLVMValueRef value = m->live->pdata[i];
        if (wanted ? !wanted(LLVMTypeOf(value)) : LLVMTypeOf(value) != type)
            continue;
        if (!may_pick(value) || is_trivial(value))
            continue;
        // Arguments vary the most: long chains of operations tend to end in one value.
        unsigned age = m->live->len - 1 - i;
        unsigned weight = 2 + 12 / (age + 1) + (LLVMIsAArgument(value) ? 5 : 0);
        weight *= (varies_little(m, value) ? 1 : 8) * (value == m->last_picked ? 1 : 10);
        total += weight;
        if (rng_below(m->rng, total) < weight)
            picked = value;
    }
    return m->last_picked = picked;
}

LLVMValueRef pick_live(mutation *m, bool (*wanted)(LLVMTypeRef type)) {
    return pick_matching(m, wanted, NULL);
}

LLVMValueRef pick_live_of(mutation *m, LLVMTypeRef type) {
    return pick_matching(m, NULL, type);
}

LLVMValueRef opaque_constant(mutation *m, LLVMValueRef constant) {
    LLVMValueRef global = new_global(m, "g", constant);
    LLVMValueRef load = LLVMBuildLoad2(m->builder, LLVMTypeOf(constant), global, "");
    LLVMSetVolatile(load, rng_percent(m->rng, 30));
    return load;
}

LLVMValueRef call_overloaded(mutation *m, const char *name, LLVMValueRef *arguments,
                             unsigned count) {
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    return ir_build_call(m->builder, ir_intrinsic(m->module, name, &type, 1), arguments, count);
}

LLVMValueRef build_shuffle(mutation *m, LLVMValueRef first, LLVMValueRef second, const int *mask,
                           unsigned lanes) {
    LLVMTypeRef i32 = int_type(m, 32);
    g_autofree LLVMValueRef *indices = g_new(LLVMValueRef, lanes);
    for (unsigned i = 0; i < lanes; i++)
        indices[i] = mask[i] < 0 ? LLVMGetPoison(i32) : int_constant(i32, mask[i]);
    return LLVMBuildShuffleVector(m->builder, first,
                                  second ? second : LLVMGetPoison(LLVMTypeOf(first)),
                                  LLVMConstVector(indices, lanes), "");
}

// Keeps the element type and changes the number of lanes to that of `shape`.
static LLVMValueRef reshape(mutation *m, LLVMValueRef value, LLVMTypeRef shape) {
    LLVMTypeRef from = LLVMTypeOf(value), to = shaped_like(shape, ir_scalar_type(from));
    if (from == to)
        return value;
    unsigned first = rng_below(m->rng, ir_lane_count(from));
    LLVMValueRef lane = int_constant(int_type(m, 32), first);
    if (!ir_is_vector(to))
        return LLVMBuildExtractElement(m->builder, value, lane, "");
    if (!ir_is_vector(from)) {
        if (rng_percent(m->rng, 50)) {
            lane = int_constant(int_type(m, 32), rng_below(m->rng, ir_lane_count(to)));
            return LLVMBuildInsertElement(m->builder, random_constant(m, to), value, lane, "");
        }
        value = LLVMBuildInsertElement(m->builder, LLVMGetPoison(to), value, lane, "");
    }
    int mask[MAX_LANES];
    first -= first % ir_lane_count(to);
    for (unsigned i = 0; i < ir_lane_count(to); i++)
        mask[i] = (int)((first + i) % ir_lane_count(from));
    return build_shuffle(m, value, NULL, mask, ir_lane_count(to));
}

static LLVMValueRef convert_lanes(mutation *m, LLVMValueRef value, LLVMTypeRef to) {
    LLVMTypeRef from = LLVMTypeOf(value);
    bool is_signed = rng_percent(m->rng, 50);
    if (is_integral(from) && is_integral(to))
        return LLVMBuildIntCast2(m->builder, value, to, is_signed, "");
    if (is_integral(from))
        return (is_signed ? LLVMBuildSIToFP : LLVMBuildUIToFP)(m->builder, value, to, "");
    if (is_floating(to)) {
        if (from != to && ir_lane_bits(from) == ir_lane_bits(to)) // As from half to bfloat.
            value = LLVMBuildFPCast(m->builder, value,
                                    shaped_like(to, LLVMDoubleTypeInContext(m->context)), "");
        return LLVMBuildFPCast(m->builder, value, to, "");
    }
    // LLVM crashes on saturating to more than 128 bits, which would hide the rest of the case.
    if (ir_lane_bits(to) > 128 && rng_percent(m->rng, 97))
        return convert_lanes(m, convert_lanes(m, value, shaped_like(to, int_type(m, 128))), to);
    const char *name = is_signed ? "llvm.fptosi.sat" : "llvm.fptoui.sat";
    LLVMValueRef saturate = ir_intrinsic(m->module, name, (LLVMTypeRef[]){to, from}, 2);
    return ir_build_call(m->builder, saturate, &value, 1);
}

LLVMValueRef convert_number(mutation *m, LLVMValueRef value, LLVMTypeRef type) {
    LLVMTypeRef from = LLVMTypeOf(value);
    if (from == type)
        return value;
    // Not every bit pattern is an x86_fp80.
    bool takes_any_bits = LLVMGetTypeKind(ir_scalar_type(type)) != LLVMX86_FP80TypeKind;
    if (total_bits(from) == total_bits(type) && takes_any_bits && rng_percent(m->rng, 70))
        return LLVMBuildBitCast(m->builder, without_nans(m, value), type, "");
    if (ir_is_vector(type) && !ir_is_vector(from))
        return reshape(m, convert_lanes(m, value, ir_scalar_type(type)), type);
    return convert_lanes(m, reshape(m, value, type), type);
}

static LLVMValueRef variable_aggregate(mutation *m, LLVMTypeRef type) {
    LLVMValueRef whole = random_constant(m, type);
    unsigned index = rng_below(m->rng, ir_element_count(type));
    LLVMValueRef element = variable_value(m, ir_element_type(type, index));
    return LLVMBuildInsertValue(m->builder, whole, element, index, "");
}

LLVMValueRef variable_value(mutation *m, LLVMTypeRef type) {
    if (!is_plain_data(type))
        return LLVMConstNull(type);
    LLVMValueRef previous = m->last_picked, value = pick_live_of(m, type);
    if (m->inputs.new_input && (!value || rng_percent(m->rng, 85)))
        return offer(m, m->inputs.new_input(m->inputs.context, type));
    if (value && rng_percent(m->rng, value == previous ? 35 : 94))
        return value;
    if (ir_is_aggregate(type) && rng_percent(m->rng, 60))
        return offer(m, variable_aggregate(m, type));
    value = is_number(type) ? pick_live(m, is_number) : NULL;
    // A vector made of one scalar has little to tell its lanes apart.
    bool is_poor = value && ir_is_vector(type) && !ir_is_vector(LLVMTypeOf(value));
    is_poor |= value && LLVMTypeOf(value) == type;
    if (value && rng_percent(m->rng, is_poor ? 40 : 85))
        return offer(m, convert_number(m, value, type));
    return offer(m, opaque_constant(m, random_constant(m, type)));
}

LLVMValueRef any_value(mutation *m, LLVMTypeRef type) {
    return rng_percent(m->rng, 20) ? random_constant(m, type) : variable_value(m, type);
}

LLVMValueRef compare_with_any(mutation *m, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef other = rng_percent(m->rng, 45) ? pick_live_of(m, type) : NULL;
    if (!other || other == value)
        other = rng_percent(m->rng, 50) ? constant_near(m, value) : random_constant(m, type);
    if (is_floating(type))
        return LLVMBuildFCmp(m->builder, rng_between(m->rng, LLVMRealOEQ, LLVMRealUNE), value,
                             other, "");
    return LLVMBuildICmp(m->builder, rng_between(m->rng, LLVMIntEQ, LLVMIntSLE), value, other, "");
}

static bool is_scalar_number(LLVMTypeRef type) {
    return is_number(type) && !ir_is_vector(type) && ir_lane_bits(type) > 1;
}

LLVMValueRef any_condition(mutation *m) {
    LLVMValueRef value = rng_percent(m->rng, 20) ? pick_live_of(m, int_type(m, 1)) : NULL;
    if (value)
        return value;
    value = pick_live(m, is_scalar_number);
    if (!value)
        value = variable_value(m, int_type(m, 32));
    if (is_integer(LLVMTypeOf(value)) && rng_percent(m->rng, 10))
        return offer(m, LLVMBuildTrunc(m->builder, value, int_type(m, 1), ""));
    return offer(m, compare_with_any(m, value));
}
