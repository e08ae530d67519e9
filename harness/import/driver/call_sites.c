#include "harness/import/driver/call_sites.h"

#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"

bool call_site_read(LLVMValueRef value, struct call_site *site) {
    if (!ir_is_call(value))
        return false;
    if (ir_is_statepoint(value)) {
        *site = (struct call_site){.type = statepoint_callee_type(value),
                                   .callee_operand = STATEPOINT_CALLEE,
                                   .first_argument = STATEPOINT_FIRST_ARGUMENT,
                                   .argument_count = statepoint_argument_count(value),
                                   .is_statepoint = true};
    } else {
        *site = (struct call_site){.type = LLVMGetCalledFunctionType(value),
                                   .callee_operand = LLVMGetNumOperands(value) - 1,
                                   .argument_count = LLVMGetNumArgOperands(value)};
    }
    site->instruction = value;
    site->callee = LLVMGetOperand(value, site->callee_operand);
    return true;
}

GArray *call_sites_of(LLVMValueRef function) {
    GArray *sites = g_array_new(false, false, sizeof(struct call_site));
    FOR_EACH_USE(use, function) {
        struct call_site site;
        if (call_site_read(LLVMGetUser(use), &site) &&
            LLVMGetOperandUse(site.instruction, site.callee_operand) == use)
            g_array_append_val(sites, site);
    }
    return sites;
}

void copy_passing_attributes(LLVMValueRef from, unsigned from_index, LLVMValueRef to,
                             unsigned to_index) {
    static const char *const names[] = {"zeroext",    "signext",   "inreg", "byval",
                                        "byref",      "sret",      "nest",  "swiftself",
                                        "alignstack", "swiftasync"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        LLVMAttributeRef attribute = ir_attribute(from, from_index, names[i]);
        if (attribute)
            ir_attach_attribute(to, to_index, attribute);
    }
    LLVMAttributeRef alignment = ir_attribute(from, from_index, "align");
    if (alignment && ir_attribute(from, from_index, "byval"))
        ir_attach_attribute(to, to_index, alignment);
}

LLVMValueRef declare_callee_for(const struct call_site *site, const char *name) {
    LLVMValueRef call = site->instruction;
    LLVMValueRef function = LLVMAddFunction(ir_module_of(call), name, site->type);
    LLVMSetFunctionCallConv(function, LLVMGetInstructionCallConv(call));
    if (!site->is_statepoint)
        copy_passing_attributes(call, LLVMAttributeReturnIndex, function, LLVMAttributeReturnIndex);
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        copy_passing_attributes(call, 1 + site->first_argument + i, function, 1 + i);
    return function;
}
