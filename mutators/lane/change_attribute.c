// Adds or drops an attribute of a parameter, a result or a call.
#include "mutators/lane/edit.h"

enum { FLOAT_CLASSES = 0x3ff };

static const char droppable[] = "noundef nonnull align dereferenceable dereferenceable_or_null "
                                "range nofpclass noalias readonly nounwind willreturn nofree "
                                "nosync mustprogress speculatable memory";

static bool drop(lane_edit *edit, LLVMValueRef holder, unsigned index) {
    if (!(LLVMIsAFunction(holder) ? LLVMGetAttributeCountAtIndex
                                  : LLVMGetCallSiteAttributeCount)(holder, index))
        return false;
    g_auto(GStrv) names = g_strsplit(droppable, " ", -1);
    const char *picked = NULL;
    for (unsigned i = 0, seen = 0; names[i]; i++)
        if (ir_attribute(holder, index, names[i]) && rng_below(edit->m.rng, ++seen) == 0)
            picked = names[i];
    if (picked)
        ir_remove_attribute(holder, index, picked);
    return picked;
}

static void replace(LLVMValueRef holder, unsigned index, const char *name, uint64_t value) {
    ir_remove_attribute(holder, index, name);
    ir_add_attribute(holder, index, name, value);
}

static void add_range(lane_edit *edit, LLVMValueRef holder, unsigned index, unsigned bits) {
    uint64_t bounds[2];
    draw_range(edit, bits, bounds);
    ir_remove_attribute(holder, index, "range");
    ir_attach_attribute(holder, index,
                        LLVMCreateConstantRangeAttribute(edit->m.context,
                                                         ir_attribute_kind("range"), bits,
                                                         &bounds[0], &bounds[1]));
}

static void add_to_pointer(lane_edit *edit, LLVMValueRef holder, unsigned index) {
    static const char *const sized[] = {"align", "dereferenceable", "dereferenceable",
                                        "dereferenceable_or_null"};
    struct rng *rng = edit->m.rng;
    const char *name = RNG_PICK(rng, sized);
    if (rng_percent(rng, 30))
        replace(holder, index, "nonnull", 0);
    else if (holder == edit->function && index != LLVMAttributeReturnIndex && rng_percent(rng, 25))
        replace(holder, index, "noalias", 0);
    else
        replace(holder, index, name, 1U << rng_below(rng, 6));
}

static bool change_value(lane_edit *edit, LLVMValueRef holder, unsigned index, LLVMTypeRef type) {
    struct rng *rng = edit->m.rng;
    if (!is_ordinary_type(type))
        return false;
    if (rng_percent(rng, 60) && drop(edit, holder, index))
        return true;
    if (rng_percent(rng, 60)) {
        if (is_floating(type))
            replace(holder, index, "nofpclass", rng_between(rng, 1, FLOAT_CLASSES - 1));
        else if (is_integral(type) && ir_lane_bits(type) <= 64)
            add_range(edit, holder, index, ir_lane_bits(type));
        else if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
            add_to_pointer(edit, holder, index);
        if (rng_percent(rng, 70))
            return true;
    }
    replace(holder, index, "noundef", 0);
    return true;
}

static bool change_effects(lane_edit *edit, LLVMValueRef holder) {
    static const char *const promises[] = {"nounwind", "willreturn", "nofree", "mustprogress"};
    if (rng_percent(edit->m.rng, 50) && drop(edit, holder, FUNCTION_INDEX))
        return true;
    replace(holder, FUNCTION_INDEX, RNG_PICK(edit->m.rng, promises), 0);
    return true;
}

bool change_call_promises(lane_edit *edit, LLVMValueRef call) {
    const int index = pick_free_operand(edit, call, NULL);
    if (rng_percent(edit->m.rng, 15))
        return change_effects(edit, call);
    if (index >= 0 && (unsigned)index < LLVMGetNumArgOperands(call) && rng_percent(edit->m.rng, 45))
        return change_value(edit, call, index + 1, LLVMTypeOf(LLVMGetOperand(call, index)));
    return change_value(edit, call, LLVMAttributeReturnIndex, LLVMTypeOf(call));
}

bool lane_change_attribute(lane_edit *edit, LLVMValueRef site) {
    LLVMValueRef function = edit->function;
    if (ir_is_call(site) && rng_percent(edit->m.rng, 75))
        return change_call_promises(edit, site);
    if (rng_percent(edit->m.rng, 5))
        return change_effects(edit, function);
    const unsigned count = LLVMCountParams(function);
    if (!count || rng_percent(edit->m.rng, 15))
        return change_value(edit, function, LLVMAttributeReturnIndex,
                            LLVMGetReturnType(LLVMGlobalGetValueType(function)));
    const unsigned position = rng_below(edit->m.rng, count);
    return change_value(edit, function, position + 1, LLVMTypeOf(LLVMGetParam(function, position)));
}
