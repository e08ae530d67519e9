// Ends a function in a tail or musttail call of a new one, which observes its arguments and returns
// the result in its stead.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/calls/conventions.h"
#include "mutators/toolkit/calls/group.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return LLVMIsAReturnInst(site) && can_insert_before(site) &&
           is_own_function(ir_function_of(site)) &&
           !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(ir_function_of(site)));
}

// Defines the callee and leaves the place before `ret`. The result waits in a global, so that the
// signature is free.
static LLVMValueRef define_successor(mutation *m, LLVMValueRef ret, LLVMTypeRef type,
                                     bool same_prototype) {
    LLVMValueRef function = ir_function_of(ret), waiting = NULL;
    LLVMTypeRef result = LLVMGetReturnType(type);
    if (!is_void(result)) {
        waiting = new_global(m, "result", LLVMConstNull(result));
        LLVMBuildStore(m->builder, LLVMGetOperand(ret, 0), waiting);
    }
    LLVMValueRef callee = new_function(m, "successor", type);
    LLVMSetFunctionCallConv(callee, LLVMGetFunctionCallConv(function));
    if (same_prototype)
        mirror_passing_attributes(function, callee);
    for (unsigned i = 0; i < LLVMCountParams(callee); i++) {
        LLVMValueRef parameter = LLVMGetParam(callee, i);
        if (is_plain_data(LLVMTypeOf(parameter)) ||
            (is_pointer_type(LLVMTypeOf(parameter)) && !has_passing_attribute(callee, i)))
            observe_payloads(m, &parameter, 1);
    }
    build_return(m, waiting ? LLVMBuildLoad2(m->builder, result, waiting, "") : NULL);
    place_before(m, ret);
    return callee;
}

static LLVMValueRef argument_for(mutation *m, LLVMValueRef callee, unsigned position) {
    LLVMValueRef function = current_function(m);
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(callee, position));
    if (!is_plain_data(type)) {
        const bool is_payload = is_pointer_type(type) && !has_passing_attribute(callee, position);
        return is_payload ? payload_value(m, type) : LLVMGetParam(function, position);
    }
    // Incoming arguments that change places are the hard part of reusing a frame.
    if (LLVMCountParams(function) > 0) {
        LLVMValueRef own = LLVMGetParam(function, rng_below(m->rng, LLVMCountParams(function)));
        if (LLVMTypeOf(own) == type && was_defined(m, own))
            return own;
    }
    return payload_value(m, type);
}

static LLVMTypeRef random_prototype(mutation *m, LLVMTypeRef result) {
    LLVMTypeRef types[MAX_PAYLOADS];
    const unsigned count = random_payload_count(m);
    random_payload_types(m, types, count);
    return LLVMFunctionType(result, types, count, false);
}

static bool rewrite(mutation *m, LLVMValueRef ret) {
    LLVMValueRef function = ir_function_of(ret);
    LLVMTypeRef type = LLVMGlobalGetValueType(function), result = LLVMGetReturnType(type);
    if (ir_holds_reference(result))
        return false;
    const bool guaranteed = swarm_allows(m, "musttail", 60) && rng_percent(m->rng, 60);
    const bool same_prototype = parameter_with(function, "sret") >= 0 ||
                                (guaranteed && !pops_arguments(LLVMGetFunctionCallConv(function)));
    LLVMValueRef callee = define_successor(
        m, ret, same_prototype ? type : random_prototype(m, result), same_prototype);
    if (!guaranteed && !same_prototype && rng_percent(m->rng, 30))
        LLVMSetFunctionCallConv(callee, random_convention(m, LLVMGlobalGetValueType(callee)));

    const unsigned count = LLVMCountParams(callee);
    g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = argument_for(m, callee, i);
    LLVMValueRef call = build_matching_call(m, callee, arguments, count);
    LLVMSetTailCallKind(call, guaranteed ? LLVMTailCallKindMustTail : LLVMTailCallKindTail);
    if (!is_void(result))
        LLVMSetOperand(ret, 0, call);
    return fix_up_calls(m);
}

const struct mutator add_tail_call_mutator = {applies, rewrite};
