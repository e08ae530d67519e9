// A constructor that works on globals, which the optimizer may run at compile time.
#include "mutators/toolkit/memory/constructors.h"
#include "mutators/toolkit/memory/objects.h"
#include "mutators/toolkit/memory/statements.h"

enum { MAX_GLOBALS = 2 };

static bool takes_numbers(LLVMValueRef function) {
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        if (!is_plain_data(LLVMTypeOf(LLVMGetParam(function, i))))
            return false;
    }
    return is_number(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
}

static bool calls_own_function(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    LLVMValueRef callee = LLVMIsACallInst(site) ? ir_callee(site) : NULL;
    return callee && !LLVMIsDeclaration(callee) && !LLVMGetGC(callee) && takes_numbers(callee) &&
           !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(callee));
}

// Repeats a call of the program with the arguments that it first had.
static void repeat_call(struct memory_model *s, LLVMValueRef call) {
    g_autoptr(call_plan) plan = call_plan_read(call);
    plan->tail = LLVMTailCallKindNone;
    g_array_set_size(plan->bundles, 0);
    for (unsigned i = 0; i < plan->arguments->len; i++) {
        LLVMValueRef *argument = &g_array_index(plan->arguments, struct call_argument, i).value;
        LLVMValueRef first = LLVMIsConstant(*argument) ? *argument : first_value(s->m, *argument);
        *argument = first ? first : LLVMConstNull(LLVMTypeOf(*argument));
    }
    take(s, call_plan_build(plan, s->m->builder));
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    struct memory_model s = memory_model_new(m, rng_between(m->rng, 2, 4));
    LLVMValueRef call =
        rng_percent(m->rng, 35) ? pick_site(m, NULL, calls_own_function, false) : NULL;
    add_to_constructors(m, new_procedure(m, "constructor"));
    struct view view;
    FOR_EACH_GLOBAL(global, m->module) {
        if (s.count == 0 && !LLVMIsThreadLocal(global) && view_global(m, global, &view)) {
            view.objects = 1U << s.objects_made++;
            add_view(&s, &view);
        }
    }
    while (s.count < MAX_GLOBALS)
        open_object(&s, GLOBAL);
    if (call)
        repeat_call(&s, call);
    build_statements(&s, call ? 1 : s.budget);
    LLVMValueRef result = s.sum ? new_global(m, "result", LLVMConstNull(int_type(m, 64))) : NULL;
    if (result)
        LLVMBuildStore(m->builder, s.sum, result);

    place_before(m, site);
    s.sum = result ? LLVMBuildLoad2(m->builder, int_type(m, 64), result, "") : NULL;
    s.index = NULL;
    for (unsigned i = 0; i < MAX_GLOBALS; i++)
        reveal(&s, &s.views[i]);
    flush_sum(&s);
    return true;
}

const struct mutator add_constructor_mutator = {suits_memory_model, rewrite};
