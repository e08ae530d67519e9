// Sets a function attribute that changes the prologue, the epilogue or the saved registers.
#include "mutators/toolkit/calls/group.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

static const struct frame_attribute {
    const char *name;
    unsigned percent;      // Of cases that may use it.
    const char *values[8]; // None for a built-in attribute.
    bool callers_must_know;
} ATTRIBUTES[] = {
    {"frame-pointer", 70, {"all", "all", "non-leaf", "reserved"}, false},
    {"stackrealign", 50, {""}, false},
    {"alignstack", 40, {NULL}, false},
    {"noredzone", 30, {NULL}, false},
    {"probe-stack", 40, {"inline-asm"}, false},
    {"stack-probe-size", 20, {"64", "256", "1024"}, false},
    {"sspreq", 30, {NULL}, false},
    {"sspstrong", 20, {NULL}, false},
    {"speculative_load_hardening", 10, {NULL}, false},
    {"disable-tail-calls", 20, {"true"}, false},
    {"patchable-function-entry", 15, {"1", "5"}, false},
    {"optsize", 40, {NULL}, false},
    {"minsize", 40, {NULL}, false},
    {"zero-call-used-regs",
     30,
     {"used-gpr-arg", "used-gpr", "used-arg", "used", "all-gpr-arg", "all-gpr", "all-arg", "all"},
     false},
    {"no_callee_saved_registers", 20, {""}, true},
    {"no_caller_saved_registers", 10, {""}, true},
};

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return (is_own_site(site) || LLVMIsAReturnInst(site)) &&
           !is_checksum_function(ir_function_of(site));
}

static LLVMAttributeRef create(mutation *m, const struct frame_attribute *attribute) {
    const char *name = attribute->name;
    if (!attribute->values[0]) {
        const unsigned bytes = strcmp(name, "alignstack") == 0 ? 16U << rng_below(m->rng, 4) : 0;
        return LLVMCreateEnumAttribute(m->context, ir_attribute_kind(name), bytes);
    }
    unsigned count = 0;
    while (count < G_N_ELEMENTS(attribute->values) && attribute->values[count])
        count++;
    const char *value = attribute->values[rng_below(m->rng, count)];
    return LLVMCreateStringAttribute(m->context, name, strlen(name), value, strlen(value));
}

static bool conflicts(LLVMValueRef function, const char *name) {
    static const char *const EXCLUSIVE[][2] = {
        {"optsize", "optnone"},  {"minsize", "optnone"},
        {"sspreq", "sspstrong"}, {"sspreq", "ssp"},
        {"sspstrong", "ssp"},    {"no_callee_saved_registers", "no_caller_saved_registers"},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(EXCLUSIVE); i++) {
        for (unsigned side = 0; side < 2; side++) {
            if (strcmp(name, EXCLUSIVE[i][side]) == 0 &&
                ir_attribute(function, FUNCTION_INDEX, EXCLUSIVE[i][!side]))
                return true;
        }
    }
    return ir_attribute(function, FUNCTION_INDEX, name) != NULL;
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMValueRef function = ir_function_of(site);
    const struct frame_attribute *chosen = NULL;
    for (unsigned i = 0, seen = 0; i < G_N_ELEMENTS(ATTRIBUTES); i++) {
        if (swarm_allows(m, ATTRIBUTES[i].name, ATTRIBUTES[i].percent) &&
            !conflicts(function, ATTRIBUTES[i].name) && rng_below(m->rng, ++seen) == 0)
            chosen = &ATTRIBUTES[i];
    }
    if (!chosen)
        return false;
    if (!chosen->callers_must_know) {
        ir_attach_attribute(function, FUNCTION_INDEX, create(m, chosen));
        return fix_up_calls(m);
    }
    g_autoptr(signature_group) members = group_of(function, SHARE_EVERYTHING);
    if (!members)
        return false;
    group_add_attribute(members, FUNCTION_INDEX, create(m, chosen));
    return fix_up_calls(m);
}

const struct mutator frame_attributes_mutator = {applies, rewrite};
