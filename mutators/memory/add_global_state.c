// An internal global that one store sets and several places read. It holds a number, the address of
// another global, or an allocation.
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/memory/constructors.h"
#include "mutators/toolkit/memory/layouts.h"
#include "mutators/toolkit/memory/libc.h"
#include "mutators/toolkit/memory/objects.h"
#include "mutators/toolkit/memory/statements.h"

#include <string.h>

enum contents { NUMBER, ADDRESS, ALLOCATION };

struct state {
    enum contents contents;
    LLVMValueRef global, setter;
    LLVMTypeRef type;
    LLVMValueRef stored; // Unless it is an allocation.
    struct view target;  // What a pointer leads to.
    bool may_be_null;
};

static LLVMValueRef state_address(mutation *m, const struct state *state) {
    LLVMValueRef global = state->global;
    return LLVMIsThreadLocal(global) ? call_overloaded(m, "llvm.threadlocal.address", &global, 1)
                                     : global;
}

static LLVMValueRef load_state(mutation *m, const struct state *state) {
    return LLVMBuildLoad2(m->builder, state->type, state_address(m, state), "");
}

// Moves the place into a new block that runs only if the condition holds.
static void enter_if(mutation *m, LLVMValueRef condition) {
    LLVMBasicBlockRef join = open_gap(m, current_position(m)), body = new_block(m);
    LLVMBuildCondBr(m->builder, condition, body, join);
    LLVMPositionBuilderAtEnd(m->builder, body);
    LLVMPositionBuilderBefore(m->builder, LLVMBuildBr(m->builder, join));
}

static void write_state(mutation *m, const struct state *state) {
    if (state->setter) {
        ir_build_call(m->builder, state->setter, NULL, 0);
        return;
    }
    LLVMValueRef value = state->stored;
    bool is_zeroed = rng_percent(m->rng, 50);
    if (state->contents == ALLOCATION)
        value = allocate(m, state->target.size, is_zeroed);
    else if (!value)
        value = variable_value(m, state->type);
    LLVMBuildStore(m->builder, value, state_address(m, state));
    if (state->contents == ALLOCATION && !is_zeroed)
        LLVMBuildMemSet(m->builder, rng_percent(m->rng, 50) ? value : load_state(m, state),
                        random_constant(m, int_type(m, 8)),
                        int_constant(int_type(m, 64), state->target.size), 1);
}

static void use_value(struct memory_model *s, const struct state *state, LLVMValueRef value) {
    mutation *m = s->m;
    if (state->contents == NUMBER) {
        bool is_plain = !is_number(state->type) || rng_percent(m->rng, 50);
        consume(m, is_plain ? value : operate_on(m, COMPUTATIONS | COMPARES, value));
        return;
    }
    struct view view = state->target;
    view.start = value;
    add_view(s, &view);
    // Plain accesses alone let the optimizer conclude that the pointer is not null.
    if (rng_percent(m->rng, 25))
        build_statements(s, 1);
    else if (rng_percent(m->rng, 70))
        update_statement(s);
    load_statement(s);
}

// With `writes`, the value that was read is used on both sides of a write.
static void read_state(mutation *m, const struct state *state, bool is_set, bool writes) {
    struct memory_model s = memory_model_new(m, 1);
    LLVMValueRef value = load_state(m, state);
    if (state->may_be_null && !is_set) {
        enter_if(m, LLVMBuildIsNotNull(m->builder, value, ""));
        value = rng_percent(m->rng, 50) ? value : load_state(m, state);
    }
    use_value(&s, state, value);
    if (writes) {
        write_state(m, state);
        use_value(&s, state, load_state(m, state));
    }
    flush_sum(&s);
}

static LLVMValueRef new_target(struct memory_model *s, struct view *target) {
    const struct view *view = open_object(s, GLOBAL).view;
    while (view->layout != s->layout) {
        s->count = 0;
        view = open_object(s, GLOBAL).view;
    }
    *target = *view;
    target->alignment = 1;
    target->is_fresh = false;
    return view->start;
}

static struct state new_state(mutation *m) {
    struct state state = {.contents = rng_below(m->rng, ALLOCATION + 1), .type = pointer_type(m)};
    struct memory_model s = memory_model_new(m, 0);
    LLVMValueRef first = LLVMConstNull(state.type);
    if (state.contents == NUMBER) {
        state.type = rng_percent(m->rng, 60) ? random_scalar_type(m) : odd_type(m);
        first =
            rng_percent(m->rng, 40) ? LLVMConstNull(state.type) : random_constant(m, state.type);
        state.stored = random_constant(m, state.type);
    } else if (state.contents == ADDRESS) {
        first = rng_percent(m->rng, 60) ? first : new_target(&s, &state.target);
        state.stored = new_target(&s, &state.target);
    } else {
        state.target = (struct view){
            .layout = s.layout, .size = allocation_size(m, s.layout), .alignment = 1, .objects = 1};
        state.target.alignment = state.target.size >= 8 && rng_percent(m->rng, 50) ? 8 : 1;
        memset(state.target.written, true, state.target.size);
    }
    state.target.objects = 1U << 31;
    state.may_be_null = state.contents != NUMBER && LLVMIsNull(first);
    state.global = new_global(m, "state", first);
    LLVMSetLinkage(state.global, LLVMInternalLinkage);
    LLVMSetThreadLocal(state.global, rng_percent(m->rng, 6));
    return state;
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMValueRef elsewhere = pick_site(m, NULL, suits_memory_model, false);
    struct state state = new_state(m);
    bool is_set = false;
    if (rng_percent(m->rng, 50)) {
        LLVMValueRef setter = new_procedure(m, "setter");
        write_state(m, &state);
        state.setter = setter;
        if ((is_set = rng_percent(m->rng, 25)))
            add_to_constructors(m, setter);
    } else if (state.contents == NUMBER && !is_floating(state.type) && rng_percent(m->rng, 30)) {
        state.stored = NULL;
    }
    if (elsewhere && rng_percent(m->rng, 60)) {
        place_before(m, elsewhere);
        read_state(m, &state, is_set, false);
    }
    place_before(m, site);
    if (rng_percent(m->rng, 40))
        ir_add_attribute(ir_function_of(site), FUNCTION_INDEX, "norecurse", 0);
    unsigned roll = rng_below(m->rng, 100);
    bool is_lazy = roll < 25 && state.may_be_null, is_conditional = !is_lazy && roll < 55;
    if (is_lazy || is_conditional)
        enter_if(m, is_lazy ? LLVMBuildIsNull(m->builder, load_state(m, &state), "")
                            : any_condition(m));
    write_state(m, &state);
    place_before(m, site);
    read_state(m, &state, is_set || !is_conditional, state.setter && rng_percent(m->rng, 20));
    return true;
}

const struct mutator add_global_state_mutator = {suits_memory_model, rewrite};
