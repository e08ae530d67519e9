// Adds or drops what a load or a call promises of its result, or changes an access's alignment.
#include "mutators/lane/edit.h"

static bool toggle(lane_edit *edit, LLVMValueRef site, const char *name, LLVMValueRef *operands,
                   unsigned count) {
    LLVMContextRef context = edit->m.context;
    const unsigned kind = LLVMGetMDKindIDInContext(context, name, strlen(name));
    LLVMMetadataRef nodes[2];
    for (unsigned i = 0; i < count; i++)
        nodes[i] = LLVMValueAsMetadata(operands[i]);
    const bool drops = LLVMGetMetadata(site, kind) && (!count || rng_percent(edit->m.rng, 50));
    LLVMSetMetadata(
        site, kind,
        drops ? NULL : LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, nodes, count)));
    return true;
}

static bool toggle_range(lane_edit *edit, LLVMValueRef site) {
    LLVMTypeRef type = ir_scalar_type(LLVMTypeOf(site));
    if (!is_integer(type) || ir_lane_bits(type) > 64)
        return false;
    uint64_t bounds[2];
    draw_range(edit, ir_lane_bits(type), bounds);
    LLVMValueRef ends[] = {LLVMConstInt(type, bounds[0], false),
                           LLVMConstInt(type, bounds[1], false)};
    return toggle(edit, site, "range", ends, 2);
}

static bool change_load(lane_edit *edit, LLVMValueRef load) {
    struct rng *rng = edit->m.rng;
    if (rng_percent(rng, 45)) {
        toggle(edit, load, "noundef", NULL, 0);
        if (rng_percent(rng, 60))
            return true;
    }
    if (LLVMGetTypeKind(LLVMTypeOf(load)) != LLVMPointerTypeKind)
        return toggle_range(edit, load) || toggle(edit, load, "noundef", NULL, 0);
    if (rng_percent(rng, 50))
        return toggle(edit, load, "nonnull", NULL, 0);
    LLVMValueRef size = int_constant(int_type(&edit->m, 64), 1 << rng_below(rng, 5));
    return toggle(edit, load, rng_percent(rng, 50) ? "align" : "dereferenceable", &size, 1);
}

bool lane_change_metadata(lane_edit *edit, LLVMValueRef site) {
    const LLVMOpcode opcode = ir_opcode(site);
    if (opcode == LLVMLoad && rng_percent(edit->m.rng, 80))
        return change_load(edit, site);
    if (opcode != LLVMLoad && opcode != LLVMStore)
        return ir_is_call(site) && toggle_range(edit, site);
    if (LLVMGetOrdering(site) != LLVMAtomicOrderingNotAtomic)
        return false;
    if (rng_percent(edit->m.rng, 25))
        LLVMSetVolatile(site, !LLVMGetVolatile(site));
    else
        LLVMSetAlignment(site, 1U << rng_below(edit->m.rng, 5));
    return true;
}
