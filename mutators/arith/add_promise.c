// Tells the optimizer, by an attribute or metadata, what was true of a value throughout the run.
#include "ir/statepoints.h"
#include "mutators/toolkit/memory/effects.h"
#include "mutators/toolkit/toolkit.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_ALIGNMENT = 64 };

struct range {
    int64_t low, end; // Half-open, and it may wrap.
};

static bool is_narrow_integral(LLVMTypeRef type) {
    return is_integral(type) && ir_lane_bits(type) > 1 && ir_lane_bits(type) <= 64;
}

// False where the values span their whole type.
static bool draw_range(mutation *m, LLVMValueRef value, struct range *range) {
    const struct value_facts *facts = facts_of(m, value);
    unsigned bits = ir_lane_bits(LLVMTypeOf(value));
    uint64_t unsigned_span = facts->unsigned_max - facts->unsigned_min;
    uint64_t signed_span = (uint64_t)facts->signed_max - (uint64_t)facts->signed_min;
    bool is_signed =
        rng_percent(m->rng, 80) ? signed_span < unsigned_span : rng_percent(m->rng, 50);
    uint64_t low = is_signed ? (uint64_t)facts->signed_min : facts->unsigned_min;
    uint64_t span = is_signed ? signed_span : unsigned_span, all = UINT64_MAX >> (64 - bits);
    if (span >= all)
        return false;
    uint64_t slack = rng_percent(m->rng, 50) ? 0 : rng_next(m->rng) >> rng_between(m->rng, 32, 63);
    uint64_t end = low + span + 1 + MIN(slack, all - span - 1);
    range->low = (int64_t)(low << (64 - bits)) >> (64 - bits);
    range->end = (int64_t)(end << (64 - bits)) >> (64 - bits);
    return true;
}

static bool promise_range(mutation *m, LLVMValueRef value, LLVMValueRef holder, unsigned index) {
    struct range range;
    if (!draw_range(m, value, &range))
        return false;
    g_autofree char *text = g_strdup_printf("range(i%u %" PRId64 ", %" PRId64 ")",
                                            ir_lane_bits(LLVMTypeOf(value)), range.low, range.end);
    ir_remove_attribute(holder, index, "range");
    ir_attach_attribute(holder, index, ir_attribute_from_text(m->context, text));
    return true;
}

static bool promise_by_attribute(mutation *m, LLVMValueRef value, LLVMValueRef holder,
                                 unsigned index) {
    const struct value_facts *facts = facts_of(m, value);
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!was_defined(m, value))
        return false;
    if (is_narrow_integral(type) && rng_percent(m->rng, 60) &&
        promise_range(m, value, holder, index))
        return true;
    if (is_floating(type) && !facts->ever_nan && rng_percent(m->rng, 60))
        ir_add_attribute(holder, index, "nofpclass", 3); // Both kinds of NaN.
    else if (is_number(type))
        ir_add_attribute(holder, index, "noundef", 0);
    else if (type != pointer_type(m) || facts->ever_null)
        return false;
    else if (facts->alignment > 1 && rng_percent(m->rng, 20) &&
             !ir_attribute(holder, index, "byval"))
        ir_add_attribute(holder, index, "align", MIN(facts->alignment, MAX_ALIGNMENT));
    else if (facts->bytes_after > 0 && rng_percent(m->rng, 60))
        ir_add_attribute(holder, index, "dereferenceable", facts->bytes_after);
    else if (LLVMIsAFunction(holder) && rng_percent(m->rng, 50))
        ir_add_attribute(holder, index, "noalias", 0);
    else
        ir_add_attribute(holder, index, "nonnull", 0);
    return true;
}

static void set_metadata(mutation *m, LLVMValueRef load, const char *name,
                         LLVMMetadataRef *operands, unsigned count) {
    LLVMSetMetadata(
        load, LLVMGetMDKindIDInContext(m->context, name, strlen(name)),
        LLVMMetadataAsValue(m->context, LLVMMDNodeInContext2(m->context, operands, count)));
}

static bool promise_of_loaded_pointer(mutation *m, LLVMValueRef load) {
    const struct value_facts *facts = facts_of(m, load);
    if (facts->ever_null)
        return false;
    bool by_size = facts->bytes_after > 0 && rng_percent(m->rng, 50);
    uint64_t amount = by_size ? facts->bytes_after : CLAMP(facts->alignment, 1, MAX_ALIGNMENT);
    LLVMMetadataRef operand = LLVMValueAsMetadata(int_constant(int_type(m, 64), (int64_t)amount));
    set_metadata(m, load, "nonnull", NULL, 0);
    set_metadata(m, load, by_size ? "dereferenceable" : "align", &operand, 1);
    return true;
}

static bool promise_of_load(mutation *m, LLVMValueRef load) {
    struct range range;
    LLVMTypeRef lane = ir_scalar_type(LLVMTypeOf(load));
    if (!draw_range(m, load, &range))
        return false;
    LLVMMetadataRef ends[] = {LLVMValueAsMetadata(int_constant(lane, range.low)),
                              LLVMValueAsMetadata(int_constant(lane, range.end))};
    set_metadata(m, load, "range", ends, 2);
    return true;
}

// These hold at one call alone, so they must not outlive its inlining, merging or shortening.
static bool promise_of_arguments(mutation *m, LLVMValueRef call) {
    LLVMValueRef callee = ir_callee(call);
    if (!callee || ir_is_musttail(call) || ir_is_statepoint(call))
        return false;
    bool changed = false;
    for (unsigned i = 0; i < MIN(LLVMCountParams(callee), LLVMGetNumArgOperands(call)); i++) {
        if (!ir_attribute(callee, i + 1, "immarg") && rng_percent(m->rng, 70))
            changed |= promise_by_attribute(m, LLVMGetOperand(call, i), call, i + 1);
    }
    return changed;
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    if (ir_opcode(site) == LLVMCall && rng_percent(m->rng, 60) && promise_of_arguments(m, site))
        return true;
    if (LLVMIsALoadInst(site) && was_defined(m, site)) {
        if (!ir_is_aggregate(LLVMTypeOf(site)) && rng_percent(m->rng, 40))
            set_metadata(m, site, "noundef", NULL, 0);
        if (LLVMTypeOf(site) == pointer_type(m) && promise_of_loaded_pointer(m, site))
            return true;
    }
    if (is_narrow_integral(LLVMTypeOf(site)) && was_defined(m, site)) {
        if (LLVMIsALoadInst(site) && promise_of_load(m, site))
            return true;
        if (ir_opcode(site) == LLVMCall && !ir_is_musttail(site) &&
            promise_by_attribute(m, site, site, LLVMAttributeReturnIndex))
            return true;
    }
    LLVMValueRef function = ir_function_of(site);
    bool changed = !LLVMGetGC(function) && rng_percent(m->rng, 25) && promise_effects(m, function);
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        if (rng_percent(m->rng, 70))
            changed |= promise_by_attribute(m, LLVMGetParam(function, i), function, i + 1);
    }
    return changed;
}

const struct mutator add_promise_mutator = {NULL, rewrite};
