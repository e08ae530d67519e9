#include "harness/import/driver/passing.h"

#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"

static const char *const names[] = {"zeroext", "signext", "inreg",     "byval",      "byref",
                                    "sret",    "nest",    "swiftself", "alignstack", "swiftasync"};

bool passes_alike(LLVMValueRef site, LLVMValueRef callee) {
    for (unsigned i = 0; i < LLVMCountParams(callee); i++) {
        const unsigned index = site_attribute_index(site, i);
        for (size_t k = 0; k < G_N_ELEMENTS(names); k++) {
            if (ir_attribute(site, index, names[k]) != ir_attribute(callee, 1 + i, names[k]))
                return false;
        }
        if (ir_attribute(site, index, "byval") &&
            ir_attribute(site, index, "align") != ir_attribute(callee, 1 + i, "align"))
            return false;
    }
    return true;
}

void copy_passing_attributes(LLVMValueRef from, unsigned from_index, LLVMValueRef to,
                             unsigned to_index) {
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        LLVMAttributeRef attribute = ir_attribute(from, from_index, names[i]);
        if (attribute)
            ir_attach_attribute(to, to_index, attribute);
    }
    LLVMAttributeRef alignment = ir_attribute(from, from_index, "align");
    if (alignment && ir_attribute(from, from_index, "byval"))
        ir_attach_attribute(to, to_index, alignment);
}

LLVMValueRef declare_callee_for(LLVMValueRef site, const char *name) {
    LLVMValueRef function = LLVMAddFunction(ir_module_of(site), name, site_type(site));
    LLVMSetFunctionCallConv(function, LLVMGetInstructionCallConv(site));
    if (!ir_is_statepoint(site))
        copy_passing_attributes(site, LLVMAttributeReturnIndex, function, LLVMAttributeReturnIndex);
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        copy_passing_attributes(site, site_attribute_index(site, i), function, 1 + i);
    return function;
}
