#include "mutators/toolkit/calls/conventions.h"

#include "ir/case/features.h"
#include "mutators/toolkit/calls/own_code.h"

enum allowance {
    VARARGS = 1 << 0,
    MEMORY = 1 << 1, // byval and sret
    NEST = 1 << 2,
    SWIFT_CONTEXT = 1 << 3,
    SWIFT_ERROR = 1 << 4,
};

static const struct convention {
    unsigned id;
    unsigned percent; // Of cases that may use it.
    unsigned allows;
} CONVENTIONS[] = {
    {LLVMCCallConv, 100, VARARGS | MEMORY | NEST},
    {LLVMFastCallConv, 50, MEMORY | NEST},
    {LLVMColdCallConv, 12, MEMORY | NEST},
    {CONVENTION_TAIL, 25, MEMORY | NEST},
    {LLVMPreserveMostCallConv, 20, VARARGS | MEMORY},
    {LLVMPreserveAllCallConv, 15, VARARGS | MEMORY},
    {CONVENTION_PRESERVE_NONE, 18, MEMORY},
    {LLVMSwiftCallConv, 30, MEMORY | SWIFT_CONTEXT | SWIFT_ERROR},
    {CONVENTION_SWIFT_TAIL, 20, MEMORY | SWIFT_CONTEXT},
    {LLVMWin64CallConv, 25, VARARGS | MEMORY | NEST},
    {LLVMX8664SysVCallConv, 10, VARARGS | MEMORY | NEST},
    {LLVMX86RegCallCallConv, 15, MEMORY},
    {LLVMX86VectorCallCallConv, 8, MEMORY},
    {LLVMIntelOCLBICallConv, 6, MEMORY},
    {CONVENTION_GRAAL, 8, MEMORY},
    {LLVMGHCCallConv, 15, 0},
};

const char *const PASSING_ATTRIBUTES[] = {
    "signext", "zeroext",   "inreg",      "byval",      "sret",
    "nest",    "swiftself", "swiftasync", "swifterror", NULL,
};

static bool allows(unsigned id, unsigned wanted) {
    for (unsigned i = 0; i < G_N_ELEMENTS(CONVENTIONS); i++) {
        if (CONVENTIONS[i].id == id)
            return (CONVENTIONS[i].allows & wanted) == wanted;
    }
    return true; // Imported code may use others, which no mutator here chose.
}

bool saves_extra_registers(unsigned convention) {
    return convention == LLVMColdCallConv || convention == LLVMPreserveMostCallConv ||
           convention == LLVMPreserveAllCallConv || convention == LLVMWin64CallConv ||
           convention == LLVMX86RegCallCallConv || convention == LLVMIntelOCLBICallConv;
}

bool convention_allows(unsigned convention, const char *attribute) {
    static const struct {
        const char *attribute;
        unsigned needs;
    } RESTRICTED[] = {
        {"byval", MEMORY},
        {"sret", MEMORY},
        {"nest", NEST},
        {"swiftself", SWIFT_CONTEXT},
        {"swiftasync", SWIFT_CONTEXT},
        {"swifterror", SWIFT_ERROR},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(RESTRICTED); i++) {
        if (strcmp(attribute, RESTRICTED[i].attribute) == 0)
            return allows(convention, RESTRICTED[i].needs);
    }
    return true;
}

static bool takes_general_register(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind ||
           (is_integer(type) && ir_lane_bits(type) <= 64);
}

static bool takes_float_register(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMFloatTypeKind ||
           LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
}

static bool takes_one_register(LLVMTypeRef type) {
    return takes_general_register(type) || takes_float_register(type);
}

bool returns_in_registers(LLVMTypeRef type) {
    if (ir_is_aggregate(type))
        return ir_element_count(type) == 2 && takes_one_register(ir_element_type(type, 0)) &&
               takes_one_register(ir_element_type(type, 1));
    if (ir_is_vector(type))
        return is_number(type) && total_bits(type) == 128 &&
               (ir_lane_bits(type) == 32 || ir_lane_bits(type) == 64);
    return LLVMGetTypeKind(type) == LLVMVoidTypeKind || takes_one_register(type) ||
           (is_integer(type) && ir_lane_bits(type) <= 128);
}

// ghccc has ten general and six floating-point registers, and no stack arguments.
static bool fits_ghc_registers(LLVMTypeRef type) {
    const unsigned count = LLVMCountParamTypes(type);
    g_autofree LLVMTypeRef *parameters = g_new(LLVMTypeRef, count);
    LLVMGetParamTypes(type, parameters);
    unsigned general = 0, floating = 0;
    for (unsigned i = 0; i < count; i++) {
        general += takes_general_register(parameters[i]);
        floating += takes_float_register(parameters[i]);
    }
    return general + floating == count && general <= 10 && floating <= 6 &&
           returns_in_registers(LLVMGetReturnType(type));
}

static bool supports_type(unsigned convention, LLVMTypeRef type) {
    return (!LLVMIsFunctionVarArg(type) || allows(convention, VARARGS)) &&
           (convention != LLVMGHCCallConv || fits_ghc_registers(type));
}

unsigned random_convention(mutation *m, LLVMTypeRef type) {
    unsigned choices[G_N_ELEMENTS(CONVENTIONS)], count = 0;
    for (unsigned i = 0; i < G_N_ELEMENTS(CONVENTIONS); i++) {
        const struct convention *convention = &CONVENTIONS[i];
        const char *feature = convention_feature(convention->id);
        if (supports_type(convention->id, type) &&
            (!feature || swarm_allows(m, feature, convention->percent)))
            choices[count++] = convention->id;
    }
    return choices[rng_below(m->rng, count)];
}

bool has_passing_attribute(LLVMValueRef function, unsigned position) {
    for (const char *const *name = PASSING_ATTRIBUTES; *name; name++) {
        if (ir_attribute(function, position + 1, *name))
            return true;
    }
    return false;
}

static void copy_attribute(LLVMValueRef from, LLVMValueRef to, unsigned index, const char *name) {
    LLVMAttributeRef attribute = ir_attribute(from, index, name);
    if (attribute)
        ir_attach_attribute(to, index, attribute);
}

void mirror_passing_attributes(LLVMValueRef function, LLVMValueRef call) {
    for (unsigned index = LLVMAttributeReturnIndex; index <= LLVMCountParams(function); index++) {
        for (const char *const *name = PASSING_ATTRIBUTES; *name; name++)
            copy_attribute(function, call, index, *name);
        if (ir_attribute(function, index, "byval"))
            copy_attribute(function, call, index, "align");
    }
    copy_attribute(function, call, FUNCTION_INDEX, "no_callee_saved_registers");
}

static bool has_parameter_with(LLVMValueRef holder, unsigned count, const char *attribute) {
    for (unsigned i = 0; i < count; i++) {
        if (ir_attribute(holder, i + 1, attribute))
            return true;
    }
    return false;
}

static bool passes_alike(LLVMValueRef function, LLVMValueRef call) {
    for (unsigned index = 1; index <= LLVMCountParams(function); index++) {
        for (const char *const *name = PASSING_ATTRIBUTES; *name; name++) {
            if (ir_attribute(function, index, *name) != ir_attribute(call, index, *name))
                return false;
        }
    }
    return true;
}

// LangRef, "'call' Instruction".
static bool musttail_is_allowed(LLVMValueRef function, LLVMValueRef call) {
    const unsigned convention = LLVMGetFunctionCallConv(function);
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    if (LLVMGetInstructionCallConv(call) != convention ||
        !returns_in_registers(LLVMGetReturnType(type)))
        return false;
    if (!pops_arguments(convention))
        return site_type(call) == type && passes_alike(function, call);
    static const char *const FORBIDDEN[] = {"inreg", "nest", "swifterror"};
    for (unsigned i = 0; i < G_N_ELEMENTS(FORBIDDEN); i++) {
        if (has_parameter_with(function, LLVMCountParams(function), FORBIDDEN[i]) ||
            has_parameter_with(call, site_argument_count(call), FORBIDDEN[i]))
            return false;
    }
    return true;
}

static bool site_is_allowed(LLVMValueRef function, LLVMValueRef site) {
    // Clang lets such a function call only its like.
    if (ir_attribute(function, FUNCTION_INDEX, "no_caller_saved_registers"))
        return false;
    if (ir_is_musttail(site))
        return musttail_is_allowed(function, site);
    // The error lives in a register that unwinding restores, so a handler cannot rely on it.
    return !LLVMIsAInvokeInst(site) ||
           !has_parameter_with(site, LLVMGetNumArgOperands(site), "swifterror");
}

bool follows_convention(LLVMValueRef function) {
    const unsigned convention = LLVMGetFunctionCallConv(function);
    if (!supports_type(convention, LLVMGlobalGetValueType(function)))
        return false;
    for (const char *const *name = PASSING_ATTRIBUTES; *name; name++) {
        if (!convention_allows(convention, *name) &&
            has_parameter_with(function, LLVMCountParams(function), *name))
            return false;
    }
    g_autoptr(GPtrArray) sites = all_sites(LLVMGetGlobalParent(function), function);
    for (unsigned i = 0; i < sites->len; i++) {
        if (!site_is_allowed(function, sites->pdata[i]))
            return false;
    }
    return true;
}
