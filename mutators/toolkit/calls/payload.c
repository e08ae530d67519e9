#include "mutators/toolkit/calls/payload.h"

#include "ir/statepoints.h"
#include "mutators/toolkit/calls/gc_objects.h"

bool is_pointer_type(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

bool is_void(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMVoidTypeKind;
}

unsigned random_payload_count(mutation *m) {
    const unsigned draw = rng_below(m->rng, 100);
    if (draw < 55)
        return rng_between(m->rng, 1, 3);
    return draw < 93 ? rng_between(m->rng, 4, 10) : rng_between(m->rng, 11, 18);
}

LLVMTypeRef random_payload_type(mutation *m) {
    if (module_uses_gc(m->module) && rng_percent(m->rng, 15))
        return reference_type(m);
    const unsigned draw = rng_below(m->rng, 100);
    if (draw < 25)
        return int_type(m, 64);
    if (draw < 40)
        return int_type(m, 8U << rng_below(m->rng, 3));
    if (draw < 52)
        return LLVMDoubleTypeInContext(m->context);
    return draw < 58 ? pointer_type(m) : random_type(m);
}

void random_payload_types(mutation *m, LLVMTypeRef *types, unsigned count) {
    LLVMTypeRef common = random_payload_type(m);
    if (allocation_size(m, common) > 16 || ir_is_aggregate(common))
        common = int_type(m, 64);
    const unsigned percent_common = count > 3 ? rng_between(m->rng, 50, 95) : 0;
    for (unsigned i = 0; i < count; i++)
        types[i] = rng_percent(m->rng, percent_common) ? common : random_payload_type(m);
}

static LLVMValueRef distinct_constant(mutation *m, LLVMTypeRef type) {
    if (is_integer(type) && ir_lane_bits(type) <= 64)
        return int_constant(type, (int64_t)rng_next(m->rng));
    if (ir_is_float(type))
        return LLVMConstReal(type, ((double)rng_below(m->rng, 4000) - 2000) / 8);
    return random_constant(m, type);
}

static LLVMValueRef pointer_to_word(mutation *m) {
    return new_global(m, "word", distinct_constant(m, int_type(m, 64)));
}

LLVMValueRef payload_value(mutation *m, LLVMTypeRef type) {
    if (ir_holds_reference(type))
        return any_object(m);
    if (is_pointer_type(type))
        return pointer_to_word(m);
    // Equal values would hide two arguments that changed places.
    LLVMValueRef live = rng_percent(m->rng, 35) ? pick_live_of(m, type) : NULL;
    if (live)
        return live;
    return rng_percent(m->rng, 30) ? variable_value(m, type) : distinct_constant(m, type);
}

LLVMValueRef unique_payload(mutation *m, LLVMTypeRef type) {
    if (ir_holds_reference(type))
        return new_object(m);
    LLVMValueRef constant = is_pointer_type(type) ? pointer_to_word(m) : distinct_constant(m, type);
    LLVMValueRef load = LLVMBuildLoad2(m->builder, type, new_global(m, "kept", constant), "");
    LLVMSetVolatile(load, true);
    return load;
}

static LLVMValueRef mix(mutation *m, LLVMValueRef digest, LLVMValueRef word) {
    if (!digest)
        return word;
    LLVMValueRef scaled = LLVMBuildMul(m->builder, digest, int_constant(int_type(m, 64), 31), "");
    return LLVMBuildAdd(m->builder, scaled, word, "");
}

static LLVMValueRef digest_payload(mutation *m, LLVMValueRef digest, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value), word = int_type(m, 64);
    if (is_pointer_type(type))
        return mix(m, digest, LLVMBuildLoad2(m->builder, word, value, ""));
    if (!is_integer(type) || ir_lane_bits(type) > 64) {
        observe(m, value);
        return digest;
    }
    return mix(m, digest, LLVMBuildIntCast2(m->builder, value, word, rng_percent(m->rng, 50), ""));
}

LLVMValueRef digest_payloads(mutation *m, const LLVMValueRef *values, unsigned count) {
    LLVMValueRef digest = NULL;
    for (unsigned i = 0; i < count; i++)
        digest = digest_payload(m, digest, values[i]);
    return digest ? digest : distinct_constant(m, int_type(m, 64));
}

void observe_payloads(mutation *m, const LLVMValueRef *values, unsigned count) {
    LLVMValueRef digest = digest_payloads(m, values, count);
    if (!LLVMIsAConstant(digest))
        observe(m, digest);
}
