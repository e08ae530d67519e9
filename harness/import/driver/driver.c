#include "harness/import/driver/driver.h"

#include <string.h>

#include "harness/import/driver/lists.h"
#include "harness/import/driver/observe.h"
#include "harness/import/driver/stubs.h"
#include "ir/case/case.h"
#include "ir/instructions.h"
#include "oracles/interpreter/trace.h"

enum {
    SHOWN_OBJECT_BYTES = 4096,
    SHOWN_RESULT_BYTES = 128,
    SHOWN_ARGUMENT_BYTES = 32, // Behind a pointer that a stub receives.
    SHOWN_GLOBALS = 32,
    STEP_SLACK = 30, // The whole program may take this many times the steps of one set.
};

// Sets that were defined alone may not be after one another, so drop each that fails in its place.
static execution *run_in_sequence(workshop *shop, GPtrArray *sets, struct refusal *refusal) {
    while (sets->len) {
        build_main(shop, sets);
        g_autoptr(execution) run = workshop_run(shop);
        unsigned culprit = 0;
        while (culprit + 1 < sets->len && (outcome_of(sets->pdata[culprit], run) == SET_RETURNED ||
                                           outcome_of(sets->pdata[culprit], run) == SET_THREW))
            culprit++;
        if (run->verdict == VERDICT_AGREE && culprit + 1 == sets->len)
            return g_steal_pointer(&run);
        if (sets->len == 1)
            *refusal = (struct refusal){run->verdict, g_strdup(run->reason)};
        build_main(shop, NULL);
        argument_set_delete(g_ptr_array_steal_index(sets, culprit));
    }
    return NULL;
}

static void watch_objects(observer *watcher, const workshop *shop, const argument_set *set,
                          const struct trace *trace, bool threw) {
    const struct value_facts *call = trace_facts(trace, set->call);
    for (unsigned i = 0; i < set->objects->len; i++) {
        const struct passed_object *object = &g_array_index(set->objects, struct passed_object, i);
        struct promises promises = {0};
        if (object->argument < LLVMCountParams(shop->subject))
            promises = own_promises(shop->subject, 1 + object->argument);
        // The driver is no `gc` function, so a collection leaves its references stale.
        bool stale = is_reference(LLVMTypeOf(object->base)) && (!call || call->ever_collected);
        if (stale || promises.dead_on_return || (threw && promises.dead_on_unwind))
            continue;
        g_autofree char *label = g_strdup_printf("buffer %u", i);
        watch_memory(watcher, label, object->base, MIN(object->size, SHOWN_OBJECT_BYTES),
                     object->written);
    }
    for (unsigned i = 0; i < MIN(shop->outputs->len, SHOWN_GLOBALS); i++) {
        LLVMValueRef global = shop->outputs->pdata[i];
        const struct shape *shape = shape_of(shop, global);
        g_autofree char *label = g_strconcat("@", ir_name(global), NULL);
        watch_memory(watcher, label, global, MIN(global_size(shop, global), SHOWN_OBJECT_BYTES),
                     shape && shape->written);
    }
    if (!threw && is_pointer(LLVMTypeOf(set->call)))
        watch_memory(watcher, "*result", set->call, SHOWN_RESULT_BYTES, false);
}

static bool observe_sets(workshop *shop, const GPtrArray *sets, const execution *run,
                         bool with_memory) {
    observer *watcher = observer_new(shop);
    for (unsigned i = 0; i < sets->len; i++) {
        const argument_set *set = sets->pdata[i];
        enum outcome outcome = outcome_of(set, run);
        if (outcome == SET_ENDED_PROGRAM)
            continue;
        bool threw = outcome == SET_THREW;
        g_autofree char *title = g_strdup_printf("set %u %s", i + 1, threw ? "threw" : "returned");
        watch_at(watcher, threw ? set->threw : set->returned, title);
        if (with_memory)
            watch_objects(watcher, shop, set, run->trace, threw);
        if (!threw)
            watch_value(watcher, "result", set->call);
    }
    return observer_finish(watcher);
}

static bool observe_stubs(workshop *shop, bool with_memory) {
    observer *watcher = observer_new(shop);
    for (unsigned i = 0; i < shop->stubs->len; i++) {
        LLVMValueRef stub = shop->stubs->pdata[i];
        if (!permissions_of(stub, indirect_call_of(shop, stub)).anything)
            continue;
        g_autofree char *title = g_strconcat("call of @", ir_name(stub), NULL);
        watch_at(watcher, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(stub)), title);
        for (unsigned j = 0; j < LLVMCountParams(stub); j++) {
            LLVMValueRef parameter = LLVMGetParam(stub, j);
            struct promises promises = all_promises(stub, 1 + j);
            g_autofree char *label = g_strdup_printf("*argument %u", j);
            if (with_memory && is_pointer(LLVMTypeOf(parameter)) && !promises.unreadable)
                watch_memory(watcher, label, parameter, SHOWN_ARGUMENT_BYTES, false);
            // Even a test for null captures something.
            if (!promises.uncaptured)
                watch_value(watcher, label + strlen("*"), parameter);
        }
    }
    return observer_finish(watcher);
}

static void number_sets(const GPtrArray *sets) {
    for (unsigned i = 0; i < sets->len; i++)
        LLVMSetValueName2(((const argument_set *)sets->pdata[i])->function, "", 0);
    for (unsigned i = 0; i < sets->len; i++) {
        g_autofree char *name = g_strdup_printf(DRIVER_PREFIX "set.%u", i + 1);
        LLVMSetValueName2(((const argument_set *)sets->pdata[i])->function, name, strlen(name));
    }
}

execution *add_driver(LLVMValueRef subject, uint64_t steps, struct refusal *refusal) {
    const char *obstacle = why_not_callable(subject);
    if (obstacle) {
        *refusal = (struct refusal){VERDICT_UNSUPPORTED, g_strdup(obstacle)};
        return NULL;
    }
    g_autoptr(workshop) shop = workshop_new(subject);
    pass_a_real_list(shop);
    shop->limits = (struct run_limits){.steps = steps, .memory = GENEROUS_LIMITS.memory / 4};
    find_shapes(shop);
    define_globals(shop);
    add_stubs(shop);
    case_prepare_gc(shop->module);

    g_autoptr(GArray) recipes = search_recipes(shop, refusal);
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)argument_set_free);
    for (unsigned i = 0; i < recipes->len; i++)
        g_ptr_array_add(sets, argument_set_build(shop, &g_array_index(recipes, struct recipe, i)));
    shop->limits.steps = MIN(steps * STEP_SLACK, GENEROUS_LIMITS.steps);
    g_autoptr(execution) run = run_in_sequence(shop, sets, refusal);
    if (!run)
        return NULL;
    number_sets(sets);

    if (!observe_sets(shop, sets, run, true) && !observe_sets(shop, sets, run, false)) {
        *refusal = (struct refusal){VERDICT_UNSUPPORTED, g_strdup("its result cannot be printed")};
        return NULL;
    }
    if (!observe_stubs(shop, true))
        observe_stubs(shop, false);
    case_prepare_gc(shop->module);
    return workshop_run(shop);
}
