// Copies a function with a small difference or with fewer promises, and calls both, directly or by
// pointer: work for function merging, specialization and the promotion of indirect calls.
#include "ir/functions.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/memory/memory_model.h"

#include <string.h>

enum { MAX_COPIED = 45 };

extern const struct mutator change_operation_mutator, change_constant_mutator,
    change_shuffle_mutator, add_flags_mutator, add_promise_mutator;

static const struct mutator *const changes[] = {&change_operation_mutator, &change_constant_mutator,
                                                &change_shuffle_mutator};

static bool calls_small_function(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    LLVMValueRef callee = LLVMIsACallInst(site) ? ir_callee(site) : NULL;
    return callee && !LLVMIsDeclaration(callee) && !is_checksum_function(callee) &&
           !LLVMGetGC(callee) && !LLVMGetGC(ir_function_of(site)) && !ir_is_musttail(site) &&
           callee != ir_function_of(site) && LLVMGetFunctionCallConv(callee) == LLVMCCallConv &&
           function_instruction_count(callee) <= MAX_COPIED;
}

// Calls a new function on small numbers, for which many flags hold. The engine drops the others.
static LLVMValueRef call_new_function(mutation *m, LLVMValueRef site) {
    LLVMTypeRef type = nearby_type(m), parameters[] = {type, type};
    LLVMValueRef function = new_function(m, "helper", LLVMFunctionType(type, parameters, 2, false));
    LLVMBuildRet(m->builder, build_expression(m, type, 1));
    FOR_EACH_INSTRUCTION(instruction, LLVMGetEntryBasicBlock(function))
        ir_set_flags(instruction, rng_next(m->rng) & ir_settable_flags(instruction));
    if (rng_percent(m->rng, 60))
        LLVMSetLinkage(function, LLVMInternalLinkage);
    place_before(m, site);
    LLVMValueRef arguments[2];
    for (unsigned i = 0; i < 2; i++) {
        arguments[i] = any_value(m, type);
        if (is_integral(type))
            arguments[i] = LLVMBuildAnd(m->builder, arguments[i], int_constant(type, 7), "");
    }
    LLVMValueRef call = ir_build_call(m->builder, function, arguments, 2);
    consume(m, call);
    return call;
}

static void drop_value_promises(LLVMValueRef holder, unsigned parameters) {
    static const char *const names[] = {"range",   "nofpclass",       "nonnull",
                                        "noundef", "dereferenceable", "noalias"};
    for (unsigned index = LLVMAttributeReturnIndex; index <= parameters; index++) {
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
            ir_remove_attribute(holder, index, names[i]);
    }
}

static void drop_some_promises(mutation *m, LLVMValueRef twin) {
    LLVMOpcode opcode = 0;
    unsigned seen = 0, range = LLVMGetMDKindIDInContext(m->context, "range", strlen("range"));
    FOR_EACH_BLOCK(block, twin) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            bool promises =
                ir_flags(instruction) || LLVMHasMetadata(instruction) || ir_is_call(instruction);
            if (promises && rng_below(m->rng, ++seen) == 0)
                opcode = ir_opcode(instruction);
        }
    }
    FOR_EACH_BLOCK(block, twin) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (ir_opcode(instruction) != opcode)
                continue;
            ir_set_flags(instruction, 0);
            LLVMSetMetadata(instruction, range, NULL);
            if (ir_is_call(instruction))
                drop_value_promises(instruction, LLVMGetNumArgOperands(instruction));
        }
    }
    if (rng_percent(m->rng, 20))
        drop_value_promises(twin, LLVMCountParams(twin));
}

static void change_somewhere(mutation *m, LLVMValueRef function, const struct mutator *change) {
    LLVMValueRef site = pick_site(m, function, change->applies, true);
    if (site && can_insert_before(site)) {
        place_before(m, site);
        change->rewrite(m, site);
    }
}

// An internal function that gives back the pointer, perhaps at the cost of a call.
static LLVMValueRef through_function(mutation *m, LLVMValueRef callee, LLVMValueRef site) {
    LLVMTypeRef pointer = pointer_type(m);
    LLVMValueRef relay = new_function(m, "relay", LLVMFunctionType(pointer, &pointer, 1, false));
    LLVMSetLinkage(relay, LLVMInternalLinkage);
    if (rng_percent(m->rng, 50))
        ir_remove_attribute(relay, FUNCTION_INDEX, "noinline");
    LLVMBuildRet(m->builder, LLVMGetParam(relay, 0));
    place_before(m, site);
    return ir_build_call(m->builder, relay, &callee, 1);
}

static LLVMValueRef either_function(mutation *m, LLVMValueRef *functions, LLVMValueRef site) {
    LLVMTypeRef pointer = pointer_type(m);
    LLVMValueRef condition = any_condition(m);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 35) {
        LLVMValueRef table = new_global(m, "table", LLVMConstArray2(pointer, functions, 2));
        LLVMSetLinkage(table, LLVMInternalLinkage);
        LLVMSetGlobalConstant(table, true);
        LLVMValueRef index = LLVMBuildZExt(m->builder, condition, int_type(m, 64), "");
        return LLVMBuildLoad2(m->builder, pointer,
                              LLVMBuildInBoundsGEP2(m->builder, pointer, table, &index, 1, ""), "");
    }
    LLVMValueRef chosen = LLVMBuildSelect(m->builder, condition, functions[0], functions[1], "");
    if (roll < 60) { // What the call before this one chose.
        LLVMValueRef holder = new_global(m, "state", functions[1]);
        LLVMSetLinkage(holder, LLVMInternalLinkage);
        LLVMValueRef last = LLVMBuildLoad2(m->builder, pointer, holder, "");
        LLVMBuildStore(m->builder, rng_percent(m->rng, 50) ? chosen : functions[0], holder);
        return last;
    }
    return roll < 75 ? through_function(m, chosen, site) : chosen;
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMValueRef call =
        rng_percent(m->rng, 70) ? pick_site(m, NULL, calls_small_function, false) : NULL;
    if (!call || !can_insert_before(call))
        call = call_new_function(m, site);
    LLVMValueRef original = ir_callee(call);
    // Of two equal functions, the names decide which is kept.
    g_autofree char *name =
        g_strconcat(rng_percent(m->rng, 50) ? "copy." : "", ir_name(original), ".twin", NULL);
    LLVMValueRef twin = function_clone(original, name);
    if (!twin)
        return false;
    if (rng_percent(m->rng, 35))
        LLVMSetLinkage(twin, LLVMExternalLinkage);
    if (rng_percent(m->rng, 50))
        LLVMSetUnnamedAddress(twin, LLVMGlobalUnnamedAddr);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 40 || (roll < 70 && !times_entered(m, LLVMGetEntryBasicBlock(original))))
        drop_some_promises(m, twin);
    else if (roll < 70)
        change_somewhere(m, original, roll < 55 ? &add_flags_mutator : &add_promise_mutator);
    else
        change_somewhere(m, twin, RNG_PICK(m->rng, changes));

    place_before(m, call);
    g_autoptr(call_plan) plan = call_plan_read(call);
    plan->tail = LLVMTailCallKindNone;
    plan->callee =
        rng_percent(m->rng, 70) ? twin : either_function(m, (LLVMValueRef[]){twin, original}, call);
    for (unsigned i = 0; i < plan->arguments->len; i++) {
        struct call_argument *argument = &g_array_index(plan->arguments, struct call_argument, i);
        bool is_last = i + 1 == plan->arguments->len;
        if (is_replaceable(call, i) && rng_percent(m->rng, is_last ? 90 : 50))
            argument->value = any_value(m, LLVMTypeOf(argument->value));
    }
    LLVMValueRef second = call_plan_build(plan, m->builder);
    drop_value_promises(second, plan->arguments->len);
    if (is_plain_data(LLVMTypeOf(second)))
        consume(m, second);
    return true;
}

const struct mutator add_twin_mutator = {suits_memory_model, rewrite};
