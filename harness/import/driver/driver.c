#include "harness/import/driver/driver.h"

#include <string.h>

#include "harness/import/driver/lists.h"
#include "harness/import/driver/observe.h"
#include "harness/import/driver/rows.h"
#include "harness/import/driver/stubs.h"
#include "ir/case/case.h"
#include "ir/instructions.h"
#include "ir/managed/polls.h"
#include "oracles/interpreter/trace.h"

enum {
    SHOWN_OBJECT_BYTES = 4096,
    SHOWN_RESULT_BYTES = 128,
    SHOWN_ARGUMENT_BYTES = 32, // Behind a pointer that a stub receives.
    SHOWN_GLOBALS = 32,
    STEP_SLACK = 30, // The whole program may take this many times the steps of one set.
};

// Sets that were defined alone may not be after one another, so drop each that fails in its place.
static execution *run_in_sequence(driver_context *ctx, GPtrArray *sets, struct refusal *refusal) {
    while (sets->len) {
        build_main(ctx, sets);
        g_autoptr(execution) run = driver_context_run(ctx);
        unsigned culprit = 0;
        while (culprit + 1 < sets->len && (outcome_of(sets->pdata[culprit], run) == SET_RETURNED ||
                                           outcome_of(sets->pdata[culprit], run) == SET_THREW))
            culprit++;
        if (run->verdict == VERDICT_AGREE && culprit + 1 == sets->len)
            return g_steal_pointer(&run);
        if (sets->len == 1)
            *refusal = (struct refusal){run->verdict, g_strdup(run->reason)};
        build_main(ctx, NULL);
        argument_set_delete(g_ptr_array_steal_index(sets, culprit));
    }
    return NULL;
}

static void watch_objects(observer *watcher, const driver_context *ctx, const argument_set *set,
                          const struct trace *trace, bool threw) {
    const struct value_facts *call = trace_facts(trace, set->call);
    for (unsigned i = 0; i < set->objects->len; i++) {
        const struct passed_object *object = &g_array_index(set->objects, struct passed_object, i);
        struct promises promises = {0};
        if (object->argument < LLVMCountParams(ctx->subject))
            promises = own_promises(ctx->subject, 1 + object->argument);
        // The driver is no `gc` function, so a collection leaves its references stale.
        bool stale = is_reference(LLVMTypeOf(object->base)) &&
                     (!call || call->ever_collected || module_poll(ctx->module));
        if (stale || promises.dead_on_return || (threw && promises.dead_on_unwind))
            continue;
        g_autofree char *label = g_strdup_printf("buffer %u", i);
        watch_memory(watcher, label, object->base, MIN(object->size, SHOWN_OBJECT_BYTES),
                     object->written);
    }
    for (unsigned i = 0; i < MIN(ctx->outputs->len, SHOWN_GLOBALS); i++) {
        LLVMValueRef global = ctx->outputs->pdata[i];
        const struct shape *shape = shape_of(ctx, global);
        g_autofree char *label = g_strconcat("@", ir_name(global), NULL);
        watch_memory(watcher, label, global, MIN(global_size(ctx, global), SHOWN_OBJECT_BYTES),
                     shape && shape->written);
    }
    if (!threw && is_pointer(LLVMTypeOf(set->call)))
        watch_memory(watcher, "*result", set->call, SHOWN_RESULT_BYTES, false);
}

static bool observe_sets(driver_context *ctx, const GPtrArray *sets, const execution *run,
                         bool with_memory) {
    observer *watcher = observer_new(ctx);
    for (unsigned i = 0; i < sets->len; i++) {
        const argument_set *set = sets->pdata[i];
        enum outcome outcome = outcome_of(set, run);
        if (outcome == SET_ENDED_PROGRAM)
            continue;
        bool threw = outcome == SET_THREW;
        g_autofree char *title = g_strdup_printf("set %u %s", i + 1, threw ? "threw" : "returned");
        watch_at(watcher, threw ? set->threw : set->returned, title);
        if (with_memory)
            watch_objects(watcher, ctx, set, run->trace, threw);
        if (!threw)
            watch_value(watcher, "result", set->call);
    }
    return observer_finish(watcher);
}

static bool observe_stubs(driver_context *ctx, bool with_memory) {
    observer *watcher = observer_new(ctx);
    for (unsigned i = 0; i < ctx->stubs->len; i++) {
        LLVMValueRef stub = ctx->stubs->pdata[i];
        if (!permissions_of(stub, indirect_call_of(ctx, stub)).anything || serves_poll(stub))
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

// The instruction of main that ends the program.
static LLVMValueRef end_of_main(const driver_context *ctx, const GPtrArray *sets,
                                const execution *run) {
    LLVMValueRef end =
        LLVMGetLastInstruction(LLVMGetEntryBasicBlock(LLVMGetNamedFunction(ctx->module, "main")));
    return outcome_of(sets->pdata[sets->len - 1], run) == SET_ENDED_PROGRAM
               ? LLVMGetPreviousInstruction(end)
               : end;
}

// The code generator's cost for a small function hardly depends on its size, so the sets that are
// one block move into main.
static void inline_sets(const GPtrArray *sets) {
    for (unsigned i = 0; i < sets->len; i++) {
        const argument_set *set = sets->pdata[i];
        if (LLVMCountBasicBlocks(set->function) != 1)
            continue;
        LLVMValueRef call = LLVMGetUser(LLVMGetFirstUse(set->function));
        LLVMBasicBlockRef body = LLVMGetEntryBasicBlock(set->function);
        while (LLVMGetFirstInstruction(body) != set->returned)
            ir_move_before(LLVMGetFirstInstruction(body), call);
        LLVMInstructionEraseFromParent(call);
        LLVMDeleteFunction(set->function);
    }
}

execution *add_driver(LLVMValueRef subject, uint64_t steps, struct row_budget rows,
                      struct refusal *refusal) {
    const char *obstacle = why_not_callable(subject);
    if (obstacle) {
        *refusal = (struct refusal){VERDICT_UNSUPPORTED, g_strdup(obstacle)};
        return NULL;
    }
    g_autoptr(driver_context) ctx = driver_context_new(subject);
    pass_a_real_list(ctx);
    ctx->limits = (struct run_limits){.steps = steps, .memory = GENEROUS_LIMITS.memory / 4};
    find_shapes(ctx);
    define_globals(ctx);
    add_stubs(ctx);
    case_prepare_gc(ctx->module);

    g_autoptr(GArray) recipes = search_recipes(ctx, refusal);
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)argument_set_free);
    for (unsigned i = 0; i < recipes->len; i++)
        g_ptr_array_add(sets, argument_set_build(ctx, &g_array_index(recipes, struct recipe, i)));
    ctx->limits.steps = MIN(steps * STEP_SLACK, GENEROUS_LIMITS.steps);
    g_autoptr(execution) run = run_in_sequence(ctx, sets, refusal);
    if (!run)
        return NULL;
    number_sets(sets);

    if (!observe_sets(ctx, sets, run, true) && !observe_sets(ctx, sets, run, false)) {
        *refusal = (struct refusal){VERDICT_UNSUPPORTED, g_strdup("its result cannot be printed")};
        return NULL;
    }
    if (!observe_stubs(ctx, true))
        observe_stubs(ctx, false);
    // Last, so that no row takes anything from what the stubs print.
    add_rows(ctx, end_of_main(ctx, sets, run), rows, run);
    inline_sets(sets);
    case_prepare_gc(ctx->module);
    return driver_context_run(ctx);
}
