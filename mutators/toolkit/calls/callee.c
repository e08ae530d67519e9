#include "mutators/toolkit/calls/callee.h"

#include "mutators/toolkit/calls/conventions.h"

// Void, or a payload.
static LLVMTypeRef random_result_type(mutation *m) {
    return rng_percent(m->rng, 25) ? LLVMVoidTypeInContext(m->context) : random_payload_type(m);
}

LLVMValueRef build_matching_call(mutation *m, LLVMValueRef callee, LLVMValueRef *arguments,
                                 unsigned count) {
    LLVMValueRef call = ir_build_call(m->builder, callee, arguments, count);
    mirror_passing_attributes(callee, call);
    return call;
}

void build_return(mutation *m, LLVMValueRef value) {
    if (value && !is_void(LLVMTypeOf(value)))
        LLVMBuildRet(m->builder, value);
    else
        LLVMBuildRetVoid(m->builder);
}

static LLVMValueRef define_callee(mutation *m, LLVMTypeRef type) {
    LLVMValueRef function = new_function(m, "callee", type), parameters[MAX_PAYLOADS];
    LLVMGetParams(function, parameters);
    LLVMTypeRef result = LLVMGetReturnType(type);
    const unsigned count = LLVMCountParams(function);
    // A result wide enough to carry the digest lets the function be a leaf.
    if (is_integer(result) && ir_lane_bits(result) >= 32 && rng_percent(m->rng, 60)) {
        build_return(m, convert_number(m, digest_payloads(m, parameters, count), result));
    } else {
        observe_payloads(m, parameters, count);
        build_return(m, is_void(result) ? NULL : payload_value(m, result));
    }
    return function;
}

LLVMValueRef add_call_of(mutation *m, LLVMValueRef position, LLVMTypeRef type,
                         unsigned convention) {
    LLVMValueRef function = define_callee(m, type), arguments[MAX_PAYLOADS];
    LLVMSetFunctionCallConv(function, convention);
    if (rng_percent(m->rng, 25))
        LLVMSetLinkage(function, LLVMInternalLinkage);
    place_before(m, position);
    const unsigned count = LLVMCountParams(function);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = payload_value(m, LLVMTypeOf(LLVMGetParam(function, i)));
    LLVMValueRef call = build_matching_call(m, function, arguments, count);
    if (site_result(call))
        observe_payloads(m, &call, 1);
    return call;
}

LLVMValueRef add_random_call(mutation *m, LLVMValueRef position, unsigned count) {
    LLVMTypeRef types[MAX_PAYLOADS];
    random_payload_types(m, types, count);
    LLVMTypeRef type = LLVMFunctionType(random_result_type(m), types, count, false);
    const bool any = (m->families & FAMILY_BIT(FAMILY_ABI)) || rng_percent(m->rng, 30);
    return add_call_of(m, position, type, any ? random_convention(m, type) : LLVMCCallConv);
}

LLVMValueRef open_site_at(mutation *m, LLVMValueRef site) {
    if (is_open_site(site) && rng_percent(m->rng, 85))
        return site;
    return add_random_call(m, site, random_payload_count(m) - 1);
}

bool at_own_site(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return is_own_site(site);
}

bool at_open_site(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return is_open_site(site);
}
