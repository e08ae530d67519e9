// Drops attributes. A site's `detail` is the attribute, and `index` its place on `value`.
#include "ir/attributes.h"
#include "harness/reduce/edit/signatures.h"
#include "harness/reduce/steps/step.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"

static bool is_kind(LLVMAttributeRef attribute, const char *name) {
    return !LLVMIsStringAttribute(attribute) &&
           LLVMGetEnumAttributeKind(attribute) == ir_attribute_kind(name);
}

static void add_attributes(edit *work, LLVMValueRef holder, unsigned parameters) {
    // With a collector, every definition gets uwtable back.
    bool keeps_tables =
        LLVMIsAFunction(holder) && !LLVMIsDeclaration(holder) && module_uses_gc(work->module);
    for (unsigned index = FUNCTION_INDEX; index != parameters + 1; index++) {
        g_autoptr(GPtrArray) attributes = ir_attributes(holder, index);
        for (unsigned i = 0; i < attributes->len; i++) {
            LLVMAttributeRef attribute = attributes->pdata[i];
            if (!is_kind(attribute, "elementtype") &&
                !(keeps_tables && is_kind(attribute, "uwtable")))
                ADD_SITE(work, .value = holder, .index = index, .detail = attribute);
        }
    }
}

static void collect_of_functions(edit *work) {
    FOR_EACH_FUNCTION(function, work->module) {
        if (!LLVMGetIntrinsicID(function) && !g_str_has_prefix(ir_name(function), "dv_"))
            add_attributes(work, function, LLVMCountParams(function));
    }
}

// Both ends of a call must agree on attributes such as byval and swifterror.
static void drop_from_group(edit *work, const struct site *sites, unsigned count) {
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, sites->value);
    const GPtrArray *group = alone;
    const GPtrArray *groups =
        work->memory->len ? work->memory->pdata[0] : editable_groups(work, SHARE_PARAMETERS);
    for (unsigned i = 0; i < groups->len; i++) {
        if (g_ptr_array_find(groups->pdata[i], sites->value, NULL))
            group = groups->pdata[i];
    }
    for (unsigned at = 0; at < group->len; at++) {
        LLVMValueRef member = group->pdata[at];
        for (unsigned i = 0; i < count; i++) {
            unsigned index = sites[i].index;
            if (index == FUNCTION_INDEX && LLVMIsAFunction(member) && member != sites->value)
                continue;
            bool on_parameter = index != FUNCTION_INDEX && index != LLVMAttributeReturnIndex;
            ir_detach_attribute(member,
                                on_parameter ? member_attribute_index(member, index - 1) : index,
                                sites[i].detail);
        }
    }
}

const struct step step_attributes = {"dropping attributes", 0, collect_of_functions,
                                     .apply_group = drop_from_group};

static void collect_of_calls(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        if (ir_is_call(all->pdata[i]))
            add_attributes(work, all->pdata[i], LLVMGetNumArgOperands(all->pdata[i]));
    }
}

static void drop_from_call(G_GNUC_UNUSED edit *work, const struct site *site) {
    ir_detach_attribute(site->value, site->index, site->detail);
}

const struct step step_call_attributes = {"dropping attributes", 0, collect_of_calls,
                                          .apply = drop_from_call};
