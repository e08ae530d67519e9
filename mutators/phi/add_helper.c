// Calls a new internal function, perhaps twice and perhaps a recursive one: work for the inliner,
// for propagation across calls and for tail-recursion elimination.
#include "mutators/toolkit/control_flow/conditions.h"
#include "mutators/toolkit/control_flow/loops.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

enum { DEPTH, FIRST, SECOND, PARAMETERS };

static void build_body(mutation *m, LLVMValueRef helper) {
    LLVMValueRef arguments[PARAMETERS];
    LLVMGetParams(helper, arguments);
    LLVMTypeRef type = LLVMTypeOf(arguments[FIRST]);
    LLVMBasicBlockRef bottom = new_block(m), deeper = new_block(m);
    bool recurses = rng_percent(m->rng, 50);
    LLVMValueRef stops = recurses ? LLVMBuildIsNull(m->builder, arguments[DEPTH], "")
                                  : build_condition_tree(m, rng_below(m->rng, 2));
    LLVMBuildCondBr(m->builder, stops, bottom, deeper);
    unsigned mark = m->live->len;
    LLVMPositionBuilderAtEnd(m->builder, bottom);
    LLVMBuildRet(m->builder, entry_value(m, type, 40));
    withdraw_since(m, mark);

    LLVMPositionBuilderAtEnd(m->builder, deeper);
    LLVMValueRef result = entry_value(m, type, 0);
    if (recurses) {
        LLVMValueRef other = entry_value(m, type, 20);
        arguments[DEPTH] = LLVMBuildAdd(m->builder, arguments[DEPTH],
                                        int_constant(LLVMTypeOf(arguments[DEPTH]), -1), "");
        arguments[rng_between(m->rng, FIRST, SECOND)] = result;
        result = ir_build_call(m->builder, helper, arguments, PARAMETERS);
        if (rng_percent(m->rng, 60))
            result = build_operation(m, random_operation(m, BINARY, type),
                                     (LLVMValueRef[]){result, other});
    }
    LLVMBuildRet(m->builder, result);
}

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return can_insert_before(site) && !LLVMGetGC(ir_function_of(site));
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMTypeRef type = nearby_type(m), parameters[PARAMETERS] = {int_type(m, 32), type, type};
    LLVMValueRef helper =
        new_function(m, "helper", LLVMFunctionType(type, parameters, PARAMETERS, false));
    LLVMSetLinkage(helper, LLVMInternalLinkage);
    if (rng_percent(m->rng, 60))
        ir_remove_attribute(helper, FUNCTION_INDEX, "noinline");
    build_body(m, helper);
    place_before(m, site);
    for (unsigned calls = rng_between(m->rng, 1, 2); calls > 0; calls--) {
        LLVMValueRef arguments[PARAMETERS];
        arguments[DEPTH] = rng_percent(m->rng, 40)
                               ? random_constant_within(m, parameters[DEPTH], 0, 4)
                               : small_number(m, parameters[DEPTH], 3);
        arguments[FIRST] = variable_value(m, type);
        arguments[SECOND] = entry_value(m, type, 60);
        consume(m, offer(m, ir_build_call(m->builder, helper, arguments, PARAMETERS)));
    }
    return true;
}

const struct mutator add_helper_mutator = {applies, rewrite};
